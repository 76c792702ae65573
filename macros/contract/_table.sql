{#
  What a test or a verb needs to know of a relation. Each column is {name, last, sql, type, families, present, in_array}.
  `governed` leaves out the columns that dbt adds to a snapshot, whose names promise nothing.
#}
{% macro _table(subject, governed=false) %}
  {% set engine, types, columns = vocab.engine(), vocab._type_table(), [] %}
  {% set node_id = vocab._subject_id(model) %}
  {% set skipped = types['snapshot_columns'] if governed and node_id.startswith('snapshot.') else [] %}
  {% do vocab._add_columns(columns, vocab._columns(subject), none, skipped, engine, types) %}
  {% set node = graph.nodes.get(node_id) if execute and graph.nodes and subject is not string else none %}
  {% set stored = node and node['config']['materialized'] in ['table', 'incremental', 'seed', 'snapshot'] %}
  {{ return({'id': node_id, 'stored': stored, 'label': vocab._label(node_id),
    'source': subject | string, 'columns': columns, 'engine': engine}) }}
{% endmacro %}

{# The node that a test is about. dbt lists a test's sources before its refs, and each in the order of the calls. #}
{% macro _subject_id(test) %}
  {% set parents = test['depends_on']['nodes'] if test['depends_on'] else [] %}
  {{ return(test['attached_node'] or (parents[0] if parents else 'model.vocab.table')) }}
{% endmacro %}

{# The one column of the table that a user's argument names, with or without the quotes that dbt adds. #}
{% macro _column(table, name) %}
  {% set every = table['columns'] | map(attribute='name') | list %}
  {% set quoted = name not in every and name[0] == table['engine']['quote'] %}
  {% set found = vocab.all_of(name[1:-1] if quoted else name, every) %}
  {{ return(table['columns'][every.index(found[0])] if found else {'name': name, 'sql': name, 'families': [], 'present': ''}) }}
{% endmacro %}

{# The table's columns of these names, in the table's order. #}
{% macro _columns_named(table, names) %}
  {{ return(table['columns'] | selectattr('name', 'in', set(names)) | list) }}
{% endmacro %}

{% macro _label(node_id) %}
  {{ return(('source:' if node_id.startswith('source.') else '') ~ node_id.split('.')[2:] | join('.')) }}
{% endmacro %}

{% macro _add_columns(columns, named_types, parent, skipped, engine, types) %}
  {% set families, quote = vocab._families(named_types, types), engine['quote'] %}
  {% for name, data_type in named_types if name | lower not in skipped %}
    {% set quoted = vocab._identifier(name, engine) if quote in name or '\\' in name else quote ~ name ~ quote %}
    {% set column = {
      'name': parent['name'] ~ '.' ~ name if parent else name, 'last': name,
      'sql': parent['sql'] ~ '.' ~ quoted if parent else quoted,
      'type': data_type, 'families': families[data_type],
      'present': ' and ' ~ parent['sql'] ~ ' is not null' if parent else '',
      'in_array': parent and (parent['in_array'] or parent['families'] == ['array'])} %}
    {% do columns.append(column) %}
    {% if column['families'] in [['struct'], ['array']] %}
      {% do vocab._add_columns(columns, vocab._struct_fields(data_type, types), column, [], engine, types) %}
    {% endif %}
  {% endfor %}
{% endmacro %}

{# The [name, type] of each direct field of a struct, or of the structs in an array. As families.struct_fields does. #}
{% macro _struct_fields(data_type, types) %}
  {% set texts, fields, at = [[]], [], namespace(depth=0) %}
  {% set struct = modules.re.match(types['struct'], data_type) %}
  {% for token in modules.re.findall(types['token'], struct.group(1) if struct else '') %}
    {% set at.depth = at.depth - (1 if token in ')>' else 0) %}
    {% if at.depth == 1 and token == ',' %}{% do texts.append([]) %}
    {% elif at.depth > 0 %}{% do texts[-1].append(token) %}{% endif %}
    {% set at.depth = at.depth + (1 if token in '(<' else 0) %}
  {% endfor %}
  {% for text in texts %}
    {% set field = modules.re.match(types['field'], text | join) %}
    {% if field %}
      {% do fields.append([field.group(2) or field.group(1) | replace('""', '"') | replace('``', '`'), field.group(3)]) %}
    {% endif %}
  {% endfor %}
  {{ return(fields) }}
{% endmacro %}
