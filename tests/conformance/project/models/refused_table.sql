{{ vocab.conform(ref('raw_bad'), rename={'whole': 'n_b'}) }}
