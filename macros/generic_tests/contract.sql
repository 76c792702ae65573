{# Holds every column to what its name promises. Lookups are left to the `lookups` test. #}
{% test contract(model) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set vocabulary, table = vocab._vocabulary(), vocab._table(model, true) -%}
    {%- set checks = vocab._without_lookups(table, vocab._contract_checks(table, vocabulary), true) -%}
    {{- vocab._findings(table, checks, vocabulary['name']) -}}
  {%- endif -%}
{% endtest %}

{# Take the lookups out of the checks, and report each that no `lookups` test of the table will make. #}
{% macro _without_lookups(table, checks, by_name) %}
  {% set lookups = checks | selectattr('lookup') | list %}
  {% if not lookups %}{{ return(checks) }}{% endif %}
  {% set others = checks | rejectattr('lookup') | list %}
  {% if not (by_name and (model.name.startswith('vocab_contract_') and not model.test_metadata
    or table['id'] in vocab._tested('lookups'))) %}
    {% for check in lookups %}
      {% do others.append({'column': check['column'], 'rule': 'unchecked', 'severity': 'warn',
        'message': check['message'] ~ ', but no vocab.lookups test checks that here'}) %}
    {% endfor %}
  {% endif %}
  {{ return(others) }}
{% endmacro %}
