# Fails when a case is broken, a golden differs or a schema is stale.
name: Check charts
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: chartest/chartest@v0.1.0
        with:
          charts: charts
          args: --package
