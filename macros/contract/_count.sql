{#
  Count the rows that break each check, by the engine's plan (see docs/engines.md), and set its `n_failing`.
  Returns the number of rows of each source, where the plan came upon it.
#}
{% macro _count(checks, engine) %}
  {% set known, plan = {}, engine['plan'] %}
  {% for batch in vocab._batches(checks, engine) %}
    {% if plan == 'statistics' %}
      {% set numbers = vocab._count_on_duckdb(batch) %}
    {% else %}
      {% set numbers = run_query(vocab._counts_sql(batch, plan == 'filter')).rows[0] | list %}
    {% endif %}
    {% if plan != 'filter' and numbers[0] != '' %}{% do known.update({batch[0]['source']: numbers[0] | int}) %}{% endif %}
    {% for check, number in zip(batch, numbers[1:] | map('int')) if number %}{% do check.update({'n_failing': number}) %}{% endfor %}
  {% endfor %}
  {{ return(known) }}
{% endmacro %}

{# The number of rows, or '' if it would cost a scan, then each check's count. One text is cheaper for dbt to read than many columns. #}
{% macro _count_on_duckdb(checks) %}
  {% set source = checks[0]['source'] %}
  {% set plan = run_query('explain (format json) select * from ' ~ source).rows[0][1] if checks[0]['separable'] else '' %}
  {% set readers = modules.re.findall('"Function": "(\\w+)', plan) | map('lower') | list %}
  {% set large = modules.re.search('Cardinality": "~?(\\d{7}|[2-9]\\d{5})', plan) %}
  {% if not large or readers | reject('in', ['parquet_scan', 'read_parquet']) | list %}
    {% set counts = checks | map(attribute='breaks') | join(' then 1 end), count(case when ') %}
    {% set sql = 'count(*), count(case when ' ~ counts ~ ' then 1 end)) from ' ~ source %}
  {% else %}
    {% set counts = [] %}
    {% for check in checks %}
      {# The statistics of DuckDB's own tables do show NaN. #}
      {% set trusted = not readers and check['rule'] in ['min', 'max'] %}
      {% do counts.append('(select count(*) from ' ~ source ~ ' where ' ~ (check['breaks'] | replace('(not isfinite("', '(isnan("') if trusted else check['breaks']) ~ ')') %}
    {% endfor %}
    {% set sql = ("''" if 'JOIN' in plan or 'GROUP_BY' in plan else '(select count(*) from ' ~ source ~ ')') ~ ', ' ~ counts | join(', ') ~ ')' %}
  {% endif %}
  {{ return(run_query("select concat_ws(' ', 'n', " ~ sql).rows[0][0].split(' ')[1:]) }}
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
