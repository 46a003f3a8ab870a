# Spreads the cases over several machines, and keeps a JUnit report from each.
name: Check charts in shards
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
      - uses: chartest/chartest@v0.1.0
        with:
          mode: install
      - env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: chartest run charts --dependency-update --shard "$SHARD" --format junit > junit.xml
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: junit-${{ matrix.shard }}
          path: junit.xml
