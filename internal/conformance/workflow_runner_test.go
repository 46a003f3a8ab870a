//go:build conformance

package conformance

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// A job runs the shell steps of workflows and of our action as GitHub's runner does. It leaves out GitHub's own
// actions, apart from the upload of an artifact: the checkout is the terminal's folder.
type job struct {
	terminal
	// context gives the value of each ${{ expression }}.
	context map[string]string
	// temp is RUNNER_TEMP. It also holds the files summary and path, and the folder artifacts.
	temp string
}

type workflowStep struct {
	ID, If, Uses, Run string
	With, Env         map[string]string
}

// newJob starts a job whose action is a local one, which has no release.
func newJob(s terminal) *job {
	temp := s.t.TempDir()
	system := map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS]
	return &job{
		terminal: s.with("RUNNER_TEMP="+temp, "RUNNER_OS="+system,
			"RUNNER_ARCH="+strings.ToUpper(strings.Replace(runtime.GOARCH, "amd64", "x64", 1)),
			"GITHUB_WORKSPACE="+s.dir, "GITHUB_REPOSITORY=shop/charts", "GITHUB_RUN_ID=1", "GITHUB_PATH="+temp+"/path",
			"GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY="+temp+"/summary"),
		context: map[string]string{"runner.temp": temp, "github.action_repository": "", "github.action_ref": ""},
		temp:    temp,
	}
}

// installedJob starts a job in which an earlier step has installed the commands.
func installedJob(s terminal, installed string) *job {
	j := newJob(s)
	j.run(`ln -s "` + installed + `" "$RUNNER_TEMP/chartest"`)
	return j
}

// installAction lets the action build itself, and returns the folder that it keeps.
func installAction(t *testing.T) string {
	j := newJob(newTerminal(t))
	j.action(map[string]string{"mode": "install"}, 0)
	return j.temp + "/chartest"
}

func (s terminal) read(name string, into any) {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", name))
	if err == nil {
		err = yaml.Unmarshal(data, into)
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

// workflow runs an example, and fails the test unless it ends with the status and prints the texts.
func (j *job) workflow(name string, wantStatus int, texts ...string) string {
	j.t.Helper()
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	j.read("integrations/workflows/"+name, &workflow)
	var output string
	for _, one := range workflow.Jobs {
		printed, status := j.steps(one.Steps)
		j.judge(name, printed, status, wantStatus, texts)
		output += printed
	}
	return output
}

// action is workflow for our action alone.
func (j *job) action(inputs map[string]string, wantStatus int, texts ...string) string {
	j.t.Helper()
	output, status := j.tryAction(inputs)
	j.judge("the action", output, status, wantStatus, texts)
	return output
}

func (j *job) tryAction(inputs map[string]string) (output string, status int) {
	j.t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []workflowStep }
	}
	j.read("action.yml", &action)
	maps.DeleteFunc(j.context, func(name, _ string) bool { return strings.HasPrefix(name, "steps.") })
	for name, input := range action.Inputs {
		j.context["inputs."+name] = input.Default
	}
	for name, value := range inputs {
		if _, known := action.Inputs[name]; !known {
			j.t.Fatalf("the action has no input %s", name)
		}
		j.context["inputs."+name] = value
	}
	return j.steps(action.Runs.Steps)
}

// wantCommitted checks the output of the last action.
func (j *job) wantCommitted(want string) {
	j.t.Helper()
	if got := j.value("steps.chartest.outputs.committed"); got != want {
		j.t.Fatalf("got committed=%s, want %s", got, want)
	}
}

func (j *job) steps(steps []workflowStep) (output string, status int) {
	j.t.Helper()
	for _, step := range steps {
		printed, ended := "", 0
		switch {
		case !j.holds(step.If, status != 0):
		case strings.HasPrefix(step.Uses, "actions/upload-artifact@"):
			j.with("TO="+j.temp+"/artifacts/"+j.expand(step.With["name"]), "FROM="+j.expand(step.With["path"])).
				run(`mkdir -p "$TO" && cp "$FROM" "$TO"`)
		case strings.HasPrefix(step.Uses, "actions/checkout@"), strings.HasPrefix(step.Uses, "actions/cache@"):
		case strings.HasPrefix(step.Uses, "chartest/chartest@"):
			printed, ended = j.tryAction(step.With)
		case strings.Contains(step.Run, "${{"):
			j.t.Fatalf("a script holds an expression, so the shell would run its value:\n%s", step.Run)
		case step.Run != "":
			printed, ended = j.script(step)
		default:
			j.t.Fatalf("cannot run the step %+v", step)
		}
		output, status = output+printed, max(status, ended)
	}
	return output, status
}

// holds judges a step's condition, which is comparisons joined by &&, after a function of the status.
func (j *job) holds(condition string, failed bool) bool {
	j.t.Helper()
	runs := !failed
	for term := range strings.SplitSeq(condition, " && ") {
		switch words := strings.Fields(term); {
		case term == "":
		case term == "always()", term == "!cancelled()":
			runs = true
		case term == "failure()":
			runs = failed
		case len(words) == 3:
			runs = runs && (j.value(words[0]) == j.value(words[2])) == (words[1] == "==")
		default:
			j.t.Fatalf("cannot judge the condition %s", condition)
		}
	}
	return runs
}

func (j *job) script(step workflowStep) (output string, status int) {
	j.t.Helper()
	s := j.terminal
	for _, name := range slices.Sorted(maps.Keys(step.Env)) {
		// The test's own caches stand in for those that actions/cache restores.
		if name != "GOCACHE" && name != "GOMODCACHE" {
			s = s.with(name + "=" + j.expand(step.Env[name]))
		}
	}
	output, status = s.try(`export GITHUB_ACTION_PATH=$CHECKOUT
touch "$GITHUB_PATH" && : > "$GITHUB_OUTPUT" && PATH=$(tr '\n' : < "$GITHUB_PATH")$PATH
` + step.Run)
	for line := range strings.Lines(s.run(`cat "$GITHUB_OUTPUT"`)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.context["steps."+step.ID+".outputs."+name] = value
	}
	return output, status
}

func (j *job) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) string {
		return j.value(strings.Trim(expression, "${} "))
	})
}

func (j *job) value(expression string) string {
	if strings.HasPrefix(expression, "'") {
		return strings.Trim(expression, "'")
	}
	value, known := j.context[expression]
	if !known && !strings.HasPrefix(expression, "steps.") {
		j.t.Fatalf("no value for %s", expression)
	}
	return value
}
