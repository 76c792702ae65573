{# The findings as one query with no fast path: what `dbt compile` writes and `dbt show` runs. #}
{% macro _plain_query(known, counted, engine) -%}
  {%- set names = ['place', 'column_name', 'rule', 'severity', 'message'] -%}
  {%- for batch in [known] + vocab._batches(counted, engine) -%}
    {%- set rows, counts = [], not loop.first -%}
    {%- for check in batch or [{'column': '', 'rule': '', 'severity': '', 'message': ''}] -%}
      {%- set row = [loop.index] -%}
      {%- for key in ['column', 'rule', 'severity', 'message'] %}{% do row.append(vocab._literal(check[key], engine)) %}{% endfor -%}
      {%- do rows.append(row) -%}
    {%- endfor %}
{{ 'union all' if counts }}
select * from (
  select column_name, rule,
  {%- if counts %} case place {% for check in batch %}when {{ loop.index }} then n_{{ loop.index }} {% endfor %}end
  {%- else %} cast(null as bigint){% endif %} as n_failing, severity, message
  from ({{ vocab._rows_sql(names, rows, engine) }}) as vocab_checks
  {%- if counts %}
  cross join ({{ vocab._counts_sql(batch) }}) as vocab_counts
  {%- endif %}
) as vocab_findings where {{ 'n_failing > 0' if counts else "rule <> ''" }}
  {%- endfor -%}
{%- endmacro %}
