//go:build conformance

package conformance

import "strings"

func updateInAction(p project) {
	j := p.checkout("main")
	j.workflow("update.yml", 0)
	j.wantCommitted("false")

	p.push(changeColor + " && " + changeType + " && rm charts/web/tests/cases/error.yaml charts/web/.helmignore")
	j = p.checkout("main")
	j.run(`echo staged > staged && git add staged && echo '# edited' >> charts/web/values.yaml`)
	j.workflow("update.yml", 0)
	j.wantCommitted("true")
	const want = `Update goldens and schemas

A	charts/web/.helmignore
M	charts/web/README.md
M	charts/web/tests/golden/default.yaml
D	charts/web/tests/golden/error.yaml
M	charts/web/values.schema.json
`
	if got := j.run(`git -C "$ORIGIN" show --format=%s --name-status main`); got != want {
		j.t.Errorf("got the commit:\n%s\nwant:\n%s", got, want)
	}

	j.run(`echo '{{ fail "broken" }}' >> charts/web/templates/config.yaml`)
	j.workflow("update.yml", 1, "broken")
	j.wantCommitted("false")
	j.run(`git -C "$ORIGIN" rev-list --count main | grep -x 3`)
}

func updateThroughLink(p project) {
	p.push(changeColor + ` && mkdir apps && mv charts/web apps && ln -s ../apps/web charts/web`)
	j := p.checkout("main")
	// In a container, the workspace belongs to another user.
	j.terminal = j.with("GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	j.action(map[string]string{"mode": "update", "charts": "charts", "push": "false"}, 0)
	j.wantCommitted("true")
	j.run(`unset GIT_TEST_ASSUME_DIFFERENT_OWNER; test -z "$(git status --porcelain)" && git show --name-only`,
		"apps/web/tests/golden/default.yaml")
}

func updateWhatGitRefuses(p project) {
	p.push(`echo 'level: warn' > charts/web/tests/cases/warn.yaml && echo '**/golden/warn.yaml' > .gitignore`)
	j := p.checkout("main")
	j.workflow("update.yml", 2, "git ignores these files", "charts/web/tests/golden/warn.yaml")
	j.wantCommitted("false")
	j.action(map[string]string{"mode": "update", "charts": "charts/web", "tests": j.t.TempDir()}, 2, "outside the repository")
	j.run(`rm -rf .git`)
	j.workflow("update.yml", 2, "needs a git repository")
}

func updateWithoutRights(p project) {
	p.push(changeColor + ` && echo 'level: warn' > charts/web/tests/cases/warn.yaml`)
	p.dev.run(`printf '#!/bin/sh\nexit 1\n' > "$ORIGIN/hooks/pre-receive" && chmod +x "$ORIGIN/hooks/pre-receive"`)
	for prepare, reason := range map[string]string{"true": "The push was refused", "git checkout -q --detach": "No branch"} {
		j := p.checkout("main")
		j.run(prepare)
		j.workflow("update.yml", 1, reason)
		j.wantCommitted("false")
		advice := j.run(`grep '^git apply' "$GITHUB_STEP_SUMMARY"`)
		p.dev.run(`git reset -q --hard && cp "` + j.temp + `"/artifacts/*/* .` + "\n" + advice + "chartest run charts")
	}
}

func updateInRace(p project) {
	p.push(changeColor)
	j := p.checkout("main")
	j.run(`echo 'An earlier step wrote this.' >> charts/web/README.md`)
	// The goldens of the job's first attempt would merge with this, and be wrong.
	p.push(`echo '  shape: round' >> charts/web/templates/config.yaml`)
	j.workflow("update.yml", 0, "The branch has moved")
	j.wantCommitted("true")
	p.dev.run(`git pull -q --ff-only origin main && chartest run charts && cat charts/web/README.md`, "An earlier step")

	// A bot replaces its branch, and the commit that it dropped must stay dropped.
	p.push(`sed -i.bak s/round/flat/ charts/web/templates/config.yaml && rm charts/web/templates/*.bak`)
	j = p.checkout("main")
	p.dev.run(`git reset -q --hard HEAD^ && echo '  size: small' >> charts/web/templates/config.yaml
git commit -qam replaced && git push -qf origin main`)
	j.workflow("update.yml", 0)
	p.dev.run(`git pull -q --ff-only origin main && chartest run charts && cat charts/web/tests/golden/default.yaml`, "round", "small")

	// Another job has done the same work.
	p.push(`echo '  taste: sweet' >> charts/web/templates/config.yaml`)
	j = p.checkout("main")
	p.push(`chartest run -u charts`)
	j.workflow("update.yml", 0)
	j.wantCommitted("false")

	// A branch that never rests.
	p.push(`echo '  smell: none' >> charts/web/templates/config.yaml`)
	j = p.checkout("main")
	j.run(`cat > .git/hooks/pre-push <<'END' && chmod +x .git/hooks/pre-push
#!/bin/sh
export GIT_DIR=$ORIGIN
git update-ref refs/heads/main "$(git commit-tree -m again -p main 'main^{tree}')"
END`)
	if output := j.workflow("update.yml", 1, "each of 5 attempts"); strings.Count(output, "Updating again") != 4 {
		j.t.Errorf("want four more attempts in:\n%s", output)
	}
	j.wantCommitted("false")
}
