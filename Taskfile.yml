version: "3"

tasks:
  default:
    desc: List the tasks
    cmds: [task --list]
    silent: true

  test:
    desc: Run the tests; they need only Go and git
    cmds:
      - go test ./...

  race:
    desc: Run the tests under the race detector
    cmds:
      - go test -race ./...

  conformance:
    desc: Test against real Helm programs and a real API server; 'task tools' installs them
    cmds:
      - PATH="$PATH:{{.ROOT_DIR}}/.tools/bin" go test -tags conformance -count=1 -timeout 30m ./internal/conformance

  tools:
    desc: Install Helm, an API server and the linters into .tools, from conda-forge
    cmds:
      - bash .ci/tools

  lint:
    desc: Run go vet and golangci-lint, on tests too
    cmds:
      - go vet -tags conformance ./...
      - PATH="$PATH:{{.ROOT_DIR}}/.tools/bin" golangci-lint run ./...

  generate:
    desc: Write the generated code, schemas and reference pages
    cmds:
      - go generate ./...

  generated:
    desc: Fail if a generated file, go.mod or go.sum is out of date
    cmds:
      - bash .ci/generated

  goldens:
    desc: Check the fixtures against their goldens; 'task goldens -- --update' accepts changes
    cmds:
      - go run ./cmd/chartest run fixtures {{.CLI_ARGS}}
      - go run ./cmd/chartest run fixtures/application --tests fixtures/services/tests {{.CLI_ARGS}}

  picture:
    desc: Make docs/coverage.png again; needs chromium and pngquant
    vars:
      TMP: {sh: mktemp -d}
    cmds:
      - defer: rm -rf '{{.TMP}}'
      - go run ./cmd/chartest run fixtures/application --run 'default|ingress|small-tier' --cover-html '{{.TMP}}/page.html'
      # Chromium does not start as root with its sandbox.
      - >-
        chromium --headless --disable-gpu --disable-background-networking --disable-component-update --hide-scrollbars
        $(test "$(id -u)" != 0 || echo --no-sandbox) --user-data-dir='{{.TMP}}/profile'
        --window-size=1080,1150 --screenshot='{{.TMP}}/page.png' 'file://{{.TMP}}/page.html'
      - pngquant --force --strip --nofs --output docs/coverage.png 48 '{{.TMP}}/page.png'

  bench:
    desc: Run the Go benchmarks
    cmds:
      - go test -run '^$' -bench . -benchmem ./...

  dist:
    desc: Build the release archives, Helm plugin packages and checksums into dist
    cmds:
      - go run ./tools/dist {{.CLI_ARGS}}
