#!/usr/bin/env bash
# Puts chartest and schemagen on the job's PATH.
#
#   install.sh release   unpacks the released archive, or sets the output cache-key to ask for a build
#   install.sh build     builds the Action's own source
. "$(dirname "$0")/common.sh"

repository=$GITHUB_SERVER_URL/$ACTION_REPOSITORY
version=$(sed -n 's/^version: //p' "$source_dir/plugin.yaml" | tr -d '\r')

# Commits after a release keep its version, so only the ref tells that this source is the release's.
is_release() {
  [[ -n $ACTION_REPOSITORY && -n $ACTION_REF ]] || return 1
  [[ $ACTION_REF != "v$version" ]] || return 0
  [[ $ACTION_REF =~ ^[0-9a-f]{40}$ ]] || return 1
  local tagged
  tagged=$(GIT_TERMINAL_PROMPT=0 git -C "$home" ls-remote "$repository" "refs/tags/v$version" "refs/tags/v$version^{}") || return 1
  [[ $tagged == *"$ACTION_REF"* ]]
}

installed() {
  echo "$source_dir" >"$home/installed"
  echo "$home/bin" >>"$GITHUB_PATH"
}

release() {
  # A job may use the Action twice. The runner keeps each ref of it in a folder of its own.
  if [[ $(cat "$home/installed" 2>/dev/null) == "$source_dir" ]]; then
    installed
    return
  fi
  local name sum files=$repository/releases/download/v$version
  name=chartest-$version-$(platform).$(archive_extension)
  if is_release; then
    sum=$(download "$files/checksums.txt" | awk -v name="$name" '$2 == name {print $1}') || true
    if [[ -n $sum ]] && download --output "$home/$name" "$files/$name"; then
      unpack "$home/$name" "$sum" "$home/bin"
      installed
      return
    fi
    echo "The release has no $name at hand, so the commands are built."
  fi
  output cache-key "$(platform)-$({ GOTOOLCHAIN=local go version 2>/dev/null || true; cat "$source_dir/go.sum"; } | sha256)"
}

build() {
  need_go
  # The job's settings are for the job's own code. actions/setup-go, for one, forbids a later toolchain.
  env -u GOOS -u GOARCH GOTOOLCHAIN=auto GOWORK=off \
    go build -C "$source_dir" -mod=readonly -modcacherw -buildvcs=false -o "$home/bin/" ./cmd/chartest ./cmd/schemagen
  installed
}

"$1"
