# Schemas and README tables, for action.sh.

# types_folder CHART prints the folder of the chart's Go types, or fails.
types_folder() {
  local file
  for file in "$1/values.go" "$1"/values/*.go; do
    if [[ -f $file ]]; then
      echo "${file%/*}"
      return 0
    fi
  done
  return 1
}

# get_modules FOLDER downloads what the Go package there imports, since schemagen downloads nothing.
get_modules() {
  local top
  top=$(cd -- "$1" && pwd)
  until [[ -f $top/go.mod ]]; do
    [[ -n $top ]] || return 0
    top=${top%/*}
  done
  need_go
  # Types that schemagen has built in need no module, so it is for schemagen to say what is missing.
  (cd -- "$1" && go list -e -deps -test . >/dev/null) || true
}

# read_schemagen_args sets `docs_args` to the arguments that `schemagen docs` takes too, and `from` to that of --from.
read_schemagen_args() {
  docs_args=()
  set -- "${schemagen_args[@]}"
  while (($#)); do
    case $1 in
      --from) from=$2 ;;
      --from=*) from=${1#*=} ;;
    esac
    case $1 in
      -o | --output) shift || true ;;
      -o* | --output=*) ;;
      *) docs_args+=("$1") ;;
    esac
    shift || true
  done
}

# schemagen_on COMMAND ARGUMENT... raises `status` to that of the command.
schemagen_on() { note_status schemagen "$1" --format github "${picking[@]}" "${fetching[@]}" "${@:2}"; }

# keep_schemas FLAG... runs schemagen on the charts that the schema input picks, and on the READMEs that have a table.
keep_schemas() {
  [[ $INPUT_SCHEMA != none ]] || return 0
  local chart folder from typed=() typed_tables=() other_tables=() docs_args
  # Whatever is wrong with the charts, `chartest run` says so.
  read_lines "$(chartest list --libraries -- "${given[@]}" 2>/dev/null || true)"
  read_schemagen_args
  if [[ -f $from ]]; then get_modules "$(dirname -- "$from")"; elif [[ -d $from ]]; then get_modules "$from"; fi
  for chart in "${lines[@]}"; do
    [[ -d $chart ]] || continue
    if folder=$(types_folder "$chart"); then get_modules "$folder"; fi
    if [[ -n $folder || $INPUT_SCHEMA == all ]]; then
      typed+=("$chart")
      if has_table "$chart"; then typed_tables+=("$chart"); fi
    elif has_table "$chart"; then
      other_tables+=("$chart")
    fi
  done
  if ((${#typed[@]})); then schemagen_on generate "$@" "${schemagen_args[@]}" -- "${typed[@]}"; fi
  if ((${#typed_tables[@]})); then schemagen_on docs "$@" "${docs_args[@]}" -- "${typed_tables[@]}"; fi
  if ((${#other_tables[@]})); then schemagen_on docs "$@" -- "${other_tables[@]}"; fi
}

has_table() { grep -qs '^[[:space:]]*<!-- schemagen:start -->' -- "$1/README.md"; }
