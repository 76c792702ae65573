{#
  Count the rows that break each check, by the engine's plan (see docs/engines.md), and set its `n_failing`.
  Returns the number of rows of each source, where the plan came upon it.
#}
{% macro _count(checks, table) %}
  {% set known, plan = {}, table['engine']['plan'] %}
  {% set simple = checks | selectattr('simple') | list if plan == 'split' else [] %}
  {% set groups = [simple, checks | rejectattr('simple') | list] if simple else [checks] %}
  {% for group in groups %}
    {% set filtered = plan == 'filter' or (simple and loop.first) %}
    {% for batch in vocab._batches(group, table['engine']) %}
      {% if plan == 'statistics' %}
        {% set numbers = vocab._count_on_duckdb(batch, table['stored']) %}
      {% else %}
        {% set numbers = run_query(table['engine']['before_counts'] ~ vocab._counts_sql(batch, filtered)).rows[0] | list %}
      {% endif %}
      {% if not filtered and numbers[0] != '' %}{% do known.update({batch[0]['source']: numbers[0] | int}) %}{% endif %}
      {% for check, number in zip(batch, numbers[1:] | map('int')) if number %}
        {% do check.update({'n_failing': number}) %}
      {% endfor %}
    {% endfor %}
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

{# Lists of checks that each fit in one query. #}
{% macro _batches(checks, engine) %}
  {% if not checks %}{{ return([]) }}{% endif %}
  {% set fits = checks | length <= engine['max_checks']
    and checks | map(attribute='breaks') | join | length <= engine['max_characters'] %}
  {% set one_source = not checks | rejectattr('source', 'eq', checks[0]['source']) | list %}
  {{ return([checks] if fits and one_source else vocab._split_checks(checks, engine)) }}
{% endmacro %}

{# A column's checks stay together, so that it is read once. #}
{% macro _split_checks(checks, engine) %}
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
