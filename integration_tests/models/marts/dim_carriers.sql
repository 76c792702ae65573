select airlines.cd_carrier, airlines.nm_carrier, tops.cat_carrier_group
from {{ ref('stg_airlines') }} as airlines
left join ({{ vocab.top_groups(ref('carrier_groups'), 'cd_carrier', 'cat_carrier_group') }}) as tops
    on tops.cd_carrier = airlines.cd_carrier
