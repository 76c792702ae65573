{{ vocab.join_ranges(ref('stg_flights'), 'amt_flight_distance', ref('distance_bands'), 'val_first', 'val_last') }}
