with totals as (
    {{ vocab.summarize(ref('fct_flights'), by=['cd_carrier']) }}
)

select carriers.nm_carrier, totals.*
from totals
join {{ ref('dim_carriers') }} as carriers on carriers.cd_carrier = totals.cd_carrier
where carriers.cat_carrier_group in (
    {{ vocab.released(ref('carrier_group_statuses'), 'cat_carrier_group', 'cat_status', shown_in={'beta': ['dev']}) }}
)
