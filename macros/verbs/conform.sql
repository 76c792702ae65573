{# Every column cast to its term's type. A value that the cast would change stops the run. #}
{% macro conform(relation, rename={}) %}
  {% if not execute %}{{ return('select * from ' ~ relation) }}{% endif %}
  {% set table, outputs = vocab._table(relation), [] %}
  {% set engine, plans = table['engine'], vocab._conform_plans(table, rename) %}
  {% for plan in plans %}
    {% set column, value = plan['column'], plan['value'] %}
    {% if plan['impossible'] %}
      {% do vocab._fail('conform(): ' ~ column['name'] ~ ' ' ~ plan['impossible'] ~ '. Cast it in SQL first.') %}
    {% elif plan['breaks'] %}
      {% set message = vocab._literal('vocab: conform(): ' ~ column['name'] ~ ' ' ~ plan['message'], engine) %}
      {% set stop = vocab._format(engine['fail'], {'message': message, 'column': column['sql'], 'value': value}) %}
      {% set value = 'case when ' ~ plan['breaks'] ~ ' then ' ~ stop ~ ' else ' ~ value ~ ' end' %}
      {% set value = 'coalesce(' ~ plan['quick'] ~ ', ' ~ value ~ ')' if plan['quick'] else value %}
    {% endif %}
    {% set value = 'coalesce(' ~ value ~ ', ' ~ plan['fill'] ~ ')' if plan['fill'] else value %}
    {% do outputs.append(value if value == plan['alias'] else value ~ ' as ' ~ plan['alias']) %}
  {% endfor %}

  {# A view casts nothing until it is read, so its faults are looked for now. #}
  {% if vocab._running() and model.resource_type == 'model' and model.config.materialized in ['view', 'ephemeral'] %}
    {% set checks, faults = vocab._conform_checks(table, plans), [] %}
    {% do vocab._count(checks, table) %}
    {% for check in checks if check['n_failing'] %}
      {% do faults.append(check['column'] ~ ' ' ~ check['message'] ~ ', in ' ~ check['n_failing']
        ~ ' of its rows:\n    select * from ' ~ relation ~ ' where ' ~ check['breaks']) %}
    {% endfor %}
    {% if faults %}{% do vocab._fail('conform(): ' ~ faults | join('\n  ')) %}{% endif %}
  {% endif %}
  {{ return('select\n  ' ~ (outputs or ['*']) | join(',\n  ') ~ '\nfrom ' ~ relation) }}
{% endmacro %}

{# On the parent of a conformed model: counts the values that conform() would refuse. #}
{% test conformable(model, rename={}) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table = vocab._table(model) -%}
    {{- vocab._findings(table, vocab._conform_checks(table, vocab._conform_plans(table, rename)), vocab._vocabulary()['name']) -}}
  {%- endif -%}
{% endtest %}

{% macro _conform_checks(table, plans) %}
  {% set checks = [] %}
  {% for plan in plans %}
    {% if plan['impossible'] %}
      {% do checks.append({'column': plan['column']['name'], 'rule': 'type',
        'severity': 'error', 'message': plan['impossible']}) %}
    {% elif plan['breaks'] %}
      {% do checks.append(vocab._check(plan['column']['name'], 'type', plan['message'], plan['breaks'], table['source'])) %}
    {% endif %}
  {% endfor %}
  {{ return(checks) }}
{% endmacro %}
