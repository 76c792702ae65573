"""`vocab generate`: the dbt files that follow from a vocabulary."""
