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
      {% do exceptions.raise_compiler_error('vocab: where() knows no type "' ~ family ~ '". Choose from: ' ~ table['spellings'] | join(', ')) %}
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

{# A selection as YAML gives it: a name, a list of names, or a map of selectors that narrow it in turn. #}
{% macro _select(selection, relation) %}
  {% if selection is not mapping %}{{ return(vocab.all_of(selection or [], relation)) }}{% endif %}
  {% set selectors = {
    'starts_with': vocab.starts_with, 'ends_with': vocab.ends_with, 'contains': vocab.contains,
    'not_contains': vocab.not_contains, 'matches': vocab.matches, 'all_of': vocab.all_of, 'any_of': vocab.any_of,
    'one_of': vocab.one_of, 'not_one_of': vocab.not_one_of, 'with_term': vocab.with_term, 'where': vocab.where} %}
  {% set chosen = namespace(names=vocab.everything(relation)) %}
  {% for selector, argument in selection.items() %}
    {% if selector not in selectors %}
      {% do exceptions.raise_compiler_error('vocab: there is no selector "' ~ selector ~ '". Choose from: ' ~ selectors | join(', ')) %}
    {% endif %}
    {% set select = selectors[selector] %}
    {% set chosen.names = vocab.intersect(chosen.names, select(argument, relation if selector == 'where' else chosen.names)) %}
  {% endfor %}
  {% if not chosen.names %}{% do vocab._fail('the selection ' ~ tojson(selection) ~ ' has no columns, so it would check nothing.') %}{% endif %}
  {{ return(chosen.names) }}
{% endmacro %}
