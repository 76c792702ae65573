with conformed as (
    {{ vocab.conform(source('raw', 'flights'), rename={
        'carrier': 'cd_carrier',
        'flight': 'cd_flight',
        'origin': 'cat_flight_origin',
        'dest': 'cd_flight_destination',
        'time_hour': 'tm_flight_scheduled',
        'dep_time': 'val_flight_departed_hhmm',
        'dep_delay': 'val_flight_departure_delay',
        'arr_delay': 'val_flight_arrival_delay',
        'distance': 'amt_flight_distance',
    }) }}
)

select
    concat_ws('-', tm_flight_scheduled, cd_carrier, cd_flight) as id_flight,
    cd_carrier,
    cat_flight_origin,
    cd_flight_destination,
    make_date(year, month, day) as dt_flight,
    tm_flight_scheduled,
    val_flight_departed_hhmm,
    val_flight_departure_delay,
    val_flight_arrival_delay,
    amt_flight_distance
from conformed
