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
        {% do outputs.append(vocab._aggregate(function, column, reading, vocabulary, engine) ~ ' as ' ~ vocab._alias(name, engine)) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% do vocab._refuse_duplicates(names, 'summarize') %}
  {% if not outputs %}{% do vocab._fail('summarize() finds no column of ' ~ relation ~ ' whose term declares `aggregates`.') %}{% endif %}
  {{ return('select\n  ' ~ (keys + outputs or ['*']) | join(',\n  ') ~ '\nfrom ' ~ relation ~ ('\ngroup by ' ~ keys | join(', ') if keys else '')) }}
{% endmacro %}

{# The name with the result's term in place of the column's or, if it belongs there, at the other end. #}
{% macro _result_name(name, term, result, vocabulary) %}
  {% set word, candidates = result | upper if name == name | upper else result, [] %}
  {% for before, after, rest in vocab._around_term(name, term) %}
    {% do candidates.extend([before ~ word ~ after, rest ~ '_' ~ word, word ~ '_' ~ rest]) %}
  {% endfor %}
  {% set readings = vocab._read_names(candidates + [name], vocabulary) %}
  {% for candidate in candidates if result in readings[candidate]['terms'] %}
    {% set reading = readings[candidate] %}
    {% if (term == result or term not in reading['terms']) and (readings[name]['problem'] or not reading['problem']) %}
      {{ return([candidate, reading]) }}
    {% endif %}
  {% endfor %}
  {% do exceptions.raise_compiler_error('vocab: there is no valid name for "' ~ name ~ '" with "' ~ result ~ '" in place of "' ~ term ~ '". Add a shape for it to vocab.yml.') %}
{% endmacro %}

{# For each place where the term stands in the name as whole words: the text before, after, and both joined. #}
{% macro _around_term(name, term) %}
  {% set pieces, places = modules.re.split('(?i)((?<![^\\W_])' ~ term ~ '(?![^\\W_]))', name), [] %}
  {% for at in range(1, pieces | length, 2) %}
    {% set before, after = pieces[:at] | join, pieces[at + 1:] | join %}
    {% do places.append([before, after, before ~ after[1:] if after else before[:-1]]) %}
  {% endfor %}
  {{ return(places) }}
{% endmacro %}

{# The aggregate, of a type that the result's name allows. #}
{% macro _aggregate(function, column, reading, vocabulary, engine) %}
  {% set types, family, value = engine['types'], vocab._family(column), column['sql'] %}
  {% set allowed, from_flag = vocab._promised_families(reading, vocabulary), family == 'boolean' and 'count' not in function %}
  {% if from_flag %}{% set value, family = 'case when ' ~ value ~ ' then 1 when not ' ~ value ~ ' then 0 end', 'integer' %}{% endif %}
  {% if function in ['sum', 'avg'] and family not in ['integer', 'decimal', 'float'] %}
    {% do vocab._fail('summarize() cannot take the ' ~ function ~ ' of ' ~ column['name'] ~ ', which is ' ~ column['type'] ~ '. Pass the relation through conform() first.') %}
  {% endif %}

  {% if function == 'avg' %}
    {% set sql, family = 'avg(' ~ (value if family == 'float' else 'cast(' ~ value ~ ' as ' ~ types['float'] ~ ')') ~ ')', 'float' %}
  {% elif 'count' in function %}
    {% set sql, family = 'count(' ~ ('distinct ' if function == 'count_distinct' else '') ~ value ~ ')', 'integer' %}
  {% else %}
    {% set sql = function ~ '(' ~ value ~ ')' %}
  {% endif %}
  {% if function == 'sum' %}
    {% set never_null = [] %}
    {% for index in reading['rules'] if vocabulary['rules'][index]['id'] == 'not_null' %}{% do never_null.append(index) %}{% endfor %}
    {% set sql = 'coalesce(' ~ sql ~ ', 0)' if never_null else sql %}
    {% set sql = 'cast(' ~ sql ~ ' as ' ~ types['integer'] ~ ')' if family == 'integer' else sql %}
  {% endif %}

  {% if from_flag and function in ['min', 'max'] and (allowed is none or 'boolean' in allowed) %}{{ return('(' ~ sql ~ ' = 1)') }}{% endif %}
  {% if allowed is none or family in allowed %}{{ return(sql) }}{% endif %}
  {% for wider in ['decimal', 'float'] if wider in allowed and family in ['integer', 'decimal', 'float'] %}
    {{ return('cast(' ~ sql ~ ' as ' ~ types[wider] ~ ')') }}
  {% endfor %}
  {% do vocab._fail('summarize(): the ' ~ function ~ ' of ' ~ column['name'] ~ ' is ' ~ family ~ ', but its name would promise ' ~ allowed | join(' or ') ~ '. Use conform() first, or change `aggregates`.') %}
  {{ return(sql) }}
{% endmacro %}
