{{ vocab.join_mapping(ref('visits'), 'nm_city', ref('cities')) }}
