# Name the charts with `args`; the default is the top of the repository. Any file can change what a chart renders,
# and so can deleting one, so the hooks always run. With --pre-commit, a command gives itself --changed with the
# revision that suits the stage. A hook that writes does not run at a push, when it is too late for the commit.
- id: chartest
  name: chartest run
  description: Fails if a case is broken or differs from its golden.
  entry: chartest run --pre-commit
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: chartest-update
  name: chartest run --update
  description: Records the goldens again, for you to review and stage.
  entry: chartest run --update --pre-commit
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: schemagen-check
  name: schemagen generate --check
  description: Fails if values.schema.json is not what the Go structs give.
  entry: schemagen generate --check --pre-commit
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: schemagen-generate
  name: schemagen generate
  description: Writes values.schema.json again, for you to review and stage.
  entry: schemagen generate --pre-commit
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
