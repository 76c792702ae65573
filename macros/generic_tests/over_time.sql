{# For data that follows entities over time. All its windows share one order, so the table is sorted once. #}
{% test over_time(model, entity, time, period=none, never_decrease=none, never_change=none, recent_within=none, as_of='now') %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table = vocab._table(model) -%}
    {%- set keys, time = vocab._columns_named(table, vocab._select(entity, model)), vocab._column(table, time) -%}
    {%- set t, key_sql = time['sql'], keys | map(attribute='sql') | list -%}
    {%- set window = ' over (' ~ ('partition by ' ~ key_sql | join(', ') ~ ' ' if keys else '')
      ~ 'order by ' ~ t ~ ' nulls first' -%}
    {%- set selected = key_sql + [t, 'lag(' ~ t ~ ')' ~ window ~ ') as vocab_before'] -%}
    {%- set rules = [
      [time, 'not_null', 'must be never null', t ~ ' is null'],
      [time, 'unique', 'repeats within an entity', t ~ ' = vocab_before']] -%}
    {%- if period is not none -%}
      {%- do rules.append([time, 'no_gaps', 'follows one or more missing periods',
        vocab._periods_apart(time, period, table['engine'])]) -%}
    {%- endif -%}

    {%- set rising = vocab._columns_named(table, vocab._select(never_decrease, model)) -%}
    {%- for column in rising -%}
      {#- The running maximum, unlike lag(), sees past a null. -#}
      {%- set most = 'vocab_most_' ~ loop.index -%}
      {%- set so_far = window ~ ' rows between unbounded preceding and current row)' -%}
      {%- do selected.extend([column['sql'], 'max(' ~ column['sql'] ~ ')' ~ so_far ~ ' as ' ~ most]) -%}
      {%- do rules.append([column, 'never_decrease', 'is below an earlier value of its entity', column['sql'] ~ ' < ' ~ most]) -%}
    {%- endfor -%}
    {%- for column in vocab._columns_named(table, vocab._select(never_change, model)) -%}
      {%- set now, was = column['sql'], 'vocab_was_' ~ loop.index -%}
      {%- do selected.extend([now, 'lag(' ~ now ~ ')' ~ window ~ ') as ' ~ was]) -%}
      {%- set differs = '(' ~ now ~ ' <> ' ~ was ~ ' or (' ~ now ~ ' is null) <> (' ~ was ~ ' is null))' -%}
      {%- do rules.append([column, 'never_change', 'differs from the row before it in its entity',
        'vocab_before is not null and ' ~ differs]) -%}
    {%- endfor -%}
    {%- if recent_within is not none -%}
      {%- do selected.append('lead(1)' ~ window ~ ') as vocab_has_next') -%}
      {%- set stale = 'vocab_has_next is null and ' ~ vocab._older_than(t, recent_within, as_of, table) -%}
      {%- do rules.append([time, 'recent', 'is the last of its entity, and older than ' ~ recent_within, stale]) -%}
    {%- endif -%}

    {%- set source = '(select ' ~ selected | unique(case_sensitive=true) | join(', ')
      ~ ' from ' ~ model ~ ') as vocab_ordered' -%}
    {%- set checks = [] -%}
    {%- for column, rule, message, breaks in rules -%}
      {%- do checks.append(vocab._check(column['name'], rule, message, breaks, source)) -%}
    {%- endfor -%}
    {%- for column in [time] + rising if 'string' in column['families'] -%}
      {%- do checks.append({'column': column['name'], 'rule': 'unchecked', 'severity': 'warn',
        'message': 'is text, in which 10 comes before 9. Cast it to a number, date or timestamp'}) -%}
    {%- endfor -%}
    {{- vocab._findings(table, checks) -}}
  {%- endif -%}
{% endtest %}

{% macro _periods_apart(time, period, engine) %}
  {% set units = ['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] %}
  {% if period is number %}
    {# In floats, 0.4 - 0.3 is above 0.1. #}
    {{ return(time['sql'] ~ ' - vocab_before > ' ~ period ~ ('' if period == period | int else ' * 1.001')) }}
  {% endif %}
  {% if period | lower not in units %}
    {% do exceptions.raise_compiler_error(
      'vocab: `period` cannot be "' ~ period ~ '". Give a step for a column of numbers, or one of: ' ~ units | join(', ')) %}
  {% endif %}
  {# Engines disagree on where weeks and quarters start, but not on days and months. #}
  {% set unit, step = {'week': ['day', 7], 'quarter': ['month', 3]}.get(period | lower, [period | lower, 1]) %}
  {# A change of the clocks neither makes a gap nor hides one. #}
  {% set zoned = unit in ['second', 'minute', 'hour']
    and modules.re.search('(?i)with time zone|timestamptz', time['type'] or '') %}
  {% set clock = engine['in_utc'] if zoned else '{column}' %}
  {% set apart = dbt.datediff(clock | replace('{column}', 'vocab_before'), clock, unit) %}
  {{ return(modules.re.sub('\\s+', ' ', apart) | replace('{column}', time['sql']) ~ ' > ' ~ step) }}
{% endmacro %}

{% macro _older_than(time, age, as_of, table) %}
  {% set engine, found = table['engine'], modules.re.match('(?i)\\s*(\\d+)\\s*(h|d|w)(our|ay|eek)?s?\\s*$', age | string) %}
  {% if not found or as_of not in ['now', 'latest'] %}
    {% do exceptions.raise_compiler_error(
      'vocab: `recent_within` takes hours, days or weeks, as in "2 days", and `as_of` is now or latest.') %}
  {% endif %}
  {% set hours = found.group(1) | int * {'h': 1, 'd': 24, 'w': 168}[found.group(2) | lower] %}
  {% set instant = vocab._format(engine['as_instant'], {'column': time}) %}
  {% set latest = engine['now'] if as_of == 'now' else 'max(' ~ instant ~ ')' %}
  {% set earlier = vocab._format(engine['hours_before'], {'hours': hours, 'column': latest}) %}
  {{ return(instant ~ ' < ' ~ (earlier if as_of == 'now' else '(select ' ~ earlier ~ ' from ' ~ table['source'] ~ ')')) }}
{% endmacro %}
