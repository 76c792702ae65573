{# The name with the result's term in place of the column's or, if it belongs there, at the other end. #}
{% macro _result_name(name, term, result, vocabulary) %}
  {% set word, candidates = result | upper if name == name | upper else result, [] %}
  {% for before, after, rest in vocab._around_term(name, term) %}
    {% do candidates.extend([before ~ word ~ after, rest ~ '_' ~ word, word ~ '_' ~ rest]) %}
  {% endfor %}
  {% set readings = vocab._read_names(candidates + [name], vocabulary) %}
  {% for candidate in candidates if result in readings[candidate]['terms'] %}
    {% set reading = readings[candidate] %}
    {% if (term == result or term not in reading['terms']) and (readings[name]['problem'] or not reading['problem']) %}
      {{ return([candidate, reading]) }}
    {% endif %}
  {% endfor %}
  {% do exceptions.raise_compiler_error('vocab: there is no valid name for "' ~ name ~ '" with "' ~ result
    ~ '" in place of "' ~ term ~ '". Add a shape for it to vocab.yml.') %}
{% endmacro %}

{# For each place where the term stands in the name as whole words: the text before, after, and both joined. #}
{% macro _around_term(name, term) %}
  {% set pieces, places = modules.re.split('(?i)((?<![^\\W_])' ~ term ~ '(?![^\\W_]))', name), [] %}
  {% for at in range(1, pieces | length, 2) %}
    {% set before, after = pieces[:at] | join, pieces[at + 1:] | join %}
    {% do places.append([before, after, before ~ after[1:] if after else before[:-1]]) %}
  {% endfor %}
  {{ return(places) }}
{% endmacro %}
