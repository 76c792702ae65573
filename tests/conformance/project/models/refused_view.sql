{{ config(materialized='view') }}{{ vocab.conform(ref('raw_bad'), rename={'day': 'dt_a'}) }}
