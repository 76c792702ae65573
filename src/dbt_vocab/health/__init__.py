"""What happened in dbt's runs: the history, its incidents, and the page, alerts and events that tell of them."""
