select
    {{ vocab.across(vocab.not_one_of(['val_weather_wind_speed', 'tm_weather_local'], ref('stg_weather'))) }},
    case when val_weather_wind_speed <= 200 then val_weather_wind_speed end as val_weather_wind_speed
from {{ ref('stg_weather') }}
