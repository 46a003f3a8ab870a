# Tasks for a repository of charts. Copy this file there, and include it:
#
#   includes:
#     chart: {taskfile: chartest.yml, vars: {CHART: charts/web}}
version: "3"

tasks:
  test:
    desc: Run the chart's cases. Arguments after -- go to chartest run.
    cmd: chartest run {{.CHART | default "." | shellQuote}} {{.CLI_ARGS}}
  update:
    desc: Record the goldens again.
    cmd: chartest run --update {{.CHART | default "." | shellQuote}} {{.CLI_ARGS}}
  schema:
    desc: Write values.schema.json from the Go structs.
    cmd: schemagen generate {{.CHART | default "." | shellQuote}} {{.CLI_ARGS}}
  check:
    desc: Check that the schema is current, and run the cases on the packaged chart.
    cmds:
      - schemagen generate --check {{.CHART | default "." | shellQuote}}
      - chartest run --package {{.CHART | default "." | shellQuote}}
  explore:
    desc: Search for values that break the chart.
    cmd: chartest explore {{.CHART | default "." | shellQuote}} {{.CLI_ARGS}}
  diff:
    desc: Show what the work tree changes in the rendered objects since BASE, by default HEAD.
    cmd: chartest diff {{.BASE | default "HEAD" | shellQuote}} {{.CHART | default "." | shellQuote}} {{.CLI_ARGS}}
