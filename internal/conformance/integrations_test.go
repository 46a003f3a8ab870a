//go:build conformance

package conformance

import (
	"os"
	"strings"
	"testing"
)

const (
	changeColor = `sed -i.bak s/blue/green/ charts/web/templates/config.yaml && rm charts/web/templates/*.bak`
	changeType  = `sed -i.bak 's/^}/Extra bool\n}/' charts/web/values.go && rm charts/web/*.bak`
)

func TestWorkflowsPassActionlint(t *testing.T) {
	s := newTerminal(t)
	// Named by its path, the action is checked too, and so are the inputs that the examples give it.
	s.run(`git init -q && mkdir -p .github/workflows && cp "$CHECKOUT/action.yml" .
for file in "$CHECKOUT"/integrations/workflows/*.yml; do
  actionlint "$file"
  sed 's|chartest/chartest@.*|./|' "$file" > ".github/workflows/$(basename "$file")"
done
actionlint`)
}

func TestIntegrations(t *testing.T) {
	temp := t.TempDir()
	installer := workflowRunner{terminal: newTerminal(t), temp: temp}
	output, status := installer.action(map[string]string{"mode": "install"})
	installer.judge("install", output, status, 0, nil)

	// start returns a runner in a clone whose origin holds charts/web, and a terminal there with the commands.
	start := func(t *testing.T) (workflowRunner, terminal) {
		r := workflowRunner{terminal: newTerminal(t).with("ORIGIN=" + t.TempDir()), temp: temp}
		s := r.with("PATH=" + temp + "/chartest/bin:" + os.Getenv("PATH"))
		s.run(`git init -q --bare "$ORIGIN" && git clone -q "$ORIGIN" . && git checkout -qb main && (` + tinyChart + `)
git add . && ` + gitAsAuthor + ` commit -qm chart && git push -q origin main`)
		return r, s.with("SUMMARY=" + temp + "/summary")
	}

	t.Run("check", func(t *testing.T) {
		r, s := start(t)
		r.workflow("check.yml", 0)
		s.run(changeType)
		r.workflow("check.yml", 1, "::error file=charts/web/values.schema.json")
		s.run("git checkout -q . && " + changeColor)
		r.workflow("check.yml", 1, "::error file=charts/web/templates/config.yaml", "in 3 cases")
		s.run(`cat "$SUMMARY"`, "### 1 error", "data.color")
	})

	t.Run("update", func(t *testing.T) {
		r, s := start(t)
		r.workflow("update.yml", 0)
		s.run(`git rev-list --count HEAD | grep -x 1`)
		s.run(changeColor + " && " + changeType + " && rm charts/web/tests/cases/error.yaml && git add charts/web/values.go")
		r.workflow("update.yml", 0)
		const want = "Update goldens and schemas\n\nM\tcharts/web/tests/golden/default.yaml\nD\tcharts/web/tests/golden/error.yaml\nM\tcharts/web/values.schema.json\n"
		if got := s.run(`git -C "$ORIGIN" show --format=%s --name-status main`); got != want {
			t.Errorf("got the commit:\n%s\nwant:\n%s", got, want)
		}
		s.run(`echo '{{ fail "broken" }}' >> charts/web/templates/config.yaml`)
		r.workflow("update.yml", 1, "broken")
		s.run(`git rev-list --count HEAD | grep -x 2 && git checkout -q --detach`)
		r.workflow("update.yml", 2, "No branch is checked out")
	})

	t.Run("inputs stay text", func(t *testing.T) {
		r, s := start(t)
		const odd = `-a *"; $(touch ran) 'b`
		s.with("ODD=" + odd).run(changeColor + ` && mv charts/web "./$ODD"`)
		output, status := r.action(map[string]string{"mode": "update", "charts": odd + "\r\n\n", "commit-message": odd, "push": "false"})
		r.judge("update", output, status, 0, nil)
		s.run(`test ! -e ran && git show --format=%s --name-only`, odd+"\n", "golden/default.yaml")
		output, status = r.action(map[string]string{"mode": odd})
		r.judge("a wrong mode", output, status, 2, []string{"must be check, update or install"})
	})

	t.Run("shards", func(t *testing.T) {
		r, s := start(t)
		var reports string
		for _, shard := range []string{"1", "2"} {
			r.context = map[string]string{"matrix.shard": shard, "strategy.job-total": "2"}
			r.workflow("shards.yml", 0)
			reports += s.run("cat junit.xml")
		}
		for _, name := range []string{"default", "debug", "error"} {
			if count := strings.Count(reports, `<testcase name="`+name+`"`); count != 1 {
				t.Errorf("case %s ran %d times:\n%s", name, count, reports)
			}
		}
	})

	t.Run("comment", func(t *testing.T) {
		r, s := start(t)
		s.run(changeColor)
		// There is no GitHub to post to, so gh is a function that prints the comment.
		r.terminal = r.with(`BASH_FUNC_gh%%=() { echo "$1 $2 $3"; cat "$5"; }`)
		r.context = map[string]string{"github.token": "", "github.event.pull_request.number": "7",
			"github.event.pull_request.base.sha": strings.TrimSpace(s.run("git rev-parse HEAD"))}
		r.workflow("comment.yml", 0, "pr comment 7", `old "blue", new "green"`)
		r.context["github.event.pull_request.base.sha"] = "missing"
		r.workflow("comment.yml", 1, "missing")
	})

	t.Run("tasks", func(t *testing.T) {
		_, s := start(t)
		s.run(`cp "$CHECKOUT/integrations/Taskfile.yml" chartest.yml
printf 'version: "3"\nincludes:\n  chart: {taskfile: chartest.yml, vars: {CHART: charts/web}}\n' > Taskfile.yml
task chart:check chart:diff chart:explore`)
		s.expect(1, changeColor+" && task --exit-code chart:test -- --run debug", "in case debug")
		s.expect(1, "task --exit-code chart:diff", "data.color")
		s.expect(1, "task chart:update && "+changeType+" && task --exit-code chart:check", "values.schema.json")
		s.run("task chart:schema chart:check")
	})

	t.Run("pre-commit hooks", func(t *testing.T) {
		r, s := start(t)
		var hooks []struct{ ID, Entry string }
		r.read(".pre-commit-hooks.yaml", &hooks)
		entries := map[string]string{}
		for _, hook := range hooks {
			entries[hook.ID] = hook.Entry + " charts/web"
		}
		s.run(changeColor + " && " + changeType)
		for check, mend := range map[string]string{"chartest": "chartest-update", "schemagen-check": "schemagen-generate"} {
			s.expect(1, entries[check])
			s.run(entries[mend] + " && " + entries[check])
		}
	})
}
