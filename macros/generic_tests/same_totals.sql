{# Compares two relations per group: that it is on both sides, its number of rows, and its summable columns. #}
{% test same_totals(model, to, by=[], columns=none, row_counts=true, tolerance=0) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set table, other, sides, checks = vocab._table(model), vocab._table(to), [[], []], [] -%}
    {%- set engine, keys, key_names = table['engine'], vocab._columns_named(table, vocab._select(by, model)), [] -%}
    {%- for key in keys -%}
      {%- do key_names.append(key['sql']) -%}
      {%- for side, sql in zip(sides, vocab._comparable(key, vocab._column(other, key['name']), engine)) -%}
        {%- do side.append([sql, key_names[-1]]) -%}
      {%- endfor -%}
    {%- endfor -%}

    {%- set sums, both = [['count(*)', 'count(*)']], 'vocab_own_0 is not null and vocab_other_0 is not null and ' -%}
    {%- set rules = [[keys | map(attribute='name') | join(', ') or '*', 'missing_group',
      'a group is on one side alone', 'vocab_own_0 is null or vocab_other_0 is null']] -%}
    {%- if row_counts -%}
      {%- do rules.append(['*', 'row_count', 'a group has another number of rows', 'vocab_own_0 <> vocab_other_0']) -%}
    {%- endif -%}
    {%- set chosen = none if columns is none else vocab._select(columns, model) -%}
    {%- for own, theirs in vocab._summable_pairs(table, other, keys, chosen) -%}
      {%- if own and theirs -%}
        {%- set one, two = 'coalesce(vocab_own_' ~ sums | length ~ ', 0)', 'coalesce(vocab_other_' ~ sums | length ~ ', 0)' -%}
        {#- Floats add up differently in another order. -#}
        {%- set slack = [tolerance | float, 0.000000001 if 'float' in own['families'] + theirs['families'] else 0] | max -%}
        {%- set differs = vocab._sums_differ(one, two, slack, engine) -%}
        {%- do sums.append([vocab._sum(own, engine), vocab._sum(theirs, engine)]) -%}
        {%- do rules.append([own['name'], 'sum', 'a group has another sum in ' ~ theirs['name'], both ~ '(' ~ differs ~ ')']) -%}
      {%- else -%}
        {%- do checks.append({'column': (own or theirs)['name'], 'rule': 'unchecked', 'severity': 'warn',
          'message': 'is summable but on one side alone. List the `columns` to compare'}) -%}
      {%- endif -%}
    {%- endfor -%}

    {%- if not (keys or rules[1:]) -%}
      {%- do vocab._fail('same_totals has no groups, row counts or shared sums, so it would check nothing. Give `by` or `columns`.') -%}
    {%- endif -%}
    {%- set source = vocab._side_by_side([model, to], sides, key_names, sums) -%}
    {%- for column, rule, message, breaks in rules -%}
      {%- do checks.append(vocab._check(column, rule, message, breaks, source)) -%}
    {%- endfor -%}
    {{- vocab._findings(table, checks) -}}
  {%- endif -%}
{% endtest %}

{# Some engines add reals with seven digits. #}
{% macro _sum(column, engine) %}
  {% set templates = {'boolean': 'case when {column} then 1 else 0 end',
    'float': 'cast({column} as ' ~ engine['types']['float'] ~ ')'} %}
  {{ return('sum(' ~ templates.get(vocab._family(column), '{column}') | replace('{column}', column['sql']) ~ ')') }}
{% endmacro %}

{# A condition that is true where two sums differ by more than a share of the first. #}
{% macro _sums_differ(one, two, share, engine) %}
  {% if not share %}{{ return(one ~ ' <> ' ~ two) }}{% endif %}
  {% set gap = one ~ ' - ' ~ two %}
  {% set is_nan = engine['is_nan'] | replace('{column}', 'cast(' ~ gap ~ ' as ' ~ engine['types']['float'] ~ ')') %}
  {{ return('abs(' ~ gap ~ ') > ' ~ share ~ ' * greatest(abs(' ~ one ~ '), 1) or ' ~ is_nan) }}
{% endmacro %}

{# One row per group. A union, unlike a full join, matches null keys on every engine. #}
{% macro _side_by_side(relations, sides, key_names, sums) -%}
(select {{ key_names | join(', ') ~ ', ' if key_names }}
  {%- for _ in sums %}{{ ', ' if not loop.first -}}
    max(case when vocab_side = 0 then vocab_{{ loop.index0 }} end) as vocab_own_{{ loop.index0 }}, {{ '' -}}
    max(case when vocab_side = 1 then vocab_{{ loop.index0 }} end) as vocab_other_{{ loop.index0 }}
  {%- endfor %} from (
  {%- for side in sides %}{% set index = loop.index0 %}{{ ' union all ' if index -}}
    select {% for sql, name in side %}{{ sql }} as {{ name }}, {% endfor %}{{ index }} as vocab_side
    {%- for pair in sums %}, {{ pair[index] }} as vocab_{{ loop.index0 }}{% endfor %} from {{ relations[index] }}
    {{- ' group by ' ~ side | map('first') | join(', ') if side }}
  {%- endfor -%}
  ) as vocab_sides{{ ' group by ' ~ key_names | join(', ') if key_names }}) as vocab_groups
{%- endmacro %}

{# [own column, other column] for each total, either of which may be none. A flag and the count that is its sum are one total. #}
{% macro _summable_pairs(table, other, keys, chosen) %}
  {% set vocabulary, totals, key_names = vocab._vocabulary(), [{}, {}], keys | map(attribute='name') | map('lower') | list %}
  {% for name in chosen or [] if name | lower in key_names %}
    {% do vocab._fail('same_totals has ' ~ name ~ ' in both `by` and `columns`. Leave it out of one.') %}
  {% endfor %}
  {% for side, found in zip([table, other], totals) %}
    {% set readings = vocab._read_names(side['columns'] | map(attribute='name') | list, vocabulary) %}
    {% for column in side['columns'] if column['name'] | lower not in key_names %}
      {% set names = [] %}
      {% for term in readings[column['name']]['terms'] %}
        {% for function, result in vocabulary['verbs'].get(term, {}).get('aggregates', []) if function == 'sum' %}
          {% do names.append(vocab._result_name(column['name'], term, result, vocabulary)[0] | lower) %}
        {% endfor %}
      {% endfor %}
      {% if names or chosen is not none %}
        {% do found.update({column['name'] | lower: [column, (names + [column['name'] | lower])[0]]}) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% set pairs, matched, by_total = [], [], {} %}
  {% for column, total in totals[1].values() %}{% do by_total.update({total: [column]}) %}{% endfor %}
  {% for name, entry in totals[0].items() if chosen is none or entry[0]['name'] in chosen %}
    {% set theirs = (totals[1].get(name) or by_total.get(entry[1]) or [none])[0] %}
    {% if chosen is not none and not theirs %}
      {% do vocab._fail(other['source'] ~ ' has no column to compare with ' ~ entry[0]['name'] ~ '.') %}
    {% endif %}
    {% do pairs.append([entry[0], theirs]) %}{% do matched.append(theirs) %}
  {% endfor %}
  {% for column, _ in totals[1].values() if chosen is none and column not in matched %}
    {% do pairs.append([none, column]) %}
  {% endfor %}
  {{ return(pairs) }}
{% endmacro %}
