{# The `by` columns and the aggregates that each term declares, named by the vocabulary. #}
{% macro summarize(relation, by=[]) %}
  {% if not execute %}{{ return('select * from ' ~ relation) }}{% endif %}
  {% set vocabulary, table = vocab._vocabulary(), vocab._table(relation) %}
  {% set engine, columns, keys = table['engine'], table['columns'] | rejectattr('present') | list, [] %}
  {% set names = vocab.all_of(by, columns | map(attribute='name') | list) %}
  {% for name in names %}{% do keys.append(vocab._identifier(name, engine)) %}{% endfor %}
  {% set measures, outputs = columns | rejectattr('name', 'in', set(names)) | list, [] %}
  {% set readings = vocab._read_names(measures | map(attribute='name') | list, vocabulary) %}

  {% for column in measures %}
    {% for term in readings[column['name']]['terms'] | unique %}
      {% for function, result in vocabulary['verbs'].get(term, {}).get('aggregates', []) %}
        {% set name, reading = vocab._result_name(column['name'], term, result, vocabulary) %}
        {% do names.append(name) %}
        {% do outputs.append(vocab._aggregate(function, column, reading, vocabulary, engine)
          ~ ' as ' ~ vocab._alias(name, engine)) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% do vocab._refuse_duplicates(names, 'summarize') %}
  {% if not outputs %}
    {% do vocab._fail('summarize() finds no column of ' ~ relation ~ ' whose term declares `aggregates`.') %}
  {% endif %}
  {{ return('select\n  ' ~ (keys + outputs or ['*']) | join(',\n  ') ~ '\nfrom ' ~ relation
    ~ ('\ngroup by ' ~ keys | join(', ') if keys else '')) }}
{% endmacro %}

{# The aggregate, of a type that the result's name allows. #}
{% macro _aggregate(function, column, reading, vocabulary, engine) %}
  {% set types, family, value = engine['types'], vocab._family(column), column['sql'] %}
  {% set allowed, from_flag = vocab._promised_families(reading, vocabulary), family == 'boolean' and 'count' not in function %}
  {% if from_flag %}
    {% set value, family = 'case when ' ~ value ~ ' then 1 when not ' ~ value ~ ' then 0 end', 'integer' %}
  {% endif %}
  {% if function in ['sum', 'avg'] and family not in ['integer', 'decimal', 'float'] %}
    {% do vocab._fail('summarize() cannot take the ' ~ function ~ ' of ' ~ column['name'] ~ ', which is '
      ~ column['type'] ~ '. Pass the relation through conform() first.') %}
  {% endif %}

  {# Some engines divide integers as integers, and add reals with seven digits. #}
  {% if function == 'avg' or (function == 'sum' and family == 'float') %}
    {% set sql, family = function ~ '(cast(' ~ value ~ ' as ' ~ types['float'] ~ '))', 'float' %}
  {% elif 'count' in function %}
    {% set sql, family = 'count(' ~ ('distinct ' if function == 'count_distinct' else '') ~ value ~ ')', 'integer' %}
  {% else %}
    {% set sql = function ~ '(' ~ value ~ ')' %}
  {% endif %}
  {% if function == 'sum' %}
    {% set never_null = [] %}
    {% for index in reading['rules'] if vocabulary['rules'][index]['id'] == 'not_null' %}
      {% do never_null.append(index) %}
    {% endfor %}
    {% set sql = 'coalesce(' ~ sql ~ ', 0)' if never_null else sql %}
    {% set sql = 'cast(' ~ sql ~ ' as ' ~ types['integer'] ~ ')' if family == 'integer' else sql %}
  {% endif %}

  {% if from_flag and function in ['min', 'max'] and (allowed is none or 'boolean' in allowed) %}
    {{ return('(' ~ sql ~ ' = 1)') }}
  {% endif %}
  {% if allowed is none or family in allowed %}{{ return(sql) }}{% endif %}
  {% for wider in ['decimal', 'float'] if wider in allowed and family in ['integer', 'decimal', 'float'] %}
    {{ return('cast(' ~ sql ~ ' as ' ~ types[wider] ~ ')') }}
  {% endfor %}
  {% do vocab._fail('summarize(): the ' ~ function ~ ' of ' ~ column['name'] ~ ' is ' ~ family ~ ', but its name would promise '
    ~ allowed | join(' or ') ~ '. Use conform() first, or change `aggregates`.') %}
  {{ return(sql) }}
{% endmacro %}
