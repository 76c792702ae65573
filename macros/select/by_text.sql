{% macro starts_with(match, cols, ignore_case=true) %}
  {{ return(vocab._by_text(match, cols, ignore_case, false, true)) }}
{% endmacro %}

{% macro ends_with(match, cols, ignore_case=true) %}
  {{ return(vocab._by_text(match, cols, ignore_case, true, false)) }}
{% endmacro %}

{% macro contains(match, cols, ignore_case=true) %}
  {{ return(vocab._by_text(match, cols, ignore_case, true, true)) }}
{% endmacro %}

{% macro not_contains(match, cols, ignore_case=true) %}
  {% set names = vocab.everything(cols) %}
  {{ return(vocab.difference(names, vocab._by_text(match, names, ignore_case, true, true))) }}
{% endmacro %}

{% macro matches(match, cols, ignore_case=true) %}
  {% set names, found = vocab.everything(cols), [] %}
  {% for regex in vocab._texts(match) %}
    {% if '[:' in regex and ':]' in regex %}
      {% do exceptions.raise_compiler_error(
        'vocab: matches() takes no POSIX class, as in ' ~ regex ~ '. Write a range such as [0-9].') %}
    {% endif %}
    {% set pattern = modules.re.compile(('(?i)' if ignore_case else '') ~ regex) %}
    {% for name in names if pattern.search(name) %}{% do found.append(name) %}{% endfor %}
  {% endfor %}
  {{ return(found if match is string else found | unique(case_sensitive=true) | list) }}
{% endmacro %}

{# One search over all the names joined, which is many times faster than a Jinja loop. #}
{% macro _by_text(match, cols, ignore_case, text_before, text_after) %}
  {% set joined, rest, found = '\u0001' ~ vocab.everything(cols) | join('\u0001') ~ '\u0001', '[^\u0001]*', [] %}
  {% for text in vocab._texts(match) %}
    {% set name = (rest if text_before else '') ~ modules.re.escape(text) ~ (rest if text_after else '') %}
    {% do found.extend(modules.re.findall(('(?i)' if ignore_case else '') ~ '\u0001(' ~ name ~ ')(?=\u0001)', joined)) %}
  {% endfor %}
  {{ return(found if match is string else found | unique(case_sensitive=true) | list) }}
{% endmacro %}

{% macro _texts(match) %}
  {% set texts = ([match] if match is string or match is number else match) | map('string') | list %}
  {% if '' in texts %}{% do vocab._fail('a selector cannot match empty text. For all columns, use everything().') %}{% endif %}
  {{ return(texts) }}
{% endmacro %}
