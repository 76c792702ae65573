{{ vocab.conform(source('raw', 'airlines'), rename={'carrier': 'cd_carrier', 'name': 'nm_carrier'}) }}
