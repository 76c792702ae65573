select {{ vocab.across(vocab.where('number', ref('bands')), '{{var}} + 1 as {{var}}_next') }} from {{ ref('bands') }}
