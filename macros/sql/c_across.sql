{# The template is an operator to put between the columns, or SQL in which the placeholder is the list of them. #}
{% macro c_across(names, template) %}
  {% set columns, operator = vocab._names(names), template | trim %}
  {% if not columns %}
    {% set identities = {'+': '0', '*': '1', '||': "''", 'and': '(1 = 1)', 'or': '(1 = 0)', ',': ''} %}
    {% if operator | lower not in identities %}
      {% do vocab._fail('c_across() has no columns for "' ~ template ~ '". Check its selector.') %}
    {% endif %}
    {{ return(identities.get(operator | lower, 'null')) }}
  {% endif %}
  {% set listed = vocab._fill(columns, '{var}', ', ') %}
  {% if vocab._named(template, '') != template %}{{ return(vocab._named(template, listed)) }}{% endif %}
  {{ return(listed if operator == ',' else '(' ~ vocab._fill(columns, '{var}', ' ' ~ operator ~ ' ') ~ ')') }}
{% endmacro %}
