select {{ vocab.normalize_code('nm_city') }} as code from {{ ref('cities_twice') }}
