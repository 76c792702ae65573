{# Fails for each governed node that has no contract test, as after adding a model with no `vocab generate`. #}
{% macro guard() %}
  {%- do vocab._fail_on_errors() -%}
  {%- if execute -%}
    {%- set vocabulary, tested, findings, ephemeral = vocab._vocabulary(), vocab._tested('contract'), [], [] -%}
    {%- set in_scope, left_out = modules.re.compile(vocabulary['scope']), modules.re.compile(vocabulary['exclude']) -%}
    {%- for node in graph.nodes.values() | list + graph.sources.values() | list
      if node['resource_type'] in ['model', 'seed', 'snapshot', 'source'] and node['unique_id'] not in tested -%}
      {%- set label, states = vocab._label(node['unique_id']), [] -%}
      {%- for handle in vocab._handles(node, label) -%}
        {%- do states.append('out' if left_out.search(handle) else 'in' if in_scope.search(handle) else none) -%}
      {%- endfor -%}
      {%- if 'in' not in states or 'out' in states -%}
      {%- elif node['config']['materialized'] == 'ephemeral' -%}
        {%- do ephemeral.append(label) -%}
      {%- else -%}
        {%- do findings.append({'column_name': label, 'rule': 'unchecked', 'n_failing': none, 'severity': 'error',
          'message': 'is governed but has no contract test. Run `vocab generate`.', 'failing_rows_sql': none}) -%}
      {%- endif -%}
    {%- endfor -%}
    {%- if vocab._running() -%}
      {%- for finding in findings -%}
        {%- do log('vocab: ' ~ finding['column_name'] ~ ' ' ~ finding['message'], info=true) -%}
      {%- endfor -%}
      {%- if ephemeral -%}
        {%- do log('vocab: not checked, being ephemeral: ' ~ ephemeral | sort | join(', '), info=true) -%}
      {%- endif -%}
    {%- endif -%}
    {{- vocab._findings_sql(findings, vocab.engine()) -}}
  {%- endif -%}
{% endmacro %}

{# The ids of the nodes that have a test of the kind, generated or declared in YAML. #}
{% macro _tested(kind) %}
  {% set ids = [] %}
  {% for test in graph.nodes.values() if test['resource_type'] == 'test' %}
    {% set declared = test.get('test_metadata') %}
    {% set generated = not declared and test['name'].startswith('vocab_' ~ kind ~ '_') %}
    {% if generated or (declared and declared.get('namespace') == 'vocab' and declared['name'] == kind) %}
      {% do ids.append(vocab._subject_id(test)) %}
    {% endif %}
  {% endfor %}
  {{ return(set(ids)) }}
{% endmacro %}

{# What selectors match. As project.manifest.Node.handles does. #}
{% macro _handles(node, label) %}
  {% set handles, in_root = [], node['package_name'] == project_name %}
  {% for tag in node['tags'] %}{% do handles.append('tag:' ~ tag) %}{% endfor %}
  {% if node['resource_type'] == 'source' %}
    {% do handles.append(label) %}
  {% else %}
    {% do handles.extend(['name:' ~ label, 'package:' ~ node['package_name']]) %}
    {% do handles.extend(['path:' ~ node['original_file_path'] | replace('\\', '/')] if in_root else []) %}
    {% do handles.extend(['root:model'] if in_root and node['resource_type'] == 'model' else []) %}
  {% endif %}
  {{ return(handles | map('lower') | list) }}
{% endmacro %}
