"""The user's dbt project: the only reader of its artifacts, and the only caller of dbt."""
