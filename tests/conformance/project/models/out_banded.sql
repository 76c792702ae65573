{{ vocab.join_ranges(ref('visits'), 'id_site', ref('bands'), 'lo', 'hi') }}
