# Comments on a pull request with what it changes in the rendered objects of each chart.
name: Show rendered changes
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: rendered-changes-${{ github.ref }}
  cancel-in-progress: true
jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      # This gives a merge commit. Its first parent is the base, and may be newer than the one that the event names.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: chartest/chartest@v0.1.0
        with:
          mode: install
      - id: compare
        name: Compare
        run: |
          status=0 report=$RUNNER_TEMP/diff.md
          chartest diff 'HEAD^1' charts --changed 'HEAD^1' --dependency-update --format markdown > "$report" || status=$?
          [ -s "$report" ] || echo "The charts could not be compared. The job's log says why." > "$report"
          cat "$report" >> "$GITHUB_STEP_SUMMARY"
          echo "report=$report" >> "$GITHUB_OUTPUT"
          # Status 1 only says that there are differences.
          [ "$status" -le 1 ]
      # This runs after a failure too, so that no old comment stands. A fork gets no token that may comment.
      - if: >-
          !cancelled() && steps.compare.outputs.report != '' &&
          github.event.pull_request.head.repo.full_name == github.repository
        name: Comment
        shell: bash
        env:
          TOKEN: ${{ github.token }}
          REPORT: ${{ steps.compare.outputs.report }}
          NUMBER: ${{ github.event.pull_request.number }}
          # All workflows comment as one user, so the mark tells our comment from theirs.
          AUTHOR: github-actions[bot]
          MARK: <!-- chartest diff -->
        run: |
          issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
          api() { curl --fail --silent --show-error --header "Authorization: Bearer $TOKEN" "$@"; }
          id='' page=0 comments=''
          while [ -z "$id" ] && [ "$comments" != '[]' ]; do
            page=$((page + 1))
            comments=$(api "$issues/$NUMBER/comments?per_page=100&page=$page" | jq --compact-output .)
            id=$(jq 'first(.[] | select(.user.login == env.AUTHOR and (.body | startswith(env.MARK))) | .id)' <<< "$comments")
          done
          method=POST address=$issues/$NUMBER/comments
          if [ -n "$id" ]; then method=PATCH address=$issues/comments/$id; fi
          jq --raw-input --slurp '{body: (env.MARK + "\n" + .)}' "$REPORT" |
            api --request "$method" --header 'Content-Type: application/json' --data-binary @- --output /dev/null "$address"
