{{ vocab.conform(source('raw', 'airports'), rename={
    'faa': 'cd_airport',
    'name': 'nm_airport',
    'lat': 'val_airport_lat',
    'lon': 'val_airport_lon',
    'alt': 'val_airport_altitude',
    'tz': 'val_airport_utc_offset',
    'dst': 'cd_airport_summer_time',
    'tzone': 'nm_airport_time_zone',
}) }}
