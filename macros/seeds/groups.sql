{# Each member of a seed in which a group can be a member too, with its outermost group. #}
{% macro top_groups(seed, member, group) -%}
  {%- if not execute %}{{ return('select * from ' ~ seed) }}{% endif -%}
  {%- set table = vocab._table(seed) -%}
  {%- set member, group = vocab._column(table, member)['sql'], vocab._column(table, group)['sql'] -%}
select vocab_member as {{ member }}, vocab_top as {{ group }} from {{ vocab._climb(seed, member, group) }}
{%- endmacro %}

{# Spark has no recursive queries, so the seed is joined once per level. `vocab_beyond` is set past the last. #}
{% macro _climb(seed, member, group) -%}
  {%- set levels = 8 -%}
(select level_1.{{ member }} as vocab_member, coalesce(
  {%- for level in range(levels, 0, -1) %}level_{{ level }}.{{ group }}{{ ', ' if not loop.last }}{% endfor -%}
  ) as vocab_top, level_{{ levels + 1 }}.{{ member }} as vocab_beyond
  from (select * from {{ seed }}) as level_1
  {%- for level in range(2, levels + 2) %}
  left join (select {{ member }}, min({{ group }}) as {{ group }} from {{ seed }} group by {{ member }}) as level_{{ level }}
    on level_{{ level }}.{{ member }} = level_{{ level - 1 }}.{{ group }}
  {%- endfor -%}
) as vocab_levels
{%- endmacro %}

{# On the seed of top_groups(): each member is in one group, and the groups end. #}
{% test groups(model, member, group) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table = vocab._table(model) -%}
    {%- set member, group = vocab._column(table, member), vocab._column(table, group) -%}
    {%- set levels = vocab._climb(model, member['sql'], group['sql']) -%}
    {{- vocab._findings(table, vocab._no_nulls([member, group], model) + [
      vocab._duplicate_keys(member['name'], member['sql'], model),
      vocab._check(member['name'], 'cycle', 'its groups form a cycle, or nest over 8 deep', 'vocab_beyond is not null', levels)]) -}}
  {%- endif -%}
{% endtest %}
