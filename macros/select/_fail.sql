{# Whether the SQL being rendered will be run, as opposed to parsed, compiled or documented. #}
{% macro _running() %}
  {{ return(execute and flags.WHICH in ['build', 'run', 'test', 'retry', 'snapshot',
    'seed', 'show', 'run-operation', 'freshness']) }}
{% endmacro %}

{# Stop, unless the problem may only be that columns are not known yet and no SQL will run. #}
{% macro _fail(problem) %}
  {% if execute and (vocab._running() or not vocab._recall('guessing')) %}
    {% do exceptions.raise_compiler_error('vocab: ' ~ problem) %}
  {% endif %}
{% endmacro %}

{# Notes that last as long as the rendering of one node, kept among its query results. #}
{% macro _remember(note, text='yes') %}
  {% do store_raw_result('vocab:' ~ note, message='', code=text, rows_affected='0') %}
{% endmacro %}

{% macro _recall(note) %}
  {% set kept = load_result('vocab:' ~ note) %}
  {% if not kept %}{{ return(none) }}{% endif %}
  {# dbt lets a result be loaded only once. #}
  {% do vocab._remember(note, kept['response'].code) %}
  {{ return(kept['response'].code) }}
{% endmacro %}
