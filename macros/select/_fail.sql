{# Whether the SQL being rendered will be run, as opposed to parsed, compiled or documented. #}
{% macro _running() %}
  {{ return(execute and flags.WHICH in ['build', 'run', 'test', 'retry', 'snapshot', 'seed', 'show', 'run-operation', 'freshness']) }}
{% endmacro %}

{# Stop, unless the problem may only be that columns are not known yet and no SQL will run. #}
{% macro _fail(problem) %}
  {% if execute and (vocab._running() or not vocab._memory().get('guessing')) %}
    {% do exceptions.raise_compiler_error('vocab: ' ~ problem) %}
  {% endif %}
{% endmacro %}

{# A dict that lasts as long as the rendering of one node. #}
{% macro _memory() %}
  {% set kept = load_result('vocab_memory') %}
  {% set memory = kept.response if kept else {} %}
  {% do store_result('vocab_memory', memory) %}
  {{ return(memory) }}
{% endmacro %}
