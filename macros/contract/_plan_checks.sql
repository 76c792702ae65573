{#
  From [column, its rules, its name's problem] to checks, as vocabulary/contract.py does. A check is
  {column, rule, severity, message} and, unless it is already known to fail, `source` and `breaks` to count by.
#}
{% macro _plan_checks(table, duties, vocabulary) %}
  {% set checks, engine_name, label = [], table['engine']['name'], table['label'] | lower %}
  {% set excuses, baseline = [], vocabulary['baseline'].get(label, {}) %}
  {% for excuse in vocabulary['excuses'] if modules.re.match(excuse[0], label) %}{% do excuses.append(excuse) %}{% endfor %}

  {% for column, promised, problem in duties %}
    {% set name, families = column['name'], column['families'] %}
    {% set excused = [] + baseline[name | lower] if name | lower in baseline else [] %}
    {% for _, regex, ids in excuses if modules.re.match(regex, name | lower) %}{% do excused.extend(ids) %}{% endfor %}
    {% if problem and 'name' not in excused %}
      {% do checks.append({'column': name, 'rule': 'name', 'severity': vocabulary['name_severity'], 'message': vocabulary['name_problems'][problem]}) %}
    {% endif %}

    {% set rules, unfit, skipped, groups = promised | rejectattr('id', 'in', excused) | list if excused else promised, [], [], {} %}
    {% for rule in rules if rule['families'] is not none and not families | select('in', rule['families']) | list %}
      {% do unfit.append(rule) %}
    {% endfor %}
    {% set worst = unfit | sort(attribute='severity') | first if unfit and 'type' not in excused else none %}
    {% if worst %}
      {% do checks.append({'column': name, 'rule': 'type', 'severity': worst['severity'], 'message': 'is ' ~ column['type'] ~ ', but ' ~ worst['type_promise']}) %}
    {% endif %}

    {% for rule in rules if rule['id'] != 'type' %}
      {% set variants = rule['sql'][engine_name] if engine_name in rule['sql'] else rule['sql']['default'] %}
      {% set sql = variants['any'] if 'any' in variants else variants[families[0]] if families and families[0] in variants else none %}
      {% set mistyped = unfit and (rule in unfit or rule['id'] == 'sql') %}
      {% if (sql and not mistyped or rule['lookup']) and not column['in_array'] %}
        {% set only = column['present'] ~ (vocab._settled(rule['settling'], table) if rule['settling'] else '') %}
        {% set breaks = column['sql'].join(sql) ~ only if sql else only %}
        {% set key = rule['id'] ~ rule['severity'] %}
        {% if key in groups and sql %}
          {% set check = groups[key] %}
          {% do check.update({'breaks': check['breaks'] ~ ' or ' ~ breaks, 'message': check['message'] ~ '; ' ~ rule['promise']}) %}
        {% else %}
          {% set check = {'column': name, 'rule': rule['id'], 'severity': rule['severity'], 'message': rule['promise'],
            'source': table['source'], 'breaks': breaks, 'separable': true, 'lookup': rule['lookup'], 'of': column} %}
          {% do groups.update({key: check}) %}{% do checks.append(check) %}
        {% endif %}
      {% elif not (mistyped and worst) %}
        {% set reason = 'the column is ' ~ column['type'] if mistyped else 'the field is inside an array' if column['in_array']
          else 'vocab has no SQL for it on this warehouse' %}
        {% do skipped.append(rule['promise'] ~ ', but ' ~ reason) %}
      {% endif %}
    {% endfor %}
    {% if skipped %}{% do checks.append({'column': name, 'rule': 'unchecked', 'severity': 'warn', 'message': skipped | join('; ')}) %}{% endif %}
  {% endfor %}
  {{ return(checks) }}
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
  {% set times, named = table['columns'] | selectattr('families', 'in', [['date'], ['timestamp']]) | rejectattr('in_array') | list, [] %}
  {% for regex in settling['row_time'] %}
    {% for column in times if modules.re.match(regex, column['name'] | lower) %}{% do named.append(column) %}{% endfor %}
  {% endfor %}
  {% set dated_by = named if settling['row_time'] else times if times | length == 1 else [] %}
  {% set sql = settling['sql'].get(table['engine']['name'], settling['sql']['default']) %}
  {{ return(' and ' ~ dated_by[0]['sql'].join(sql) if dated_by else '') }}
{% endmacro %}
