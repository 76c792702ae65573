{{ vocab.apply(ref('fct_flights'), 'features') }}
