{# vocab_guard.sql is written by `vocab generate`. Do not edit it. #}
{{ vocab.guard() }}
