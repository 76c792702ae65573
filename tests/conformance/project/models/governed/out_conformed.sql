{{ vocab.conform(ref('raw_good'), rename={
    'tally': 'n_a', 'part': 'prop_a', 'day': 'dt_a', 'moment': 'tm_a', 'answer': 'a_flag', 'cost': 'amt_price',
    'whole': 'n_b', 'midnight': 'dt_b', 'known': 'bin_a'}) }}
