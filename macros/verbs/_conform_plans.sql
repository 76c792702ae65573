{# For each column: its new name, its new value, and a condition for the rows that cannot be given one. #}
{% macro _conform_plans(table, rename) %}
  {% set vocabulary, engine, new_names, names, plans = vocab._vocabulary(), table['engine'], {}, [], [] %}
  {% set all_casts, columns = vocab._casts(), table['columns'] | rejectattr('present') | list %}
  {% for raw, new in rename.items() %}{% do new_names.update({vocab._column(table, raw | string)['name']: new}) %}{% endfor %}
  {% for column in columns %}{% do names.append(new_names.get(column['name'], column['name'])) %}{% endfor %}
  {% do vocab._refuse_duplicates(names, 'conform') %}
  {% set readings, casts = vocab._read_names(names, vocabulary), all_casts.get(engine['name'], all_casts['default']) %}

  {% for column, name in zip(columns, names) %}
    {% set wishes = {} %}
    {% for term in readings[name]['terms'] %}{% do wishes.update(vocabulary['verbs'].get(term, {})) %}{% endfor %}
    {% set plan = vocab._cast(column, vocab._promised_families(readings[name], vocabulary), wishes.get('round'), casts) %}
    {% set fill = wishes['fill'].get(plan['family']) if 'fill' in wishes else none %}
    {% if 'fill' in wishes and not fill %}
      {% do plan.update({'impossible': 'is ' ~ column['type'] ~ ', which cannot hold its fill_null'}) %}
    {% endif %}
    {% do plan.update({
      'column': column, 'alias': vocab._alias(name, engine) if column['name'] in new_names else column['sql'],
      'fill': fill and (vocab._literal(fill[0], engine) if plan['family'] == 'string' else fill[0])}) %}
    {% do plans.append(plan) %}
  {% endfor %}
  {{ return(plans) }}
{% endmacro %}

{# The families that a name's promises allow, the preferred one first; none if they allow any. #}
{% macro _promised_families(reading, vocabulary) %}
  {% set allowed, rules = namespace(families=none), [] %}
  {% for index in reading['rules'] %}{% do rules.append(vocabulary['rules'][index]) %}{% endfor %}
  {% for rule in rules | selectattr('id', 'eq', 'type') | list + rules if rule['families'] is not none %}
    {% set so_far = rule['families'] if allowed.families is none else allowed.families %}
    {% set allowed.families = so_far | select('in', rule['families']) | list %}
  {% endfor %}
  {{ return(allowed.families) }}
{% endmacro %}

{# The family whose SQL suits a column. Some engines give `null as x` a type of its own. #}
{% macro _family(column) %}
  {% if column['type'] | lower in ['"null"', 'void', 'unknown'] %}{{ return('null') }}{% endif %}
  {{ return(column['families'] | reject('eq', 'label') | first if column['families'] else column['type']) }}
{% endmacro %}

{% macro _cast(column, allowed, places, casts) %}
  {% set source = vocab._family(column) %}
  {% set kept = allowed is none or column['families'] | select('in', allowed) | list %}
  {% set target = source if kept else 'float' if 'float' in allowed and source != 'boolean'
    else allowed[0] if allowed else 'any one type' %}
  {% set path = [source, target] %}
  {% if places is not none and source in ['string', 'decimal', 'float'] and target in ['integer', 'decimal', 'float'] %}
    {% set path = [source, 'float' if source == 'string' else source, 'rounded', target] %}
  {% endif %}

  {% set at, tests = namespace(value=column['sql'], family=source), [] %}
  {% for family in path %}
    {% if family != at.family %}
      {% set cast = casts.get(at.family ~ '>' ~ family) %}
      {% if not cast %}
        {{ return({'family': target, 'value': column['sql'],
          'impossible': 'is ' ~ column['type'] ~ ', which cannot become ' ~ target}) }}
      {% endif %}
      {% if cast[1] and not (places is not none and at.family == 'timestamp') %}
        {% do tests.append('not (' ~ at.value.join(cast[1]) ~ ')') %}
      {% endif %}
      {% set at.value = 'round(' ~ at.value.join(cast[0]) ~ ', ' ~ places ~ ')'
        if family == 'rounded' else at.value.join(cast[0]) %}
      {% set at.family = 'decimal' if family == 'rounded' else family %}
    {% endif %}
  {% endfor %}
  {# Only `case` promises to try its conditions in order, and a later one would crash on what an earlier one catches. #}
  {% set breaks = 'case when ' ~ tests | join(' then true when ') ~ ' then true else false end' if tests[1:] else tests | join %}
  {% set quick = casts[source ~ '>' ~ target][2] if tests and not path[2:] else none %}
  {{ return({'family': target, 'value': at.value, 'breaks': breaks, 'quick': quick and column['sql'].join(quick),
    'message': 'holds values that cannot become ' ~ target ~ ' unchanged'}) }}
{% endmacro %}
