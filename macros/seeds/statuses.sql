{#
  A select of the seed's keys that are on in this target: those whose status is `released`, or one that
  `shown_in` lists for the target. A key with any other status, also in a second row, is off.
#}
{% macro released(seed, key, status, shown_in={}) -%}
  {%- if not execute %}{{ return('select * from ' ~ seed) }}{% endif -%}
  {%- set table, shown = vocab._table(seed), ['released'] -%}
  {%- for name, targets in shown_in.items() if target.name in vocab._texts(targets) %}{% do shown.append(name) %}{% endfor -%}
  {%- set key = vocab._column(table, key)['sql'] -%}
select {{ key }} from {{ seed }} where {{ key }} is not null group by {{ key }}
having count(case when {{ vocab._status_in(table, status, shown) }} then 1 end) = count(*)
{%- endmacro %}

{% macro _status_in(table, status, names) %}
  {% set literals, engine = [], table['engine'] %}
  {% for name in names %}{% do literals.append(vocab._literal(name | lower, engine)) %}{% endfor %}
  {% set text = 'cast(' ~ vocab._column(table, status)['sql'] ~ ' as ' ~ engine['types']['string'] ~ ')' %}
  {{ return('lower(trim(' ~ text ~ ')) in (' ~ literals | join(', ') ~ ')') }}
{% endmacro %}

{# On the seed of released(): each key has one status, and it is `released` or one of the others listed. #}
{% test statuses(model, key, status, others=[]) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table, known = vocab._table(model), ['released'] + vocab._texts(others) -%}
    {%- set columns = [vocab._column(table, key), vocab._column(table, status)] -%}
    {{- vocab._findings(table, vocab._no_nulls(columns, model) + [
      vocab._check(columns[1]['name'], 'values', 'must be one of ' ~ known | join(', '),
        'not ' ~ vocab._status_in(table, status, known), model),
      vocab._duplicate_keys(columns[0]['name'], columns[0]['sql'], model)]) -}}
  {%- endif -%}
{% endtest %}
