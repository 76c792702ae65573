select
    {{ vocab.rename_with('id', 'old_{{var}}', ['id', 'order']) }},
    {{ vocab.rename_with(['n_a'], {'^n_': 'count_'}) }},
    {{ vocab.c_across(['n_a', 'n_b'], '+') }} / 2 as halved,
    {{ vocab.c_across(['n_a', 'n_b'], ' + ') }} * 2 as doubled,
    {{ vocab.c_across(['n_a', 'n_b'], 'least({{var}})') }} as lowest,
    (select max({{ vocab.c_across(['a_text', 'a_short_text'], '||') }}) from {{ ref('typed') }}) as joined,
    {{ vocab.if_any(['n_a', 'n_b'], '{{var}} = 10') }} and id = 2 as bracketed,
    {{ vocab.if_all(['n_a', 'n_b'], '{{var}} = 10 or {{var}} = 4') }} as both_fit,
    {{ vocab.if_any([], '{{var}} = 1') }} as any_of_none,
    {{ vocab.if_all([], '{{var}} = 1') }} as all_of_none
from {{ ref('odd') }}
where id = 1
