{{ vocab.top_groups(ref('teams'), 'part', 'whole') }}
