{# The [name, type] of each column. Where they cannot be known, a run stops and a mere compile goes on. #}
{% macro _columns(relation) %}
  {% if not execute %}{{ return([]) }}{% endif %}
  {# A model's parents do not change while it renders, so each is asked for its columns once. #}
  {% set parents = (model.refs or []) | map(attribute='name') | list + (model.sources or []) | map('last') | list %}
  {% set note = 'columns:' ~ relation if model.resource_type == 'model' and relation.identifier in parents else none %}
  {% set known = note and vocab._recall(note) %}
  {% if known %}{{ return(fromjson(known)) }}{% endif %}

  {% set real = vocab._real_relation(relation) if relation is string or relation.is_cte else relation %}
  {% set columns = vocab.column_types(real) if real else [] %}
  {% if not columns %}
    {% do vocab._no_columns(relation, real) %}
  {% elif note %}
    {% do vocab._remember(note, tojson(columns)) %}
  {% endif %}
  {{ return(columns) }}
{% endmacro %}

{% macro _no_columns(relation, real) %}
  {% set name = (relation if relation is string else relation.identifier) | replace('__dbt__cte__', '') %}
  {% set problem = 'the columns of ' ~ name ~ ' are not known. ' ~ (
    'It has none in the warehouse (' ~ real.render() ~ '): build it first.' if real
    else 'It is ephemeral: make it a view, or give the selector a list of names.') %}
  {% do vocab._remember('guessing') %}
  {% do vocab._fail(problem) %}
  {% do log('vocab: ' ~ problem ~ ' Until then its compiled SQL lacks those columns.', info=true) %}
{% endmacro %}

{# The table behind a filtered test's subquery or a unit test's fixture; none for an ephemeral model. #}
{% macro _real_relation(relation) %}
  {% if model.resource_type == 'unit_test' %}
    {# `graph` is empty here, but the fixtures that ref() resolves keep their real table's address. #}
    {% for node in ref.manifest.nodes.values() if node.resource_type != 'unit_test' %}
      {% if '__dbt__cte__' ~ (node.cte_name or node.alias) == relation | string %}
        {% set at = node.defer_relation
          if node.defer_relation and not adapter.get_relation(node.database, node.schema, node.alias) else node %}
        {{ return(api.Relation.create(at.database, at.schema, at.alias).quote(**adapter.config.quoting)) }}
      {% endif %}
    {% endfor %}
  {% elif relation is string %}
    {% set parents = [] %}
    {% for to in model.refs or [] %}
      {% do parents.append(ref(to.package, to.name, v=to.version or none)
        if to.package else ref(to.name, v=to.version or none)) %}
    {% endfor %}
    {% for to in model.sources or [] %}{% do parents.append(source(to[0], to[1])) %}{% endfor %}
    {% for parent in parents if relation.startswith('(select * from ' ~ parent ~ ' where') %}
      {{ return(none if parent.is_cte else parent) }}
    {% endfor %}
    {% do exceptions.raise_compiler_error('vocab: "' ~ relation ~ '" is text. Pass ref(), source() or a list of names.') %}
  {% endif %}
  {{ return(none) }}
{% endmacro %}
