name: chartest
description: Check Helm charts against their goldens and schemas, or commit new ones.
branding: {icon: check-circle, color: blue}

inputs:
  mode:
    description: check, update (commit new goldens, schemas and README tables), or install (only put the commands on PATH).
    default: check
  charts:
    description: Charts, or folders of charts, one on each line.
    default: .
  changed:
    description: auto (on a pull request, only the charts that it changes), none (all charts), or a git revision.
    default: auto
  dependency-update:
    description: Whether dependencies that charts/ lacks are fetched, true or false.
    default: "true"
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
    description: true if the commit of update mode arrived on the branch or, without push, was made. Else false.
    value: ${{ steps.chartest.outputs.committed }}
  patch:
    description: The file that holds the update as a patch, if update mode could not push it.
    value: ${{ steps.chartest.outputs.patch }}

runs:
  using: composite
  steps:
    - id: release
      name: Get the released chartest and schemagen
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/integrations/action/install.sh" release
    - if: steps.release.outputs.cache-key != ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/chartest/cache
        key: chartest-${{ steps.release.outputs.cache-key }}
    - if: steps.release.outputs.cache-key != ''
      name: Build chartest and schemagen
      shell: bash
      env:
        GOCACHE: ${{ runner.temp }}/chartest/cache/build
        GOMODCACHE: ${{ runner.temp }}/chartest/cache/modules
      run: bash "$GITHUB_ACTION_PATH/integrations/action/install.sh" build
    # Inputs go through the environment: inside a script, the shell would run what they hold.
    - id: chartest
      shell: bash
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_CHARTS: ${{ inputs.charts }}
        INPUT_CHANGED: ${{ inputs.changed }}
        INPUT_DEPENDENCY_UPDATE: ${{ inputs.dependency-update }}
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SCHEMA: ${{ inputs.schema }}
        INPUT_SCHEMAGEN_ARGS: ${{ inputs.schemagen-args }}
        INPUT_COMMIT_MESSAGE: ${{ inputs.commit-message }}
        INPUT_PUSH: ${{ inputs.push }}
      run: bash "$GITHUB_ACTION_PATH/integrations/action.sh"
    - if: failure() && steps.chartest.outputs.patch != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.chartest.outputs.artifact }}
        path: ${{ steps.chartest.outputs.patch }}
        overwrite: true
