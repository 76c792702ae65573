{# "Aliso Viejo", "AlisoViejo" and "aliso-viejo" all give aliso_viejo. Letters beyond ASCII are kept. #}
{% macro normalize_code(expression) %}
  {% set engine = vocab.engine() %}
  {% set mark, at = engine['group_mark'], namespace(sql='cast(' ~ expression ~ ' as ' ~ engine['types']['string'] ~ ')') %}
  {% for regex, replacement in [['([a-z])([A-Z])', mark ~ '1_' ~ mark ~ '2'],
    ['[\t\u00a0 -/:-@\\[-`{-~]+', '_'], ['^_|_$', '']] %}
    {% set values = {'column': at.sql, 'regex': vocab._literal(regex, engine),
      'replacement': vocab._literal(replacement, engine)} %}
    {% set at.sql = vocab._format(engine['regex_replace'], values) %}
  {% endfor %}
  {{ return('lower(' ~ at.sql ~ ')') }}
{% endmacro %}

{# The relation with the seed's other columns, joined on the normalised code. Rows with no match stay. #}
{% macro join_mapping(relation, column, seed, key=none) %}
  {% if not execute %}{{ return('select * from ' ~ relation) }}{% endif %}
  {% set left, right = vocab._table(relation), vocab._table(seed) %}
  {% set own, listed = vocab._column(left, column), vocab._column(right, key or column) %}
  {% set condition = vocab.normalize_code('vocab_left.' ~ own['sql']) ~ ' = '
    ~ vocab.normalize_code('vocab_seed.' ~ listed['sql']) %}
  {{ return(vocab._join_seed(left, right, [listed], condition, 'join_mapping')) }}
{% endmacro %}

{# On the relation that join_mapping() reads: the seed would neither multiply a row nor leave one unmatched. #}
{% test mapping(model, column_name, seed, key=none) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table = vocab._table(model) -%}
    {%- set own = vocab._column(table, column_name) -%}
    {%- set code = vocab.normalize_code(vocab._column(vocab._table(seed), key or own['name'])['sql']) -%}
    {%- set matched = vocab._with_match(model, vocab.normalize_code(own['sql']), seed, code) -%}
    {{- vocab._findings(table, [
      vocab._duplicate_keys(own['name'], code, seed),
      vocab._check(own['name'], 'lookup', 'must be listed in ' ~ seed.identifier,
        own['sql'] ~ ' is not null and vocab_key is null', matched)]) -}}
  {%- endif -%}
{% endtest %}
