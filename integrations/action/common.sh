# What the Action's two scripts share.
# macOS has Bash 3.2, which lacks mapfile and takes an empty array for an unset variable, so there is no `set -u`.
set -eo pipefail

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# home holds all that the Action keeps, and lasts as long as the job.
home=${RUNNER_TEMP:-$(mktemp -d)}/chartest
mkdir -p "$home"

# annotate LEVEL TEXT keeps TEXT on one line, where it cannot become a workflow command.
annotate() {
  local text=${2//%/%25}
  text=${text//$'\r'/%0D}
  echo "::$1 title=chartest::${text//$'\n'/%0A}"
}

refuse() {
  annotate error "$1"
  exit 2
}

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# platform prints the runner's OS-ARCH, as Go and our archives spell it.
platform() {
  echo "$RUNNER_OS-$RUNNER_ARCH" | tr '[:upper:]' '[:lower:]' | sed 's/macos/darwin/; s/x64/amd64/; s/x86/386/'
}

archive_extension() {
  if [[ $RUNNER_OS == Windows ]]; then echo zip; else echo tar.gz; fi
}

download() { curl --fail --silent --show-error --location --retry 3 --connect-timeout 20 "$@"; }

# sha256 prints the sum of its input.
sha256() {
  if [[ $RUNNER_OS == macOS ]]; then shasum -a 256; else sha256sum; fi | cut -d ' ' -f 1
}

# unpack ARCHIVE SUM FOLDER ends the job unless the archive has the sum.
unpack() {
  [[ $(sha256 <"$1") == "$2" ]] || refuse "${1##*/} does not have its published SHA-256 sum, so it was not used."
  mkdir -p "$3"
  if [[ $1 == *.zip ]]; then unzip -qo "$1" -d "$3"; else tar -xzf "$1" -C "$3"; fi
  rm "$1"
}

# need_go downloads Go for this script alone, unless the job has one that can fetch the version that a module asks for.
need_go() {
  local minor name address sum
  minor=$(GOTOOLCHAIN=local go version 2>/dev/null | sed -n 's/.* go1\.\([0-9]*\).*/\1/p') || true
  if ((${minor:-0} >= 21)); then return 0; fi
  if [[ ! -d $home/go ]]; then
    name=go$(awk '$1 == "go" {print $2}' "$source_dir/go.mod" | tr -d '\r').$(platform).$(archive_extension)
    address=${GO_DOWNLOAD_BASE_URL:-https://dl.google.com/go}/$name
    if ! sum=$(download "$address.sha256") || ! download --output "$home/$name" "$address"; then
      refuse "The job has no Go 1.21 or later, and none could be downloaded. Run actions/setup-go first."
    fi
    unpack "$home/$name" "$sum" "$home"
  fi
  unset GOROOT
  PATH=$(cd "$home/go/bin" && pwd):$PATH
}
