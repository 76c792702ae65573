{% macro if_any(names, template) %}
  {% set sql = vocab._fill(vocab._names(names), template, ') or (') %}
  {{ return('((' ~ sql ~ '))' if sql else '(1 = 0)') }}
{% endmacro %}

{% macro if_all(names, template) %}
  {% set sql = vocab._fill(vocab._names(names), template, ') and (') %}
  {{ return('((' ~ sql ~ '))' if sql else '(1 = 1)') }}
{% endmacro %}
