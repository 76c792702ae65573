{% set names = vocab.all_of(['order', 'n_a b', 'n_a-n_b', 'StopID', "o'brien"], ref('odd')) %}
select
    {{ vocab.across([], final_comma=true) }}
    {{ vocab.across(names, 'sum({{var}}) as {{ var }}_tot', final_comma=true) }}
    {{ vocab.across(names[1:2] + names[4:], {'name': "max('{{var}}')"}, final_comma=true) }}
    {{ vocab.across(['n_a', 'n_b'], {'min': 'min({{var}})', 'max': 'max(o.{{var}})'}, output_names='{{fn}}_{{var}}') }}
from {{ ref('odd') }} as o
