{# Each member of a seed in which a group can be a member too, with its outermost group. #}
{% macro top_groups(seed, child, parent) -%}
  {%- if not execute %}{{ return('select * from ' ~ seed) }}{% endif -%}
  {%- set table = vocab._table(seed) -%}
  {%- set child, parent = vocab._column(table, child)['sql'], vocab._column(table, parent)['sql'] -%}
select vocab_member as {{ child }}, vocab_top as {{ parent }} from {{ vocab._climb(seed, child, parent) }}
{%- endmacro %}

{# Spark has no recursive queries, so the seed is joined once per level. `vocab_beyond` is set past the last. #}
{% macro _climb(seed, child, parent) -%}
  {%- set levels = 8 -%}
(select level_1.{{ child }} as vocab_member, coalesce(
  {%- for level in range(levels, 0, -1) %}level_{{ level }}.{{ parent }}{{ ', ' if not loop.last }}{% endfor -%}
  ) as vocab_top, level_{{ levels + 1 }}.{{ child }} as vocab_beyond
  from (select * from {{ seed }}) as level_1
  {%- for level in range(2, levels + 2) %}
  left join (select {{ child }}, min({{ parent }}) as {{ parent }} from {{ seed }} group by {{ child }}) as level_{{ level }}
    on level_{{ level }}.{{ child }} = level_{{ level - 1 }}.{{ parent }}
  {%- endfor -%}
) as vocab_levels
{%- endmacro %}

{# On the seed of top_groups(): each member is in one group, and the groups end. #}
{% test groups(model, child, parent) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table = vocab._table(model) -%}
    {%- set child, parent = vocab._column(table, child), vocab._column(table, parent) -%}
    {%- set levels = vocab._climb(model, child['sql'], parent['sql']) -%}
    {{- vocab._findings(table, vocab._no_nulls([child, parent], model) + [
      vocab._duplicate_keys(child['name'], child['sql'], model),
      vocab._check(child['name'], 'cycle', 'its groups form a cycle, or nest over 8 deep', 'vocab_beyond is not null', levels)]) -}}
  {%- endif -%}
{% endtest %}
