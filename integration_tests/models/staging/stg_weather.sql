select
    origin as cat_weather_origin,
    cast(time_hour as timestamp) as tm_weather,
    make_timestamp(year, month, day, hour, 0, 0) as tm_weather_local,
    wind_speed as val_weather_wind_speed,
    precip as amt_weather_rain,
    humid as pct_weather_humidity
from {{ source('raw', 'weather') }}
