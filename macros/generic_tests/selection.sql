{# Holds a selection of columns, whatever their names, to a term's promises, a SQL predicate or not_null. #}
{% test selection(model, columns=none, term=none, sql=none, not_null=false, column_name=none) %}
  {%- do vocab._fail_on_errors() -%}
  {%- if (columns is none) == (column_name is none) or not (term or sql or not_null) -%}
    {%- do exceptions.raise_compiler_error(
      'vocab: the selection test needs `columns` (unless it stands under a column), and `term`, `sql` or `not_null`.') -%}
  {%- elif sql and vocab._named(sql, '') == sql -%}
    {%- do exceptions.raise_compiler_error('vocab: the `sql` of a selection test never names its column. '
      ~ 'Write it as {var}, in single braces, since dbt renders double ones.') -%}
  {%- endif -%}
  {%- if execute -%}
    {%- set vocabulary, table, rules, duties = vocab._vocabulary(), vocab._table(model), [], [] -%}
    {%- for name in vocab._known_terms(term or [], vocabulary) -%}
      {%- for index in vocabulary['terms'][name] %}{% do rules.append(vocabulary['rules'][index]) %}{% endfor -%}
    {%- endfor -%}
    {%- if term and not rules -%}
      {%- do vocab._fail('the term "' ~ term ~ '" promises nothing, so the test would check nothing.') -%}
    {%- endif -%}
    {%- for id, template, promise in [
      ['not_null', not_null and '{var} is null', 'must be never null'],
      ['sql', sql and '({var} is not null and not (' ~ sql ~ '\n))', 'must be such that ' ~ sql]] if template -%}
      {%- set parts = vocab._named(template, '\u0001').split('\u0001') -%}
      {%- do rules.append({'id': id, 'severity': 'error', 'families': none,
        'promise': promise, 'sql': tojson({'default': {'any': parts}})}) -%}
    {%- endfor -%}

    {%- set names = vocab._select(columns, model) if column_name is none else [vocab._column(table, column_name)['name']] -%}
    {%- if not names %}{% do vocab._fail('the selection has no columns, so it would check nothing.') %}{% endif -%}
    {%- for column in vocab._columns_named(table, names) %}{% do duties.append([column, rules, none]) %}{% endfor -%}
    {#- Exceptions excuse what a name promises, not what a test asks for by name. -#}
    {%- set checks = vocab._plan_checks(table, duties, {'baseline': {}, 'excuses': []}) -%}
    {{- vocab._findings(table, vocab._without_lookups(table, checks, false), vocabulary['name'] if term else none) -}}
  {%- endif -%}
{% endtest %}
