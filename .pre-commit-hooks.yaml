# Name the charts with `args`; the default is the top of the repository. Any file can change what a chart renders,
# and so can deleting one, so the hooks always run.
- id: chartest
  name: chartest run
  description: Fails if a case is broken or differs from its golden.
  entry: chartest run
  language: golang
  pass_filenames: false
  always_run: true
- id: chartest-update
  name: chartest run --update
  description: Records the goldens again, for you to review and stage.
  entry: chartest run --update
  language: golang
  pass_filenames: false
  always_run: true
- id: schemagen-check
  name: schemagen generate --check
  description: Fails if values.schema.json is not what the Go structs give.
  entry: schemagen generate --check
  language: golang
  pass_filenames: false
  always_run: true
- id: schemagen-generate
  name: schemagen generate
  description: Writes values.schema.json again, for you to review and stage.
  entry: schemagen generate
  language: golang
  pass_filenames: false
  always_run: true
