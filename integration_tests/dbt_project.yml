name: flights_demo
config-version: 2
profile: flights_demo

flags:
  send_anonymous_usage_stats: false
  validate_macro_args: true

models:
  flights_demo:
    +materialized: table
