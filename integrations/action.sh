#!/usr/bin/env bash
# The work of action.yml, which passes its inputs as INPUT_ variables.
. "$(dirname "$0")/action/common.sh"
. "$source_dir/integrations/action/schemas.sh"
. "$source_dir/integrations/action/update.sh"

# read_lines TEXT sets `lines` to those of TEXT that are not blank.
read_lines() {
  lines=()
  local line
  while read -r line; do
    line=${line%$'\r'}
    if [[ -n $line ]]; then lines+=("$line"); fi
  done <<<"$1"
}

# note_status COMMAND... runs it, and keeps the worst status so far in `status`.
status=0
note_status() {
  local got=0
  "$@" || got=$?
  if ((got > status)); then status=$got; fi
}

# trust_workspace repeats, for this script alone, what actions/checkout tells git for its own step. In a container
# the workspace belongs to another user.
trust_workspace() {
  [[ -n $GITHUB_WORKSPACE ]] || return 0
  local n=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$n=safe.directory" "GIT_CONFIG_VALUE_$n=$GITHUB_WORKSPACE" GIT_CONFIG_COUNT=$((n + 1))
}

# pull_request_base prints the commit from which the checked-out pull request differs, or fails.
pull_request_base() {
  if [[ $GITHUB_REF == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
    # The merge commit's first parent may be newer than the base that the event names.
    git rev-parse --quiet --verify 'HEAD^1' && return
    git fetch --quiet --no-tags --depth=2 origin "$GITHUB_SHA" && git rev-parse --verify 'HEAD^1'
  elif [[ $GITHUB_EVENT_NAME == pull_request ]]; then
    git merge-base HEAD "refs/remotes/origin/$GITHUB_BASE_REF" 2>/dev/null
  else
    return 1
  fi
}

# pick_charts sets `picking` to the flag --changed. Where there is a doubt it sets none, and all charts run.
pick_charts() {
  local base=
  picking=()
  case $INPUT_CHANGED in
    none) ;;
    auto | "")
      [[ -n $GITHUB_BASE_REF ]] || return 0
      if ! base=$(pull_request_base); then
        echo "The pull request's base is not at hand, so all charts run."
      elif ! git diff --quiet "$base" HEAD -- :/.github; then
        echo "The pull request changes .github, which may change how charts are tested, so all charts run."
        base=
      fi
      ;;
    *) base=$INPUT_CHANGED ;;
  esac
  if [[ -n $base ]]; then picking=("--changed=$base"); fi
}

run_cases() {
  note_status chartest run --format github "${picking[@]}" "${fetching[@]}" "$@" "${run_args[@]}" -- "${given[@]}"
}

check() {
  pick_charts
  keep_schemas --check
  run_cases
  exit "$status"
}

case $INPUT_SCHEMA in auto | all | none) ;; *) refuse "The schema input must be auto, all or none." ;; esac
case $INPUT_PUSH in true | false) ;; *) refuse "The push input must be true or false." ;; esac
case $INPUT_DEPENDENCY_UPDATE in
  true | "") fetching=(--dependency-update) ;;
  false) fetching=() ;;
  *) refuse "The dependency-update input must be true or false." ;;
esac

read_lines "$INPUT_CHARTS"
given=("${lines[@]}")
((${#given[@]})) || refuse "The charts input names no chart."
read_lines "$INPUT_SCHEMAGEN_ARGS"
schemagen_args=("${lines[@]}")
read_lines "$INPUT_ARGS"
run_args=("${lines[@]}")
if [[ -n $INPUT_TESTS ]]; then run_args+=("--tests=$INPUT_TESTS"); fi
if [[ -n $INPUT_SHARD ]]; then run_args+=("--shard=$INPUT_SHARD"); fi

trust_workspace
output committed false
case $INPUT_MODE in
  check) check ;;
  update) update ;;
  install) ;;
  *) refuse "The mode input must be check, update or install." ;;
esac
