{# The relation with the other columns of the seed's row whose inclusive range holds the id. Rows in no range stay. #}
{% macro join_ranges(relation, column, seed, first, last) %}
  {% if not execute %}{{ return('select * from ' ~ relation) }}{% endif %}
  {% set left, right = vocab._table(relation), vocab._table(seed) %}
  {% set ends = [vocab._column(right, first), vocab._column(right, last)] %}
  {% set condition = 'vocab_left.' ~ vocab._column(left, column)['sql'] ~ ' between vocab_seed.'
    ~ ends[0]['sql'] ~ ' and vocab_seed.' ~ ends[1]['sql'] %}
  {{ return(vocab._join_seed(left, right, ends, condition, 'join_ranges')) }}
{% endmacro %}

{# On the relation that join_ranges() reads: each id is in one range, and the ranges neither overlap nor leave gaps. #}
{% test ranges(model, column_name, seed, first, last, allow_gaps=false) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table, right = vocab._table(model), vocab._table(seed) -%}
    {%- set own, start, end = vocab._column(table, column_name), vocab._column(right, first), vocab._column(right, last) -%}
    {%- set ordered = '(select *, max(' ~ end['sql'] ~ ') over (order by ' ~ start['sql'] ~ ', ' ~ end['sql']
      ~ ' rows between unbounded preceding and 1 preceding) as vocab_reached from ' ~ seed
      ~ ' where ' ~ start['sql'] ~ ' <= ' ~ end['sql'] ~ ') as vocab_seed' -%}
    {%- set matched = model ~ ' left join (select ' ~ start['sql'] ~ ' as vocab_first, '
      ~ end['sql'] ~ ' as vocab_last from ' ~ seed
      ~ ') as vocab_seed on ' ~ own['sql'] ~ ' between vocab_first and vocab_last' -%}
    {%- set checks = vocab._no_nulls([start, end], seed) + [
      vocab._check(start['name'], 'order', 'a range ends before it starts', start['sql'] ~ ' > ' ~ end['sql'], seed),
      vocab._check(start['name'], 'overlap', 'a range starts inside an earlier one', start['sql'] ~ ' <= vocab_reached', ordered),
      vocab._check(start['name'], 'gap', 'a range starts after a gap', start['sql'] ~ ' - 1 > vocab_reached', ordered),
      vocab._check(own['name'], 'lookup', 'must be in a range of ' ~ seed.identifier,
        own['sql'] ~ ' is not null and vocab_first is null', matched)] -%}
    {{- vocab._findings(table, checks | rejectattr('rule', 'eq', 'gap') | list if allow_gaps else checks) -}}
  {%- endif -%}
{% endtest %}
