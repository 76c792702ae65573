{#
  The lookup promises of a table, given the ref() of each seed that they name. They are a test of their own
  because dbt lets a test block only what is downstream of all its refs.
#}
{% test lookups(model, seeds) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set vocabulary, table, checks, joins = vocab._vocabulary(), vocab._table(model), [], [] -%}
    {%- for check in vocab._contract_checks(table, vocabulary) | selectattr('lookup') -%}
      {%- set seed, key = seeds.get(check['lookup']['seed']), 'vocab_key_' ~ loop.index -%}
      {%- if seed is none -%}
        {%- do exceptions.raise_compiler_error('vocab: the lookups test lacks the seed ' ~ check['lookup']['seed'] ~ '. Run `vocab generate`, or add it to `seeds`.') -%}
      {%- endif -%}
      {%- set columns = vocab._table(seed)['columns'] -%}
      {%- for name in vocab.all_of(check['lookup']['column'], columns | map(attribute='name') | list)[:1] -%}
        {%- set listed, own = columns | selectattr('name', 'eq', name) | first, check['of'] -%}
        {%- set numbers = ['integer', 'decimal', 'float'] -%}
        {%- set same = listed['families'] == own['families'] and 'label' not in own['families'] -%}
        {%- set as_is = same or (listed['families'] | select('in', numbers) | list and own['families'] | select('in', numbers) | list) -%}
        {%- set cast = ['', ''] if as_is else ['cast(', ' as ' ~ table['engine']['string_type'] ~ ')'] -%}
        {#- A join on distinct keys neither multiplies rows nor, as `not in` does, passes all when the seed holds a null. -#}
        {%- do joins.append(' left join (select distinct ' ~ cast | join(listed['sql']) ~ ' as ' ~ key ~ ' from ' ~ seed ~ ') as ' ~ key ~ 's on '
          ~ key ~ ' = ' ~ cast | join(own['sql'])) -%}
        {%- do check.update({'breaks': own['sql'] ~ ' is not null and ' ~ key ~ ' is null' ~ check['breaks']}) -%}
        {%- do checks.append(check) -%}
      {%- endfor -%}
    {%- endfor -%}
    {{- vocab._findings(table, checks, vocabulary['name'], model ~ joins | join) -}}
  {%- endif -%}
{% endtest %}
