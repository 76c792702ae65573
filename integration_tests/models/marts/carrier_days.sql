{{ vocab.summarize(ref('fct_flights'), by=['cd_carrier', 'dt_flight']) }}
