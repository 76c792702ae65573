version: 2
models:
  - name: stg_flights
    columns:
      - name: amt_flight_distance
        data_tests:
          - vocab.ranges:
              arguments: {seed: ref('distance_bands'), first: val_first, last: val_last}
  - name: stg_weather
    data_tests:
      # The clocks went back on 3 November, and some hours were never recorded.
      - vocab.over_time:
          name: local_weather_hours
          arguments: {entity: cat_weather_origin, time: tm_weather_local, period: hour}
          config: {severity: warn}
  - name: stg_airports
    columns:
      - name: nm_airport_time_zone
        data_tests:
          - vocab.mapping:
              arguments: {seed: ref('time_zones'), key: nm_time_zone}
