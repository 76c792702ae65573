{% macro everything(cols) %}
  {% if cols is string or cols.database is defined or cols.identifier is defined %}
    {{ return(vocab._columns(cols) | map('first') | list) }}
  {% elif cols is not iterable or cols is undefined %}
    {% do vocab._fail('a selector needs a relation or a list of names as its `cols`.') %}
    {{ return([]) }}
  {% endif %}
  {{ return(cols | list) }}
{% endmacro %}

{% macro get_column_names(cols) %}
  {{ return(vocab.everything(cols)) }}
{% endmacro %}

{% macro last_col(cols, offset=0) %}
  {% set names = vocab.everything(cols) %}
  {% if offset < 0 or offset >= names | length %}
    {% do vocab._fail('last_col() has offset ' ~ offset ~ ', which must be from 0 to below the number of columns, '
      ~ names | length ~ '.') %}
    {{ return([]) }}
  {% endif %}
  {{ return([names[names | length - 1 - offset]]) }}
{% endmacro %}

{% macro col_range(first, last, cols) %}
  {% set names = vocab.everything(cols) %}
  {% set ends = vocab.all_of([first], names) + vocab.all_of([last], names) %}
  {% if ends | length != 2 %}{{ return([]) }}{% endif %}
  {% set start, stop = names.index(ends[0]), names.index(ends[1]) %}
  {{ return(names[start:stop + 1] if start <= stop else names[stop:start + 1] | reverse | list) }}
{% endmacro %}

{% macro num_range(prefix, range, cols, suffix='', width=none) %}
  {% set wanted = [] %}
  {% for number in ([range] if range is number else range) %}
    {% do wanted.append(prefix ~ '0' * [(width or 0) - number | string | length, 0] | max ~ number ~ suffix) %}
  {% endfor %}
  {{ return(vocab.any_of(wanted, cols)) }}
{% endmacro %}
