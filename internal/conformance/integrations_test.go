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

// A project is a bare remote that holds charts/web on main, and a developer's clone of it.
type project struct {
	dev terminal
	// runner has neither the developer's identity nor the commands.
	runner    terminal
	installed string
}

func newProject(t *testing.T, installed string) project {
	runner := newTerminal(t).with("ORIGIN="+t.TempDir(), "GIT_CONFIG_NOSYSTEM=1")
	dev := runner.with("PATH="+installed+"/bin:"+os.Getenv("PATH"), "GIT_AUTHOR_NAME=author", "GIT_COMMITTER_NAME=author",
		"GIT_AUTHOR_EMAIL=author@example.com", "GIT_COMMITTER_EMAIL=author@example.com")
	dev.run(`git init -q --bare -b main "$ORIGIN" && git clone -q "$ORIGIN" . && git checkout -qB main && (` + tinyChart + `)
schemagen docs charts/web && git add . && git commit -qm chart && git push -q origin main`)
	return project{dev: dev, runner: runner, installed: installed}
}

// push commits what a script changes, and pushes the developer's branch.
func (p project) push(script string) {
	p.dev.t.Helper()
	p.dev.run(script + "\ngit add -A && git commit -qm change && git push -q origin HEAD")
}

// checkout starts a job on a branch, with the one commit that actions/checkout fetches.
func (p project) checkout(branch string) *job {
	s := p.runner
	s.dir = s.t.TempDir()
	s.run(`git clone -q --depth 1 --branch ` + branch + ` "file://$ORIGIN" .`)
	return installedJob(s, p.installed)
}

func TestIntegrations(t *testing.T) {
	installed := installAction(t)
	for name, test := range map[string]func(project){
		"check":                    checkInAction,
		"inputs stay text":         giveOddInputs,
		"shards":                   runShards,
		"tasks":                    runTasks,
		"Go modules":               getModulesForTypes,
		"update":                   updateInAction,
		"update through a link":    updateThroughLink,
		"update that git refuses":  updateWhatGitRefuses,
		"update that may not push": updateWithoutRights,
		"update in a race":         updateInRace,
		"pre-commit":               runHooks,
		"pull requests":            playPullRequests,
	} {
		t.Run(name, func(t *testing.T) { test(newProject(t, installed)) })
	}
}

func checkInAction(p project) {
	p.checkout("main").workflow("check.yml", 0, "3 passed")
	p.push(changeType + " && " + changeColor)
	j := p.checkout("main")
	j.workflow("check.yml", 1, "::error file=charts/web/values.schema.json", "::error file=charts/web/README.md",
		"::error file=charts/web/templates/config.yaml", "in 3 cases")
	j.run(`cat "$GITHUB_STEP_SUMMARY"`, "## schemagen generate", "stale-schema", "## chartest run", "data.color")

	p.push(`cp -r charts/web charts/old && echo 'exclude: [charts/web]' > .chartest.yaml
schemagen generate charts && schemagen docs charts && chartest run -u charts`)
	p.checkout("main").workflow("check.yml", 0, "charts/old/values.schema.json is up to date")
}

func giveOddInputs(p project) {
	const odd = `-a *"; $(touch ran) 'b`
	j := p.checkout("main")
	j.with("ODD=" + odd).run(changeColor + ` && mv charts/web "./$ODD"`)
	j.action(map[string]string{"mode": "update", "charts": odd + "\r\n\n", "commit-message": odd, "push": "false"}, 0)
	j.wantCommitted("true")
	j.run(`test ! -e ran && git show --format=%s --name-only`, odd+"\n", "golden/default.yaml")
	j.action(map[string]string{"mode": odd}, 2, "must be check, update or install")
}

func runShards(p project) {
	var reports string
	for _, shard := range []string{"1", "2"} {
		j := p.checkout("main")
		j.context["matrix.shard"], j.context["strategy.job-total"] = shard, "2"
		j.workflow("shards.yml", 0)
		reports += j.run(`cat "$RUNNER_TEMP"/artifacts/*/junit.xml`)
	}
	for _, name := range []string{"default", "debug", "error"} {
		if count := strings.Count(reports, `<testcase name="`+name+`"`); count != 1 {
			p.dev.t.Errorf("case %s ran %d times:\n%s", name, count, reports)
		}
	}
}

func runTasks(p project) {
	s := p.dev
	s.run(`cp "$CHECKOUT/integrations/Taskfile.yml" chartest.yml
printf 'version: "3"\nincludes:\n  chart: {taskfile: chartest.yml, vars: {CHART: charts/web}}\n' > Taskfile.yml
task chart:check chart:diff chart:explore`)
	s.expect(1, changeColor+" && task --exit-code chart:test -- --run debug", "in case debug")
	s.expect(1, "task --exit-code chart:diff", "data.color")
	s.expect(1, "task chart:update && "+changeType+" && task --exit-code chart:check", "values.schema.json")
	s.run("task chart:schema chart:check")
}

func getModulesForTypes(p project) {
	proxy := p.dev.t.TempDir()
	withModules := func(s terminal) terminal {
		return s.with("PROXY="+proxy, "GOPROXY=file://"+proxy, "GOSUMDB=off", "GOFLAGS=-modcacherw", "GOMODCACHE="+s.t.TempDir())
	}
	p.dev, p.runner = withModules(p.dev), withModules(p.runner)
	p.push(`(cd "$PROXY" && git init -q source && mkdir -p example.com/levels/@v && cd source
echo 'module example.com/levels' | tee go.mod > ../example.com/levels/@v/v1.0.0.mod
printf 'package levels\n\ntype Level string\n' > levels.go && git add . && git commit -qm levels
git archive --prefix example.com/levels@v1.0.0/ -o ../example.com/levels/@v/v1.0.0.zip HEAD
echo '{"Version": "v1.0.0"}' > ../example.com/levels/@v/v1.0.0.info)
sed -i.bak 's|^type|import "example.com/levels"\ntype|; s/Level string/Level levels.Level/' charts/web/values.go
rm charts/web/*.bak && go mod init example.com/charts && go get example.com/levels@v1.0.0
schemagen generate charts && schemagen docs charts`)
	j := p.checkout("main")
	j.expect(2, `"$RUNNER_TEMP/chartest/bin/schemagen" generate --check charts/web`, "example.com/levels")
	j.workflow("check.yml", 0, "values.schema.json is up to date")
	j.run(`git diff --exit-code`)
}
