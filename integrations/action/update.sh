# Update mode, for action.sh.

# attempts allows for a branch that several jobs update at once.
attempts=5

update() {
  [[ -z $INPUT_SHARD ]] || refuse "Update mode takes no shard: one commit must hold all the goldens."
  top=$(git rev-parse --show-toplevel) || refuse "Update mode needs a git repository that git can read; its reason is above."
  work=$(mktemp -d "$home/update.XXXXXX")
  if ! git config user.email >/dev/null; then
    local name="github-actions[bot]" email="41898282+github-actions[bot]@users.noreply.github.com"
    export GIT_AUTHOR_NAME=${GIT_AUTHOR_NAME:-$name} GIT_COMMITTER_NAME=${GIT_COMMITTER_NAME:-$name}
    export GIT_AUTHOR_EMAIL=${GIT_AUTHOR_EMAIL:-$email} GIT_COMMITTER_EMAIL=${GIT_COMMITTER_EMAIL:-$email}
  fi

  local attempt branch start tip known_tip uncommitted
  branch=$(git symbolic-ref --quiet HEAD) || true
  known_tip=$(git rev-parse --quiet --verify "refs/remotes/origin/${branch#refs/heads/}" || git rev-parse HEAD)
  for ((attempt = 1; ; attempt++)); do
    start=$(git rev-parse HEAD)
    uncommitted=$(git stash create)
    write_and_commit
    [[ $(git rev-parse HEAD) != "$start" ]] || return 0
    [[ $INPUT_PUSH == true ]] || break
    [[ -n $branch ]] || leave_patch "No branch is checked out. To push, give actions/checkout the branch as its ref."
    if git push --quiet origin "HEAD:$branch"; then break; fi

    git fetch --quiet --no-tags origin "$branch" || leave_patch "The push failed, and the branch cannot be fetched."
    tip=$(git rev-parse FETCH_HEAD)
    # A push may arrive although its answer does not.
    if git merge-base --is-ancestor HEAD "$tip"; then break; fi
    [[ $tip != "$known_tip" ]] ||
      leave_patch "The push was refused: the branch is a fork's or is protected, or the job lacks contents: write."
    ((attempt < attempts)) || leave_patch "The branch moved during each of $attempts attempts."

    # The new commits may render differently, so our commit is made anew on them, not moved.
    echo "The branch has moved. Updating again."
    git reset --quiet --hard "$start"
    if ! git rebase --quiet --onto "$tip" "$known_tip"; then
      git rebase --abort
      refuse "The branch has moved, and a commit of an earlier step conflicts with it. Run the job again."
    fi
    if [[ -n $uncommitted ]] && ! git stash apply --quiet "$uncommitted"; then
      refuse "The branch has moved, and the changes of an earlier step conflict with it. Run the job again."
    fi
    known_tip=$tip
  done
  output committed true
}

# write_and_commit commits only the files that the two programs keep, whatever else earlier steps changed or staged.
write_and_commit() {
  : >"$work/kept"
  touch "$work/started"
  pick_charts
  keep_schemas --list-files "$work/kept"
  ((status == 0)) || exit "$status"
  run_cases --update --list-files "$work/kept"
  ((status == 0)) || exit "$status"

  local path written=()
  while IFS= read -r -d '' path; do
    if [[ -e $path && ! $work/started -nt $path ]]; then written+=("${path#"$top"/}"); fi
    if [[ $path == "$top"/* ]]; then printf '%s\0' "${path#"$top"/}"; fi
  done <"$work/kept" >"$work/inside"
  git_on "$work/inside" ls-files -z --cached --others --exclude-standard >"$work/known"
  path=$(LC_ALL=C comm -23 <(printf '%s\n' "${written[@]}" | LC_ALL=C sort -u) <(tr '\0' '\n' <"$work/known" | LC_ALL=C sort -u))
  [[ -z $path ]] ||
    refuse "Nothing was committed, because git ignores these files, or they lie in a submodule or outside the repository:"$'\n'"$path"

  git_on "$work/known" add --all --force
  git_on "$work/known" diff --cached --name-only --no-renames -z >"$work/changed"
  [[ -s $work/changed ]] || return 0
  git -C "$top" --literal-pathspecs commit --quiet --message "$INPUT_COMMIT_MESSAGE" \
    --pathspec-from-file "$work/changed" --pathspec-file-nul
}

# git_on LIST ARGUMENT... runs git on the paths in the file LIST. To git, no path would mean all of them.
git_on() {
  if [[ -s $1 ]]; then xargs -0 git -C "$top" --literal-pathspecs "${@:2}" -- <"$1"; fi
}

# leave_patch REASON ends the job, with the commit as a file that action.yml uploads.
leave_patch() {
  local name
  name=chartest-update-$(git rev-parse --short HEAD)
  git -C "$top" diff-tree --patch --binary HEAD^ HEAD >"$work/chartest-update.patch"
  output patch "$work/chartest-update.patch"
  output artifact "$name"
  cat >>"${GITHUB_STEP_SUMMARY:-/dev/null}" <<END
## The update was not pushed

$1 The changes are in this run's artifact \`$name\`. Bring your branch up to date with its base, and at the top
of your checkout, run:

\`\`\`sh
gh run download $GITHUB_RUN_ID --repo $GITHUB_REPOSITORY --name $name
git apply --index chartest-update.patch && rm chartest-update.patch
git commit
\`\`\`
END
  annotate error "$1 The artifact $name holds the update as a patch; the job's summary says how to apply it."
  exit 1
}
