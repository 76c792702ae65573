{# The template is a pattern for the new name, 'upper', 'lower', or a map of regexes to their replacements. #}
{% macro rename_with(names, template, cols=none) %}
  {% set every = vocab._names(names) if cols is none else vocab.everything(cols) %}
  {% set renamed = set(vocab.all_of(vocab._names(names), every)) %}
  {% set engine, outputs, aliases = vocab.engine(), [], [] %}
  {% for name, column in zip(every, vocab._fill(every, '{var}', '\u0002').split('\u0002')) %}
    {% set new = namespace(name=name) %}
    {% if name not in renamed %}
    {% elif template is mapping %}
      {% for regex, replacement in template.items() %}
        {% set new.name = modules.re.sub('(?i)' ~ regex, replacement, new.name) %}
      {% endfor %}
    {% else %}
      {% set new.name = {'upper': name | upper, 'lower': name | lower}.get(template) or vocab._named(template, name) %}
    {% endif %}
    {% do aliases.append(new.name) %}
    {% do outputs.append(column ~ ' as ' ~ vocab._alias(new.name, engine) if name in renamed else column) %}
  {% endfor %}
  {% do vocab._refuse_duplicates(aliases, 'rename_with') %}
  {{ return(outputs | join(', ')) }}
{% endmacro %}
