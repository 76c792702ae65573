"""Start from the names that a project already has: infer a vocabulary, audit them, describe them."""
