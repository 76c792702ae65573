{# The one dispatch point for SQL dialects and query plans. Override it to teach vocab another warehouse. #}
{% macro engine() %}
  {{ return(adapter.dispatch('engine', 'vocab')()) }}
{% endmacro %}

{% macro default__engine() %}
  {% set engines = vocab._engines() %}
  {{ return(engines.get(adapter.type(), engines['default'])) }}
{% endmacro %}

{% macro _identifier(name, engine) %}
  {% set text = name | replace('\\', '\\\\') if '\\' in engine['escaped_quote'] else name %}
  {{ return(engine['quote'] ~ text | replace(engine['quote'], engine['escaped_quote']) ~ engine['quote']) }}
{% endmacro %}

{% macro _literal(text, engine) %}
  {% if engine['backslash_escapes'] %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') ~ "'") }}
  {% endif %}
  {{ return("'" ~ text | replace("'", "''") ~ "'") }}
{% endmacro %}

{# Fill an engine's template in one pass, so that no value is taken for a placeholder. #}
{% macro _format(template, values) -%}
  {%- for part in modules.re.split('\\{(\\w+)\\}', template) %}{{ part if loop.index is odd else values[part] }}{% endfor -%}
{%- endmacro %}

{# A select of constant rows, each a list of SQL expressions. #}
{% macro _rows_sql(names, rows, engine) -%}
  {%- if engine['rows'] == 'values' -%}
    select * from (values {% for row in rows %}{{ ',\n' if not loop.first }}({{ row | join(', ') }}){% endfor -%}
    ) as vocab_rows ({{ names | join(', ') }})
  {%- else -%}
    {%- set unnest = engine['rows'] == 'unnest' -%}
    {{ 'select * from unnest([' if unnest }}
    {%- for row in rows -%}
      {{ (',\n' if unnest else '\nunion all ') if not loop.first }}{{ 'struct(' if unnest else 'select ' }}
      {%- for value in row %}{{ value }} as {{ names[loop.index0] }}{{ ', ' if not loop.last }}{% endfor -%}
      {{ ')' if unnest }}
    {%- endfor -%}
    {{ '])' if unnest }}
  {%- endif -%}
{%- endmacro %}
