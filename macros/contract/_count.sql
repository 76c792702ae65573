{#
  Count the rows that break each check, by the engine's plan (see docs/engines.md), and set its `n_failing`.
  Returns the number of rows of each source, where the plan came upon it.
#}
{% macro _count(checks, engine) %}
  {% set known = {} %}
  {% for batch in vocab._batches(checks, engine) %}
    {% set open, source = batch, batch[0]['source'] %}
    {% if engine['plan'] == 'prove' and batch | selectattr('proof') | list %}
      {% set provable, open = batch | selectattr('proof') | list, batch | rejectattr('proof') | list %}
      {% set row = run_query('select count(*), concat(cast(coalesce(' ~ provable | map(attribute='proof') | join(', true) as integer), cast(coalesce(') ~ ', true) as integer), \'.\') from ' ~ source).rows[0] %}
      {% do known.update({source: row[0] | int}) %}
      {% for check, proven in zip(provable, row[1] | list) if proven != '1' %}{% do open.append(check) %}{% endfor %}
    {% endif %}
    {% if open %}
      {% set filtered = engine['plan'] == 'filter' %}
      {% set row = run_query(vocab._counts_sql(open, filtered)).rows[0] | list %}
      {% if not filtered %}{% do known.update({source: row[0] | int}) %}{% endif %}
      {% for check, number in zip(open, row[1:]) %}{% do check.update({'n_failing': number | int}) %}{% endfor %}
    {% endif %}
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
