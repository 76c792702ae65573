version: 2
models:
  - name: fct_flights
    description: One row per scheduled flight.
    columns:
      - name: id_flight
        description: "{{ doc('vocab_id') }}"
        data_tests: [unique]
    data_tests:
      - vocab.selection:
          name: delays_are_under_a_day
          arguments: {columns: {ends_with: _delay}, sql: "abs({var}) < 1440"}
      - vocab.same_totals:
          name: carrier_days_add_up
          arguments: {to: ref('carrier_days'), by: [cd_carrier], row_counts: false}

exposures:
  - name: punctuality_dashboard
    type: dashboard
    owner: {name: Operations}
    depends_on: [ref('carrier_days'), ref('carriers_public')]
  - name: delay_model
    type: ml
    owner: {name: Data science}
    depends_on: [ref('flight_features')]
  - name: airport_map
    type: application
    owner: {name: Network planning}
    depends_on: [ref('dim_airports')]
