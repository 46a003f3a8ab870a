# Start it on a branch, and it commits new goldens and schemas there for review.
name: Update goldens
on: workflow_dispatch
permissions:
  contents: write
concurrency: update-goldens-${{ github.ref }}
jobs:
  update:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: chartest/chartest@v0.1.0
        with:
          mode: update
          charts: charts
