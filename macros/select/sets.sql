{% macro union(a, b) %}
  {{ return((vocab._names(a) + vocab._names(b)) | unique(case_sensitive=true) | list) }}
{% endmacro %}

{% macro intersect(a, b) %}
  {{ return(vocab._names(a) | select('in', set(vocab._names(b))) | unique(case_sensitive=true) | list) }}
{% endmacro %}

{% macro difference(a, b) %}
  {{ return(vocab._names(a) | reject('in', set(vocab._names(b))) | unique(case_sensitive=true) | list) }}
{% endmacro %}

{% macro relocate(names, cols, before=none, after=none) %}
  {% if before is not none and after is not none %}
    {% do exceptions.raise_compiler_error('vocab: relocate() takes `before` or `after`, not both.') %}
  {% endif %}
  {% set every, places = vocab.everything(cols), [] %}
  {% set moved = vocab.all_of(names, every) %}
  {% for name in vocab.all_of(before or after or [], every) %}{% do places.append(every.index(name)) %}{% endfor %}
  {% if after is not none %}
    {% set cut = places | max + 1 if places else every | length %}
  {% else %}
    {% set cut = places | min if places else 0 %}
  {% endif %}
  {{ return(vocab.difference(every[:cut], moved) + moved + vocab.difference(every[cut:], moved)) }}
{% endmacro %}

{# One name, a list of names or a relation, as a list. #}
{% macro _names(names) %}
  {{ return([names] if names is string else vocab.everything(names)) }}
{% endmacro %}
