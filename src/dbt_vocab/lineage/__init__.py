"""Column lineage from compiled SQL: the only importer of sqlglot, and only when a model has changed."""
