{% macro all_of(names, cols) %}
  {{ return(vocab._by_name(names, cols, true)) }}
{% endmacro %}

{% macro any_of(names, cols) %}
  {{ return(vocab._by_name(names, cols, false)) }}
{% endmacro %}

{% macro one_of(names, cols) %}
  {{ return(vocab._by_name(names, cols, false)) }}
{% endmacro %}

{% macro not_one_of(names, cols) %}
  {% set every = vocab.everything(cols) %}
  {{ return(vocab.difference(every, vocab._by_name(names, every, false))) }}
{% endmacro %}

{# An exact spelling wins; else every column that differs in letter case alone. #}
{% macro _by_name(names, cols, required) %}
  {% set every, found = vocab.everything(cols), [] %}
  {% set wanted = ([names] if names is string or names is number else names) | map('string') | list %}
  {% set exact = set(every) %}
  {% if not wanted | reject('in', exact) | list %}{{ return(wanted | unique(case_sensitive=true) | list) }}{% endif %}
  {% set by_lower = {} %}
  {% for name in every %}{% do by_lower.update({name | lower: by_lower.get(name | lower, []) + [name]}) %}{% endfor %}
  {% for name in wanted %}
    {% set spellings = [name] if name in exact else by_lower.get(name | lower, []) %}
    {% if required and not spellings %}
      {% do vocab._fail('there is no column "' ~ name ~ '". The columns are: '
        ~ every[:40] | join(', ') ~ (', ...' if every[40:] else '.')) %}
    {% endif %}
    {% do found.extend(spellings) %}
  {% endfor %}
  {{ return(found | unique(case_sensitive=true) | list) }}
{% endmacro %}
