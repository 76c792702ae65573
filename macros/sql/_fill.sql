{#
  The template once per name, joined by the separator. A word that holds the placeholder becomes one quoted
  identifier; inside quotes, the name is escaped as those quotes need.
#}
{% macro _fill(names, template, separator) %}
  {% set engine, mark, re = vocab.engine(), '\u0001', modules.re %}
  {% set quote = engine['quote'] %}
  {% set text = re.sub('\\{\\{\\s*var\\s*\\}\\}|\\{var\\}', mark, template ~ ('\n' if '--' in template else '')) %}
  {% set in_string = "(?:[^'\\\\]|\\\\[\\s\\S])*" if engine['backslash_escapes'] else "[^']*" %}
  {% set tokens = re.findall(
    "'" ~ in_string ~ "'|\"[^\"]*\"|`[^`]*`|--.*|/\\*[\\s\\S]*?\\*/|[\\w$\u0001]+|[^\\w$\u0001'\"`/-]+|[\\s\\S]", text) %}
  {% set pieces = [] %}
  {% for token in tokens %}
    {% set kind = 'text' if mark not in token or token[0] in '-/' else 'word' if token[0] not in '\'"`'
      else 'quoted' if token[0] == quote else 'string' %}
    {% do pieces.append([kind, token | replace(mark, 'var') if kind == 'text' else token,
      quote ~ token ~ quote if kind == 'word' else token]) %}
  {% endfor %}

  {% if not engine['folds_upper'] and not re.search('[\'"`\\\\\\n]|\\*/', names | join) %}
    {% set parts = (pieces | map('last') | join).split(mark) %}
    {% set sql %}{% for name in names %}{{ separator }}{{ name.join(parts) }}{% endfor %}{% endset %}
    {{ return(sql[separator | length:]) }}
  {% endif %}

  {% set filled = [] %}
  {% for name in names %}
    {% set sql = [] %}
    {% for kind, token, _ in pieces %}
      {% if kind == 'word' %}
        {% set word = token | replace(mark, name) %}
        {# Where bare names are upper case, so are a new alias and a name that was typed in lower case. #}
        {% set bare = engine['folds_upper'] and re.match('[A-Za-z_][A-Za-z0-9_$]*$', word) %}
        {% set folds = bare and (token != mark or (name == name | lower and not vocab._recall('column:' ~ name))) %}
        {% do sql.append(vocab._identifier(word | upper if folds else word, engine)) %}
      {% elif kind == 'text' %}
        {% do sql.append(token) %}
      {% else %}
        {% set escaped = (vocab._identifier(name, engine) if kind == 'quoted' else vocab._literal(name, engine))[1:-1] %}
        {% do sql.append(token | replace(mark, escaped | replace('"', '\\"')
          if token[0] == '"' and kind == 'string' else escaped)) %}
      {% endif %}
    {% endfor %}
    {% do filled.append(sql | join) %}
  {% endfor %}
  {{ return(filled | join(separator)) }}
{% endmacro %}
