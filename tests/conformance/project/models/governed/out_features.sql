{{ vocab.apply(ref('trips'), 'features') }}
