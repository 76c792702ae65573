flights_demo:
  target: dev
  outputs:
    dev: &duckdb
      type: duckdb
      path: flights.duckdb
      threads: 2
    prod: *duckdb
