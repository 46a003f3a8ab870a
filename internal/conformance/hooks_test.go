//go:build conformance

package conformance

import "strings"

// withHooks installs pre-commit at three stages, with these of our hooks. They run the commands that are on PATH,
// since pre-commit would otherwise download every module again and compile it.
func (p project) withHooks(ids ...string) project {
	p.dev = p.dev.with("PRE_COMMIT_HOME="+p.dev.t.TempDir(), "HOOKS="+p.dev.t.TempDir(), "IDS="+strings.Join(ids, " "))
	p.push(`(cd "$HOOKS" && git init -q && cp "$CHECKOUT/.pre-commit-hooks.yaml" . && git add . && git commit -qm hooks && git tag v1)
printf 'repos:\n- repo: %s\n  rev: v1\n  hooks:\n' "$HOOKS" > .pre-commit-config.yaml
printf '  - {id: %s, args: [charts], language: system, verbose: true}\n' $IDS >> .pre-commit-config.yaml`)
	p.dev.run(`pre-commit install -t pre-commit -t pre-push -t post-checkout`)
	return p
}

func runHooks(p project) {
	p.push(`cp -r charts/web charts/api`)
	s := p.withHooks("schemagen-check", "chartest").dev
	s.expect(1, changeColor+" && "+changeType+" && git commit -am change", "[stale-schema]", "data.color", "1 unchanged since HEAD")
	s.run(`git commit -qnam broken`)
	// Nothing differs from HEAD now, and neither of these may pass for that.
	s.expect(1, `git push origin main`, "data.color", "1 unchanged since")
	s.expect(1, `pre-commit run --all-files`, "data.color", "Charts: 1 passed, 1 failed")
	if output := s.run(`git checkout -qb other origin/main`); strings.Contains(output, "chartest") {
		s.t.Errorf("a hook ran at a checkout:\n%s", output)
	}

	s.run(`sed -i.bak 's/id: chartest,/id: chartest-update,/; s/schemagen-check/schemagen-generate/' .pre-commit-config.yaml
rm .pre-commit-config.yaml.bak && git commit -qam 'hooks that write'`)
	// Git tells a hook in a second work tree where the repository is, and not where the work tree is.
	linked := s.t.TempDir()
	s.run(`git worktree add -q -b linked "` + linked + `"`)
	s.dir = linked
	s.run(`git rm -q charts/web/values.schema.json && echo 'level: warn' > charts/web/tests/cases/warn.yaml && git add .`)
	for range 2 {
		s.expect(1, `git commit -m warn`, "git add -- charts/web/tests/golden/warn.yaml", "git add -- charts/web/values.schema.json")
	}
	s.run(`git add . && git commit -m warn && test -z "$(git status --porcelain)"`)
}
