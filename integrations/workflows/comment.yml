# Comments on a pull request with what it changes in the rendered objects.
name: Show rendered changes
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: chartest/chartest@v0.1.0
        with:
          mode: install
      - env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # Status 1 only says that there are differences.
        run: chartest diff "$BASE" charts/web --format markdown > comment.md || [ $? -eq 1 ]
      # A pull request from a fork gets no token that may comment.
      - if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
