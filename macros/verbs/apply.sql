{# Runs a recipe of vocab.yml: each column with one of its terms gives way to that term's outputs. #}
{% macro apply(relation, recipe) %}
  {% if not execute %}{{ return('select * from ' ~ relation) }}{% endif %}
  {% set vocabulary, table, names, outputs = vocab._vocabulary(), vocab._table(relation), [], [] %}
  {% if recipe not in vocabulary['recipes'] %}
    {% do exceptions.raise_compiler_error('vocab: there is no recipe "' ~ recipe
      ~ '". Add it to vocab.yml and run `vocab generate`, or choose from: ' ~ vocabulary['recipes'] | join(', ')) %}
  {% endif %}
  {% set engine, split = table['engine'], modules.re.split %}
  {% set readings = vocab._read_names(table['columns'] | map(attribute='last') | list, vocabulary) %}

  {% for column in table['columns'] %}
    {% set name, reading = column['name'], readings[column['last']] %}
    {% set step = vocab._recipe_step(column, reading, vocabulary['recipes'][recipe]) %}
    {% if not step and not column['present'] %}{% do names.append(name) %}{% do outputs.append(column['sql']) %}{% endif %}
    {% for pattern, template in (step[1] if step else []) %}
      {% set rest = vocab._around_term(name, step[0][0])[0][2] %}
      {% set named = vocab._named(rest.join(split('\\{\\{\\s*rest\\s*\\}\\}', pattern)), name) %}
      {% set name_parts = split('\\{\\{\\s*value\\s*\\}\\}', named) %}
      {% set around_value = split("'\\{\\{\\s*value\\s*\\}\\}'|\\{\\{\\s*value\\s*\\}\\}", template) %}
      {% set sql_parts = vocab._fill([name], '\u0003'.join(around_value), '').split('\u0003') %}
      {% set per_value = name_parts[1:] or sql_parts[1:] %}
      {% for text, literal in (vocab._promised_values(column, reading, vocabulary, engine) if per_value else [['', '']]) %}
        {% set new_name = modules.re.sub('[\\W_]+', '_', text | lower).strip('_').join(name_parts) %}
        {% do names.append(new_name | upper if name == name | upper else new_name) %}
        {% do outputs.append(literal.join(sql_parts) ~ ' as '
          ~ (column['sql'] if names[-1] == name else vocab._alias(names[-1], engine))) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% do vocab._refuse_duplicates(names, 'apply') %}
  {% if not outputs %}{% do vocab._fail('the recipe "' ~ recipe ~ '" leaves no column of ' ~ relation ~ '.') %}{% endif %}
  {{ return('select\n  ' ~ (outputs or ['*']) | join(',\n  ') ~ '\nfrom ' ~ relation) }}
{% endmacro %}

{# The recipe's [terms, outputs] for a column. A recipe may mask personal data, so any doubt is an error. #}
{% macro _recipe_step(column, reading, steps) %}
  {% set held, doubts, terms = [], [], [] %}
  {% for step in steps %}
    {% if not step[0] | reject('in', reading['terms']) | list %}
      {% do held.append(step) %}{% do terms.extend(step[0]) %}
    {% elif reading['problem'] and not step[0][1:] and vocab._around_term(column['last'], step[0][0]) %}
      {% do doubts.append('holds the word "' ~ step[0][0] ~ '" but fits no shape. Rename it first') %}
    {% endif %}
  {% endfor %}
  {# An entry that replaces or drops its columns may be a mask, which a word out of its place must not escape. #}
  {% for step in steps if not held and not step[1] | map('first') | reject('eq', '{{var}}') | list %}
    {% set absent = [] %}
    {% for term in step[0] if not vocab._around_term(column['last'], term) %}{% do absent.append(term) %}{% endfor %}
    {% if not absent %}
      {% do doubts.append('holds "' ~ step[0] | join('+')
        ~ '" where its shape takes any word. Rename it, or add a shape with the term there') %}
    {% endif %}
  {% endfor %}
  {% if held and column['present'] %}
    {% do doubts.append('is a field of a struct, which a recipe cannot change. Unnest it first') %}
  {% endif %}
  {% for step in held if not doubts and (not terms | reject('in', step[0]) | list
    or not held | map('last') | reject('eq', step[1]) | list) %}
    {{ return(step) }}
  {% endfor %}
  {% if held %}
    {% do doubts.append('has several terms of the recipe. Add an entry for "' ~ terms | unique | join('+') ~ '"') %}
  {% endif %}
  {% if doubts %}{% do exceptions.raise_compiler_error('vocab: apply(): ' ~ column['name'] ~ ' ' ~ doubts[0] ~ '.') %}{% endif %}
  {{ return(none) }}
{% endmacro %}

{# [text, SQL] for each value that all the column's `values` promises allow. #}
{% macro _promised_values(column, reading, vocabulary, engine) %}
  {% set family, lists, values = vocab._family(column), [], [] %}
  {% for index in reading['rules'] if family in (vocabulary['rules'][index]['literals'] or {}) %}
    {% do lists.append(vocabulary['rules'][index]['literals']) %}
  {% endfor %}
  {% if not lists %}
    {% do exceptions.raise_compiler_error('vocab: apply(): the recipe repeats for each value of ' ~ column['name']
      ~ ', but vocab.yml gives it no `values` of its type. Add them in a rule.') %}
  {% endif %}
  {% for text, sql in zip(lists[0]['string'], lists[0][family]) %}
    {% set refusing = [] %}
    {% for other in lists if sql not in other[family] %}{% do refusing.append(other) %}{% endfor %}
    {% if not refusing %}
      {% do values.append([text, vocab._literal(text, engine) if family == 'string' else '(' ~ sql ~ ')']) %}
    {% endif %}
  {% endfor %}
  {{ return(values) }}
{% endmacro %}
