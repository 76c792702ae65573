# For a dbt project in a subfolder, add `args: [--project-dir, FOLDER]`.
- id: vocab-lint
  name: vocab lint
  description: Check column names and types against vocab.yml.
  entry: vocab lint
  language: python
  files: \.(sql|py|csv|ya?ml|baseline\.json)$
  pass_filenames: false
  # pre-commit hides the output of a hook that passes, and with it what could not be checked.
  verbose: true

- id: vocab-generate-check
  name: vocab generate --check
  description: Fail if the generated dbt files are out of date.
  entry: vocab generate --check
  language: python
  # A commit that only removes a model gives pre-commit no file to match.
  always_run: true
  pass_filenames: false
