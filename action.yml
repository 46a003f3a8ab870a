name: chartest
description: Check Helm charts against their goldens and schemas, or commit new ones.
branding: {icon: check-circle, color: blue}

inputs:
  mode:
    description: check, update (commit new goldens and schemas), or install (only put the commands on PATH).
    default: check
  charts:
    description: Charts, or folders of charts, one on each line.
    default: .
  tests:
    description: The folder that stands in for a chart's tests/.
    default: ""
  shard:
    description: I/N, to run one part of the cases. For check mode.
    default: ""
  args:
    description: More arguments for chartest run, one on each line.
    default: ""
  schema:
    description: auto (the charts that have values.go or Go files in values/), all, or none.
    default: auto
  schemagen-args:
    description: More arguments for schemagen generate, one on each line.
    default: ""
  commit-message:
    description: The message of update mode's commit.
    default: Update goldens and schemas
  push:
    description: Whether update mode pushes its commit, true or false.
    default: "true"

outputs:
  committed:
    description: true if update mode made a commit, else false.
    value: ${{ steps.chartest.outputs.committed }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - id: version
      shell: bash
      run: echo "sum=$(git hash-object "$GITHUB_ACTION_PATH/go.sum")-$(go env GOVERSION)" >> "$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/chartest/cache
        key: chartest-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.sum }}
    - name: Build chartest and schemagen
      shell: bash
      env:
        GOCACHE: ${{ runner.temp }}/chartest/cache/build
        GOMODCACHE: ${{ runner.temp }}/chartest/cache/modules
      run: |
        go build -C "$GITHUB_ACTION_PATH" -modcacherw -o "$RUNNER_TEMP/chartest/bin/" ./cmd/chartest ./cmd/schemagen
        echo "$RUNNER_TEMP/chartest/bin" >> "$GITHUB_PATH"
    # Inputs go through the environment: inside a script, the shell would run what they hold.
    - id: chartest
      shell: bash
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_CHARTS: ${{ inputs.charts }}
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SCHEMA: ${{ inputs.schema }}
        INPUT_SCHEMAGEN_ARGS: ${{ inputs.schemagen-args }}
        INPUT_COMMIT_MESSAGE: ${{ inputs.commit-message }}
        INPUT_PUSH: ${{ inputs.push }}
      run: bash "$GITHUB_ACTION_PATH/integrations/action.sh"
