{# A name that SQL gives to a new column: reachable without quotes wherever that is legal. #}
{% macro _alias(name, engine) %}
  {% set folds = engine['folds_upper'] and modules.re.match('[A-Za-z_][A-Za-z0-9_$]*$', name) %}
  {{ return(vocab._identifier(name | upper if folds else name, engine)) }}
{% endmacro %}

{% macro _refuse_duplicates(names, caller_name) %}
  {% set lower = names | map('lower') | list %}
  {% if set(lower) | length < lower | length %}
    {% set twice = [] %}
    {% for name in lower if lower.count(name) > 1 %}{% do twice.append(name) %}{% endfor %}
    {% do vocab._fail(caller_name ~ '() would give two columns the name "' ~ twice[0] ~ '". Rename one, or leave it out.') %}
  {% endif %}
{% endmacro %}

{# A pattern for a name, filled in as plain text. The Rust engine's join filter skips a leading empty part. #}
{% macro _named(pattern, name) %}
  {{ return(name.join(modules.re.split('\\{\\{\\s*var\\s*\\}\\}|\\{var\\}|\\{\\.col\\}', pattern))) }}
{% endmacro %}
