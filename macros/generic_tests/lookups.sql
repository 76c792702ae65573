{#
  The lookup promises of a table, given the ref() of each seed that they name. They are a test of their own
  because dbt lets a test block only what is downstream of all its refs.
#}
{% test lookups(model, seeds) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set vocabulary, table, checks = vocab._vocabulary(), vocab._table(model, true), [] -%}
    {%- for check in vocab._contract_checks(table, vocabulary) | selectattr('lookup') -%}
      {%- set name, own = check['lookup']['seed'], check['of'] -%}
      {%- if name not in seeds -%}
        {%- do exceptions.raise_compiler_error(
          'vocab: the lookups test lacks the seed ' ~ name ~ '. Run `vocab generate`, or add it to `seeds`.') -%}
      {%- endif -%}
      {%- set listed = vocab._column(vocab._table(seeds[name]), check['lookup']['column']) -%}
      {%- set keys = vocab._comparable(own, listed, table['engine']) -%}
      {%- do check.update({
        'separable': false, 'simple': false,
        'source': vocab._with_match(model, keys[0], seeds[name], keys[1]),
        'breaks': own['sql'] ~ ' is not null and vocab_key is null' ~ check['breaks']}) -%}
      {%- do checks.append(check) -%}
    {%- endfor -%}
    {{- vocab._findings(table, checks, vocabulary['name']) -}}
  {%- endif -%}
{% endtest %}

{# A join on distinct keys neither multiplies rows nor, as `not in` does, passes them all when the seed holds a null. #}
{% macro _with_match(relation, key, seed, seed_key) %}
  {{ return(relation ~ ' left join (select distinct ' ~ seed_key ~ ' as vocab_key from '
    ~ seed ~ ') as vocab_keys on vocab_key = ' ~ key) }}
{% endmacro %}

{# SQL for two columns such that they can be compared: as text, unless both are numbers, times or of one family. #}
{% macro _comparable(one, other, engine) %}
  {% set families = one['families'] + other['families'] %}
  {% set numbers = not families | reject('in', ['integer', 'decimal', 'float']) | list %}
  {% set as_is = numbers or (one['families'] == other['families'] and 'label' not in families) %}
  {% set common = 'timestamp' if families | sort == ['date', 'timestamp'] else 'string' %}
  {% set cast = ['', ''] if as_is else ['cast(', ' as ' ~ engine['types'][common] ~ ')'] %}
  {{ return([one['sql'].join(cast), other['sql'].join(cast)]) }}
{% endmacro %}
