{{ vocab.summarize(ref('trips'), by='cat_size') }}
