{#
  From [column, its rules, its name's problem] to checks, as vocabulary/contract.py does. A check is
  {column, rule, severity, message} and, unless it is already known to fail, `source` and `breaks` to count by.
  dbt compiles a macro when it is first called, so what a clean table never needs has macros of its own.
#}
{% macro _plan_checks(table, duties, vocabulary) %}
  {% set checks, decoded, engine_name = [], {}, table['engine']['name'] %}
  {% set excuses = vocab._excuses(table, vocabulary) if vocabulary['excuses'] or vocabulary['baseline'] else {} %}
  {% for column, promised, problem in duties %}
    {% set name, families, excused = column['name'], column['families'], excuses.get(column['name'], []) %}
    {% set rules = promised | rejectattr('id', 'in', excused) | list if excused else promised %}
    {% set unfit, skipped, groups = [], [], {} %}
    {% for rule in rules if rule['families'] is not none and not families | select('in', rule['families']) | list %}
      {% do unfit.append(rule) %}
    {% endfor %}
    {% if problem or unfit %}{% do checks.extend(vocab._judge(column, problem, unfit, excused, vocabulary)) %}{% endif %}

    {% for rule in rules if rule['id'] != 'type' %}
      {% if rule['sql'] not in decoded %}
        {% set by_engine = fromjson(rule['sql']) %}
        {% do decoded.update({rule['sql']: by_engine.get(engine_name, by_engine['default'])}) %}
      {% endif %}
      {% set variants = decoded[rule['sql']] %}
      {% set sql = variants.get('any') or (families and variants.get(families[0])) %}
      {% if not (sql or rule['lookup']) or column['in_array'] or (unfit and (rule in unfit or rule['id'] == 'sql')) %}
        {% do skipped.append(rule) %}
      {% else %}
        {% set breaks = column['sql'].join(sql or []) ~ column['present']
          ~ (vocab._settled(rule['settling'], table) if rule['settling'] else '') %}
        {% set key = rule['id'] ~ rule['severity'] %}
        {% if key in groups and sql %}
          {% do groups[key].update({'breaks': groups[key]['breaks'] ~ ' or ' ~ breaks,
            'message': groups[key]['message'] ~ '; ' ~ rule['promise']}) %}
        {% else %}
          {% do checks.append({'column': name, 'rule': rule['id'], 'severity': rule['severity'], 'message': rule['promise'],
            'source': table['source'], 'breaks': breaks, 'lookup': rule['lookup'], 'of': column, 'separable': true,
            'simple': rule['id'] == 'not_null' or (rule['id'] in ['min', 'max', 'values'] and families in [['integer'], ['date']])}) %}
          {% do groups.update({key: checks[-1]}) %}
        {% endif %}
      {% endif %}
    {% endfor %}
    {% if skipped %}{% do checks.extend(vocab._unchecked(column, skipped, unfit, excused)) %}{% endif %}
  {% endfor %}
  {{ return(checks) }}
{% endmacro %}

{# The ids of the rules that exceptions and the baseline excuse, by column. #}
{% macro _excuses(table, vocabulary) %}
  {% set label, found, own = table['label'] | lower, {}, [] %}
  {% set baseline = vocabulary['baseline'].get(label, {}) %}
  {% for excuse in vocabulary['excuses'] if modules.re.match(excuse[0], label) %}{% do own.append(excuse) %}{% endfor %}
  {% for name in (table['columns'] if own or baseline else []) | map(attribute='name') %}
    {% do found.update({name: [] + baseline.get(name | lower, [])}) %}
    {% for _, regex, ids in own if modules.re.match(regex, name | lower) %}
      {% do found.update({name: found[name] + ids}) %}
    {% endfor %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# A column's `name` and `type` findings. #}
{% macro _judge(column, problem, unfit, excused, vocabulary) %}
  {% set found = [] %}
  {% if problem and 'name' not in excused %}
    {% do found.append({'column': column['name'], 'rule': 'name', 'severity': vocabulary['name_severity'],
      'message': vocabulary['name_problems'][problem]}) %}
  {% endif %}
  {% if unfit and 'type' not in excused %}
    {% set worst = unfit | sort(attribute='severity') | first %}
    {% do found.append({'column': column['name'], 'rule': 'type', 'severity': worst['severity'],
      'message': 'is ' ~ column['type'] ~ ', but ' ~ worst['type_promise']}) %}
  {% endif %}
  {{ return(found) }}
{% endmacro %}

{# A warning for the rules that cannot be checked, unless the column's `type` finding already tells why. #}
{% macro _unchecked(column, rules, unfit, excused) %}
  {% set messages = [] %}
  {% for rule in rules %}
    {% if not (unfit and (rule in unfit or rule['id'] == 'sql')) %}
      {% do messages.append(rule['promise'] ~ ', but '
        ~ ('the field is inside an array' if column['in_array'] else 'vocab has no SQL for it on this warehouse')) %}
    {% elif 'type' in excused %}
      {% do messages.append(rule['promise'] ~ ', but the column is ' ~ column['type']) %}
    {% endif %}
  {% endfor %}
  {{ return([{'column': column['name'], 'rule': 'unchecked', 'severity': 'warn', 'message': messages | join('; ')}]
    if messages else []) }}
{% endmacro %}

{# The contract's checks for every column of the table. #}
{% macro _contract_checks(table, vocabulary) %}
  {% set duties, rules = [], vocabulary['rules'] %}
  {% set readings = vocab._read_names(table['columns'] | map(attribute='last') | list, vocabulary) %}
  {% for column in table['columns'] %}
    {% set reading, promised = readings[column['last']], [] %}
    {% for index in reading['rules'] %}{% do promised.append(rules[index]) %}{% endfor %}
    {% do duties.append([column, promised, reading['problem']]) %}
  {% endfor %}
  {{ return(vocab._plan_checks(table, duties, vocabulary)) }}
{% endmacro %}

{# A condition that leaves out young rows. With no column to date them by, all rows are checked. #}
{% macro _settled(settling, table) %}
  {% set times = table['columns'] | selectattr('families', 'in', [['date'], ['timestamp']]) | rejectattr('in_array') | list %}
  {% set named = [] %}
  {% for regex in settling['row_time'] %}
    {% for column in times if modules.re.match(regex, column['name'] | lower) %}{% do named.append(column) %}{% endfor %}
  {% endfor %}
  {% set dated_by = named if settling['row_time'] else times if times | length == 1 else [] %}
  {% set sql = settling['sql'].get(table['engine']['name'], settling['sql']['default']) %}
  {{ return(' and ' ~ dated_by[0]['sql'].join(sql) if dated_by else '') }}
{% endmacro %}
