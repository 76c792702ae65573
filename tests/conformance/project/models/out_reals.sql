{{ vocab.summarize(ref('reals')) }}
