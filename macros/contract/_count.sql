{#
  Count the rows that break each check, by the engine's plan (see docs/engines.md), and set its `n_failing`.
  Returns the number of rows of each source, where the plan came upon it.
#}
{% macro _count(checks, table) %}
  {% set known, engine, plan = {}, table['engine'], table['engine']['plan'] %}
  {% for batch in vocab._batches(checks, engine) %}
    {% if plan == 'statistics' %}
      {% set numbers = vocab._count_on_duckdb(batch, table['stored']) %}
    {% else %}
      {% set numbers = run_query(vocab._counts_sql(batch, plan == 'filter')).rows[0] | list %}
    {% endif %}
    {% if plan != 'filter' and numbers[0] != '' %}{% do known.update({batch[0]['source']: numbers[0] | int}) %}{% endif %}
    {% for check, number in zip(batch, numbers[1:] | map('int')) if number %}{% do check.update({'n_failing': number}) %}{% endfor %}
  {% endfor %}
  {{ return(known) }}
{% endmacro %}

{% macro _counts_sql(checks, filtered=false) -%}
  select count(*) as n_rows
  {%- for check in checks %},
    count(case when {{ check['breaks'] }} then 1 end) as n_{{ loop.index }}
  {%- endfor %}
  from {{ checks[0]['source'] }}
  {%- if filtered %}
  where {{ checks | map(attribute='breaks') | join(' or ') }}
  {%- endif %}
{%- endmacro %}

{# Lists of checks that each fit in one query. A column's checks stay together, so it is read once. #}
{% macro _batches(checks, engine) %}
  {% set one_source = not checks or not checks | rejectattr('source', 'eq', checks[0]['source']) | list %}
  {% if one_source and checks | length <= engine['max_checks'] and checks | map(attribute='breaks') | join | length <= engine['max_characters'] %}
    {{ return([checks] if checks else []) }}
  {% endif %}
  {% set batches, at = [[]], namespace(size=0, column=none) %}
  {% for check in checks %}
    {% set size = check['breaks'] | length %}
    {% set full = batches[-1] | length >= engine['max_checks'] or at.size + size > engine['max_characters'] %}
    {% if batches[-1] and (check['source'] != batches[-1][0]['source'] or (full and check['column'] != at.column)) %}
      {% do batches.append([]) %}{% set at.size = 0 %}
    {% endif %}
    {% do batches[-1].append(check) %}
    {% set at.size = at.size + size %}{% set at.column = check['column'] %}
  {% endfor %}
  {{ return(batches) }}
{% endmacro %}
