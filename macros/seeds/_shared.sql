{% macro _join_seed(left, right, keys, condition, caller_name) -%}
  {%- set added = right['columns'] | rejectattr('name', 'in', keys | map(attribute='name') | list) | list -%}
  {%- do vocab._refuse_duplicates((left['columns'] + added) | map(attribute='name') | list, caller_name) -%}
select vocab_left.*{% for column in added %}, vocab_seed.{{ column['sql'] }}{% endfor %}
from (select * from {{ left['source'] }}) as vocab_left
left join (select * from {{ right['source'] }}) as vocab_seed on {{ condition }}
{%- endmacro %}

{% macro _duplicate_keys(name, key, seed) %}
  {% set source = '(select *, count(' ~ key ~ ') over (partition by ' ~ key
    ~ ') as vocab_uses from ' ~ seed ~ ') as vocab_seed' %}
  {{ return(vocab._check(name, 'duplicate_key', 'a key stands in the seed more than once', 'vocab_uses > 1', source)) }}
{% endmacro %}

{% macro _no_nulls(columns, source) %}
  {% set checks = [] %}
  {% for column in columns %}
    {% do checks.append(vocab._check(column['name'], 'not_null', 'must be never null', column['sql'] ~ ' is null', source)) %}
  {% endfor %}
  {{ return(checks) }}
{% endmacro %}
