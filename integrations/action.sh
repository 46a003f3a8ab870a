#!/usr/bin/env bash
# The work of action.yml, which passes its inputs as INPUT_ variables.
# macOS has Bash 3.2, which lacks mapfile and takes an empty array for an unset variable, so there is no `set -u`.
set -eo pipefail

refuse() {
  echo "::error title=chartest::$1"
  exit 2
}

# read_lines TEXT sets `lines` to those of TEXT that are not blank.
read_lines() {
  lines=()
  local line
  while read -r line; do
    line=${line%$'\r'}
    if [[ -n $line ]]; then lines+=("$line"); fi
  done <<<"$1"
}

# find_charts FOLDER... adds to `charts` each folder that is a chart, and the charts under any other.
find_charts() {
  local path
  for path in "$@"; do
    if [[ -f $path/Chart.yaml ]]; then
      charts+=("$path")
    elif [[ -d $path && ! -L $path && $path != */node_modules ]]; then
      find_charts "$path"/*
    fi
  done
}

has_go_values() {
  local file
  for file in "$1/values.go" "$1"/values/*.go; do
    if [[ -f $file ]]; then return 0; fi
  done
  return 1
}

# generate_schemas [FLAG...] runs schemagen on the charts that the schema input picks.
generate_schemas() {
  local chart picked=()
  for chart in "${charts[@]}"; do
    if [[ $INPUT_SCHEMA == all ]] || { [[ $INPUT_SCHEMA == auto ]] && has_go_values "$chart"; }; then picked+=("$chart"); fi
  done
  if ((${#picked[@]})); then
    schemagen generate --format github "$@" "${schemagen_args[@]}" -- "${picked[@]}"
  fi
}

check() {
  local schema_status=0 run_status=0
  generate_schemas --check || schema_status=$?
  chartest run --format github "${run_args[@]}" -- "${given[@]}" || run_status=$?
  # GitHub shows only ten annotations of a step, so the job's summary gets the whole report.
  if ((run_status == 1)); then
    chartest run "${run_args[@]}" --format markdown -- "${given[@]}" >>"$GITHUB_STEP_SUMMARY" || true
  fi
  return $((schema_status > run_status ? schema_status : run_status))
}

update() {
  [[ -z $INPUT_SHARD ]] || refuse "Update mode takes no shard: one commit must hold all the goldens."
  if [[ $INPUT_PUSH == true ]] && ! git symbolic-ref --quiet HEAD >/dev/null; then
    refuse "No branch is checked out. Give actions/checkout the branch as its ref."
  fi
  generate_schemas
  chartest run --update --format github "${run_args[@]}" -- "${given[@]}"

  # Only goldens and schemas are committed, whatever else earlier steps changed or staged.
  export GIT_LITERAL_PATHSPECS=1
  local chart path paths=() changed=()
  for chart in "${charts[@]}"; do paths+=("$chart/tests/golden" "$chart/values.schema.json"); done
  if [[ -n $INPUT_TESTS ]]; then paths+=("$INPUT_TESTS/golden"); fi
  for path in "${paths[@]}"; do
    if [[ -n $(git status --porcelain --untracked-files=all -- "$path") ]]; then changed+=("$path"); fi
  done
  ((${#changed[@]})) || return 0

  local identity=()
  git config user.email >/dev/null ||
    identity=(-c "user.name=github-actions[bot]" -c "user.email=41898282+github-actions[bot]@users.noreply.github.com")
  git add --all -- "${changed[@]}"
  git "${identity[@]}" commit --quiet --message "$INPUT_COMMIT_MESSAGE" -- "${changed[@]}"
  echo "committed=true" >>"$GITHUB_OUTPUT"
  if [[ $INPUT_PUSH == true ]]; then git push --quiet origin HEAD; fi
}

case $INPUT_SCHEMA in auto | all | none) ;; *) refuse "The schema input must be auto, all or none." ;; esac
case $INPUT_PUSH in true | false) ;; *) refuse "The push input must be true or false." ;; esac

read_lines "$INPUT_CHARTS"
given=("${lines[@]}")
((${#given[@]})) || refuse "The charts input names no chart."
charts=()
find_charts "${given[@]}"
read_lines "$INPUT_SCHEMAGEN_ARGS"
schemagen_args=("${lines[@]}")
read_lines "$INPUT_ARGS"
run_args=("${lines[@]}")
if [[ -n $INPUT_TESTS ]]; then run_args+=("--tests=$INPUT_TESTS"); fi
if [[ -n $INPUT_SHARD ]]; then run_args+=("--shard=$INPUT_SHARD"); fi

echo "committed=false" >>"$GITHUB_OUTPUT"
case $INPUT_MODE in
  check) check ;;
  update) update ;;
  install) ;;
  *) refuse "The mode input must be check, update or install." ;;
esac
