{# term_tests.sql is written by `vocab generate`. Do not edit it. #}
{% test vocab_id(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="id") }}{% endtest %}

{% test vocab_ind(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="ind") }}{% endtest %}

{% test vocab_bin(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="bin") }}{% endtest %}

{% test vocab_n(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="n") }}{% endtest %}

{% test vocab_amt(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="amt") }}{% endtest %}

{% test vocab_val(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="val") }}{% endtest %}

{% test vocab_prop(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="prop") }}{% endtest %}

{% test vocab_pct(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="pct") }}{% endtest %}

{% test vocab_dt(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="dt") }}{% endtest %}

{% test vocab_tm(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="tm") }}{% endtest %}

{% test vocab_cat(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="cat") }}{% endtest %}

{% test vocab_cd(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="cd") }}{% endtest %}

{% test vocab_nm(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="nm") }}{% endtest %}

{% test vocab_cancelled(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="cancelled") }}{% endtest %}

{% test vocab_distance(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="distance") }}{% endtest %}

{% test vocab_lat(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="lat") }}{% endtest %}

{% test vocab_lon(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="lon") }}{% endtest %}

{% test vocab_departed_hhmm(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="departed_hhmm") }}{% endtest %}

{% test vocab_wind_speed(model, column_name) %}{{ vocab.test_selection(model, column_name=column_name, term="wind_speed") }}{% endtest %}
