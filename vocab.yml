# yaml-language-server: $schema=vocab.schema.json
# The vocabulary of the flights demo, and the one that the dbt package ships for teams with no Python.
version: 1
name: flights
extends: stubs
