{% macro with_term(term, cols) %}
  {% if not execute %}{{ return([]) }}{% endif %}
  {% set vocabulary, found = vocab._vocabulary(), [] %}
  {% set names = vocab.everything(cols) %}
  {% set readings = vocab._read_names(names, vocabulary) %}
  {% for wanted in vocab._known_terms(term, vocabulary) %}
    {% for name in names if wanted in readings[name]['terms'] %}{% do found.append(name) %}{% endfor %}
  {% endfor %}
  {{ return(found | unique(case_sensitive=true) | list) }}
{% endmacro %}

{% macro where(type_family, relation) %}
  {% if not execute %}{{ return([]) }}{% endif %}
  {% set table, wanted, found = vocab._type_table(), [], [] %}
  {% for family in vocab._texts(type_family) | map('lower') %}
    {% if family not in table['spellings'] %}
      {% do exceptions.raise_compiler_error(
        'vocab: where() knows no type "' ~ family ~ '". Choose from: ' ~ table['spellings'] | join(', ')) %}
    {% endif %}
    {% do wanted.extend(table['spellings'][family]) %}
  {% endfor %}
  {% if relation is not string and relation.identifier is not defined %}
    {% do vocab._fail('where() needs a relation, since a list of names has no types.') %}
    {{ return([]) }}
  {% endif %}
  {% set columns, types = vocab._columns(relation), [] %}
  {% for data_type, families in vocab._families(columns, table).items() if families | select('in', wanted) | list %}
    {% do types.append(data_type) %}
  {% endfor %}
  {{ return(columns | selectattr('1', 'in', types) | map('first') | list) }}
{% endmacro %}

{# The families of each type among [name, type] pairs. #}
{% macro _families(columns, table) %}
  {% set found, pattern = {}, modules.re.compile(table['regex']) %}
  {% for data_type in columns | map('last') | unique(case_sensitive=true) %}
    {% set row = pattern.match(data_type | trim | lower) %}
    {% set groups = row.groups() | list if row else [] %}
    {% do found.update({data_type: table['families'][groups.index(groups | select | first)] if row else []}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
