select 'listed' as mode, team from ({{ vocab.released(ref('stages'), 'team', 'stage', shown_in={'beta': ['dev']}) }}) as t
union all
select 'unlisted' as mode, team from ({{ vocab.released(ref('stages'), 'team', 'stage', shown_in={'beta': ['devel']}) }}) as t
