version: "2"
run:
  build-tags: [conformance]
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - ginkgolinter
    - misspell
    - nolintlint
    - unconvert
    - usetesting
  settings:
    # Imports run cmd → pkg → chartest or schemagen → render → chart → kube, jsonschema → finding, data → textfile.
    # Each rule is named after what it guards, and its files are those that may import that. Tests may import anything.
    depguard:
      rules:
        pkg:
          files: ["!$test", "!${base-path}/{cmd,pkg,fixtures}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/pkg/cases, desc: internal packages lie beneath pkg}
            - {pkg: github.com/chartest/chartest/pkg/schema, desc: internal packages lie beneath pkg}
        cli:
          files: ["!$test", "!${base-path}/{cmd,internal/cli}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/cli, desc: only the commands have flags}
        chartest:
          files: ["!$test", "!${base-path}/{cmd/chartest,pkg/cases,internal/chartest,tools}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/chartest, desc: neither schemagen nor a shared package may import chartest}
            - {pkg: github.com/chartest/chartest/pkg/cases, desc: neither schemagen nor a shared package may import chartest}
        schemagen:
          files: ["!$test", "!${base-path}/{cmd/schemagen,pkg/schema,internal/schemagen,tools}/**", "!${base-path}/pkg/cases/specs/schema.go"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/schemagen, desc: neither chartest nor a shared package may import schemagen}
            - {pkg: github.com/chartest/chartest/pkg/schema, desc: neither chartest nor a shared package may import schemagen}
        render:
          files: ["!$test", "!${base-path}/{cmd/chartest,pkg/cases,internal/chartest,internal/render}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/render, desc: only chartest renders}
        chart:
          files: ["!$test", "!${base-path}/{cmd,pkg,tools}/**", "!${base-path}/internal/{cli,chartest,schemagen,render,chart}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/chart$, desc: this package lies beneath chart}
            - {pkg: github.com/chartest/chartest/internal/chart/, desc: this package lies beneath chart}
        # The rules for the lowest layers name the files that they bind.
        beneath-kube:
          files: ["!$test", "${base-path}/internal/{jsonschema,finding,report,data}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/kube, desc: this package lies beside or beneath kube}
        beneath-jsonschema:
          files: ["!$test", "${base-path}/internal/{kube,finding,report,data}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/jsonschema, desc: this package lies beside or beneath jsonschema}
        beneath-finding:
          files: ["!$test", "${base-path}/internal/data/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/finding, desc: a finding holds data and not the other way round}
        beneath-report:
          files: ["!$test", "${base-path}/internal/{render,chart,kube,jsonschema,finding,data}/**"]
          deny:
            - {pkg: github.com/chartest/chartest/internal/report$, desc: shared packages return findings and print none}
        leaves:
          files: ["!$test", "${base-path}/{internal/textfile,pkg/values}/**"]
          deny:
            - {pkg: github.com/chartest/chartest, desc: this package imports nothing of ours}
        # These libraries are large, or must be replaceable, so few packages may import them.
        helm:
          files:
            - "!$test"
            - "!${base-path}/internal/{chart,render}/*.go"
            - "!${base-path}/internal/{chart/helmignore,chart/source,render/helm3,render/helm4,render/program,render/storage}/**"
          deny:
            - {pkg: helm.sh/helm, desc: use packages chart and render}
        helm4:
          files: ["!$test", "!${base-path}/internal/chart/helm4.go", "!${base-path}/internal/render/helm4/**"]
          deny:
            - {pkg: helm.sh/helm/v4, desc: Helm 3 loads and downloads; Helm 4 only merges and renders}
        engines:
          files: ["!$test", "!${base-path}/internal/render/{helm3,helm4}/**"]
          deny:
            - {pkg: helm.sh/helm/v3/pkg/engine, desc: use render.Engine}
            - {pkg: helm.sh/helm/v4/pkg/engine, desc: use render.Engine}
        cel:
          files: ["!$test", "!${base-path}/internal/chartest/check/**"]
          deny:
            - {pkg: github.com/google/cel-go, desc: only the checks evaluate CEL}
            - {pkg: k8s.io/apiserver, desc: only the checks evaluate CEL}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
