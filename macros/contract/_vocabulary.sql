{# The vocabulary in force: the project's own if it generated one, else the one that the package ships. #}
{% macro _vocabulary() %}
  {% set vocabulary = adapter.dispatch('compiled_vocabulary', 'vocab')() %}
  {% if vocabulary['format'] != 1 %}
    {% do exceptions.raise_compiler_error(
      'vocab: the compiled vocabulary has format ' ~ vocabulary['format'] ~ ' and this package reads format 1. '
      ~ 'Install the same version of the package and of dbt-vocab, then run `vocab generate`.') %}
  {% endif %}
  {{ return(vocabulary) }}
{% endmacro %}

{% macro _known_terms(terms, vocabulary) %}
  {% set wanted = vocab._texts(terms) | map('lower') | list %}
  {% for term in wanted if term not in vocabulary['terms'] %}
    {% do exceptions.raise_compiler_error(
      'vocab: the vocabulary "' ~ vocabulary['name'] ~ '" has no term "' ~ term ~ '". Add it to vocab.yml and run `vocab generate`.') %}
  {% endfor %}
  {{ return(wanted) }}
{% endmacro %}

{# For each name: its terms, its rules, and why it breaks the `name` rule if it does. As Vocabulary.read does. #}
{% macro _read_names(names, vocabulary) %}
  {% set readings, search, findall = {}, modules.re.search, modules.re.findall %}
  {% set rules_of, combinations = vocabulary['terms'], vocabulary['combinations'] %}
  {% set longest, kept, elision = vocabulary['long_names'] %}
  {% for name in names %}
    {% set lower, terms, fits, rules = name | lower, [], [], [] %}
    {% for regex, splitters, exact in vocabulary['matchers'] %}
      {% set found = search(regex, lower[:kept] ~ elision ~ lower[-kept:] if lower[longest:] else lower) %}
      {% if found %}
        {% for span, splitter in zip(found.groups(), splitters) if span %}
          {% do terms.extend(findall(splitter, span) if splitter else [span]) %}
        {% endfor %}
        {% if exact %}{% do fits.append(true) %}{% break %}{% endif %}
      {% endif %}
    {% endfor %}
    {% for term in terms %}
      {% do rules.extend(rules_of[term]) %}
    {% endfor %}
    {% for term in terms if term in combinations %}
      {% for groups, made in combinations[term] %}
        {% set unmet = [] %}
        {% for group in groups if not group | select('in', terms) | list %}{% do unmet.append(group) %}{% endfor %}
        {% do rules.extend([] if unmet else made) %}
      {% endfor %}
    {% endfor %}
    {% set mixed = not vocabulary['mixed_case'] and name != lower and name != name | upper %}
    {% do readings.update({name: {'terms': terms, 'rules': rules | unique | list,
      'problem': 'shape' if not fits else 'case' if mixed else none}}) %}
  {% endfor %}
  {{ return(readings) }}
{% endmacro %}
