{{ vocab.join_mapping(ref('stg_airports'), 'nm_airport_time_zone', ref('time_zones'), key='nm_time_zone') }}
