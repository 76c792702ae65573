{#
  The SQL of a test. While tests run, the checks are counted here so that the terminal can name what broke,
  and the SQL lists the findings as constants. Otherwise it is the plain query, and nothing is scanned.
#}
{% macro _findings(table, checks, vocabulary_name=none) %}
  {% set engine = table['engine'] %}
  {% set counted, known = checks | selectattr('breaks', 'defined') | list, checks | rejectattr('breaks', 'defined') | list %}
  {% if not table['columns'] %}
    {% do known.append({'column': '*', 'rule': 'unchecked', 'severity': 'error',
      'message': 'its columns were not known when this was compiled'}) %}
  {% endif %}
  {% if not (execute and flags.WHICH in ['test', 'build', 'retry']) %}
    {{ return(vocab._plain_query(known, counted, engine)) }}
  {% endif %}

  {% set rows = vocab._count(counted, table).get(table['source']) %}
  {% set findings = [] %}
  {% for check in checks if 'breaks' not in check or check['n_failing'] %}
    {% do findings.append({
      'column_name': check['column'], 'rule': check['rule'], 'n_failing': check.get('n_failing'),
      'severity': check['severity'], 'message': check['message'],
      'failing_rows_sql': 'select * from ' ~ check['source'] ~ ' where ' ~ check['breaks'] if 'breaks' in check else none}) %}
  {% endfor %}
  {% if findings %}{% do vocab._log_findings(table['label'], findings, vocabulary_name) %}{% endif %}
  {{ return(vocab._findings_sql(findings, engine, rows, table['columns'])) }}
{% endmacro %}

{# A check that counts the rows of `source` for which `breaks` is true. #}
{% macro _check(column, rule, message, breaks, source) %}
  {{ return({'column': column, 'rule': rule, 'severity': 'error', 'message': message,
    'breaks': breaks, 'source': source | string}) }}
{% endmacro %}

{# Fail on any finding but a warning; dbt's own warn_if then covers the warnings. #}
{% macro _fail_on_errors() %}
  {% do config(error_if="> 0 and min(severity) = 'error'") %}
{% endmacro %}
