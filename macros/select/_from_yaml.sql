{# A selection as YAML gives it: a name, a list of names, or a map of selectors that narrow it in turn. #}
{% macro _select(selection, relation) %}
  {% if selection is not mapping %}{{ return(vocab.all_of(selection or [], relation)) }}{% endif %}
  {% set selectors = {
    'starts_with': vocab.starts_with, 'ends_with': vocab.ends_with, 'contains': vocab.contains,
    'not_contains': vocab.not_contains, 'matches': vocab.matches, 'all_of': vocab.all_of, 'any_of': vocab.any_of,
    'one_of': vocab.one_of, 'not_one_of': vocab.not_one_of, 'with_term': vocab.with_term, 'where': vocab.where} %}
  {% set chosen = namespace(names=vocab.everything(relation)) %}
  {% for selector, argument in selection.items() %}
    {% if selector not in selectors %}
      {% do exceptions.raise_compiler_error(
        'vocab: there is no selector "' ~ selector ~ '". Choose from: ' ~ selectors | join(', ')) %}
    {% endif %}
    {% set select = selectors[selector] %}
    {% set chosen.names = vocab.intersect(chosen.names, select(argument, relation if selector == 'where' else chosen.names)) %}
  {% endfor %}
  {% if not chosen.names %}
    {% do vocab._fail('the selection ' ~ tojson(selection) ~ ' has no columns, so it would check nothing.') %}
  {% endif %}
  {{ return(chosen.names) }}
{% endmacro %}
