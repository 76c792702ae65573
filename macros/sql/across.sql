{% macro across(names, template='{{var}}', final_comma=false, output_names=none) %}
  {% set columns = vocab._names(names) %}
  {% if template is string and output_names is none %}
    {% set sql = vocab._fill(columns, template, ', ') %}
  {% else %}
    {% set templates = template if template is mapping else {'1': template} %}
    {% set pattern = output_names or '{{var}}_{{fn}}' %}
    {% set engine, outputs, aliases = vocab.engine(), [], [] %}
    {% set expressions = {} %}
    {% for label, each in templates.items() %}
      {% do expressions.update({label: vocab._fill(columns, each, '\u0002').split('\u0002')}) %}
    {% endfor %}
    {% for column in columns %}
      {% set index = loop.index0 %}
      {% for label in templates %}
        {% set labelled = (label | string).join(modules.re.split('\\{\\{\\s*fn\\s*\\}\\}|\\{\\.?fn\\}', pattern)) %}
        {% do aliases.append(vocab._named(labelled, column)) %}
        {% do outputs.append(expressions[label][index] ~ ' as ' ~ vocab._alias(aliases[-1], engine)) %}
      {% endfor %}
    {% endfor %}
    {% do vocab._refuse_duplicates(aliases, 'across') %}
    {% set sql = outputs | join(', ') %}
  {% endif %}
  {{ return(sql ~ ',' if sql and final_comma else sql) }}
{% endmacro %}
