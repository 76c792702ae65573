{# The [name, type] of each column of a relation; none if it does not exist. #}
{% macro column_types(relation) %}
  {{ return(adapter.dispatch('column_types', 'vocab')(relation)) }}
{% endmacro %}

{% macro default__column_types(relation) %}
  {% set columns = adapter.get_columns_in_relation(relation) %}
  {{ return(zip(columns | map(attribute='name'), columns | map(attribute='dtype')) | map('list') | list) }}
{% endmacro %}

{# Many times quicker than the adapter's way, but an error for a table that is not there. #}
{% macro duckdb__column_types(relation) %}
  {% set must_exist = model.resource_type == 'test' and vocab._running() %}
  {% if not must_exist and not load_relation(relation) %}{{ return(vocab.default__column_types(relation)) }}{% endif %}
  {% set query = 'select to_json(list([column_name, column_type])) from (describe ' ~ relation.render() ~ ')' %}
  {{ return(fromjson(adapter.execute(query, fetch=true)[1].rows[0][0])) }}
{% endmacro %}

{# dtype lacks the scale of a NUMBER. A name that really is lower case is noted, so that _fill does not fold it. #}
{% macro snowflake__column_types(relation) %}
  {% set found = [] %}
  {% for column in adapter.get_columns_in_relation(relation) %}
    {% if column.name == column.name | lower %}{% do vocab._remember('column:' ~ column.name) %}{% endif %}
    {% set scaled = column.dtype | lower == 'number' and column.numeric_scale is not none %}
    {% do found.append([column.name, column.dtype
      ~ ('(' ~ column.numeric_precision ~ ',' ~ column.numeric_scale ~ ')' if scaled else '')]) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# dtype lacks the fields of a struct, and whether the column repeats. #}
{% macro bigquery__column_types(relation) %}
  {% set columns = adapter.get_columns_in_relation(relation) %}
  {{ return(zip(columns | map(attribute='name'), columns | map(attribute='data_type')) | map('list') | list) }}
{% endmacro %}

{# The information schema leaves out materialized views, and hides what arrays, enums and domains are. #}
{% macro postgres__column_types(relation) %}
  {% set query %}
    select a.attname, case
      when t.typtype = 'e' then 'enum'
      when t.typtype = 'd' then format_type(t.typbasetype, t.typtypmod)
      else format_type(a.atttypid, a.atttypmod) end
    from pg_attribute a join pg_type t on t.oid = a.atttypid
    where a.attrelid = to_regclass({{ vocab._literal(relation.include(database=false).render(), {}) }})
      and a.attnum > 0 and not a.attisdropped
    order by a.attnum
  {% endset %}
  {{ return(run_query(query).rows | map('list') | list) }}
{% endmacro %}

{# Redshift would inherit the Postgres query, which does not see late-binding views or external tables. #}
{% macro redshift__column_types(relation) %}
  {{ return(vocab.default__column_types(relation)) }}
{% endmacro %}
