"""The vocabulary: terms, rules, name shapes and type families, and how vocab.yml becomes them."""
