{# The number of rows, or '' if that would cost a scan of its own, and then each check's count. #}
{% macro _count_on_duckdb(checks, stored) %}
  {% set source, conditions = checks[0]['source'], checks | map(attribute='breaks') | list %}
  {% set rows, large_from = '(select count(*) from ' ~ source ~ ')', 200000 %}
  {% if stored and checks[0]['separable'] %}
    {# Most tables are small and clean, and one filter shows both. #}
    {% set if_small = '(select * from ' ~ source ~ ' limit (select if(count(*) < '
      ~ large_from ~ ', count(*), 0) from ' ~ source ~ '))' %}
    {% set numbers = vocab._duckdb_numbers(rows ~ ', count(*)', if_small ~ ' where ' ~ conditions | join(' or ')) %}
    {% if numbers[0] | int < large_from and numbers[1] == '0' %}{{ return(numbers[:1]) }}{% endif %}
  {% endif %}

  {% set plan = run_query('explain (format json) select * from ' ~ source).rows[0][1] if checks[0]['separable'] else '' %}
  {% set estimates = modules.re.findall('Cardinality": "~?(\\d+)', plan) | map('int') | list %}
  {% set readers = modules.re.findall('"Function": "(\\w+)', plan) %}
  {% if (estimates + [0]) | max < large_from or readers | reject('in', ['READ_PARQUET', 'PARQUET_SCAN']) | list %}
    {{ return(vocab._duckdb_numbers('count(*), count(case when '
      ~ conditions | join(' then 1 end), count(case when ') ~ ' then 1 end)', source)) }}
  {% endif %}
  {% set counts = ["''" if 'JOIN' in plan or 'GROUP_BY' in plan else rows] %}
  {% for check in checks %}
    {# The statistics of DuckDB's own tables do show NaN. #}
    {% set trusted = not readers and check['rule'] in ['min', 'max'] %}
    {% do counts.append('(select count(*) from ' ~ source ~ ' where '
      ~ (check['breaks'] | replace('(not isfinite("', '(isnan("') if trusted else check['breaks']) ~ ')') %}
  {% endfor %}
  {{ return(vocab._duckdb_numbers(counts | join(', '), '(select 1)')) }}
{% endmacro %}

{# One text is cheaper for dbt to read than many columns. #}
{% macro _duckdb_numbers(expressions, source) %}
  {% set response, table = adapter.execute("select concat_ws(' ', 'n', " ~ expressions ~ ') from ' ~ source, fetch=true) %}
  {{ return(table.rows[0][0].split(' ')[1:]) }}
{% endmacro %}
