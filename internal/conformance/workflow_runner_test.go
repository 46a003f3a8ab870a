//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// A workflowRunner runs the shell steps of workflows and of our action as GitHub's runner does. It leaves out
// GitHub's own actions, whose work the test does: the checkout is the terminal's folder, and Go is installed.
type workflowRunner struct {
	terminal
	// context gives the value of each ${{ expression }}.
	context map[string]string
	temp    string
}

type workflowStep struct {
	Uses, Run string
	With, Env map[string]string
}

func (r workflowRunner) read(name string, into any) {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", name))
	if err == nil {
		err = yaml.Unmarshal(data, into)
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

// workflow runs an example, and fails the test unless it ends with the status and prints the texts.
func (r workflowRunner) workflow(name string, wantStatus int, texts ...string) {
	r.t.Helper()
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	r.read("integrations/workflows/"+name, &workflow)
	for _, job := range workflow.Jobs {
		output, status := r.steps(job.Steps)
		r.judge(name, output, status, wantStatus, texts)
	}
}

func (r workflowRunner) action(inputs map[string]string) (output string, status int) {
	r.t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []workflowStep }
	}
	r.read("action.yml", &action)
	r.context = map[string]string{"runner.temp": r.temp}
	for name, input := range action.Inputs {
		r.context["inputs."+name] = input.Default
	}
	for name, value := range inputs {
		if _, known := action.Inputs[name]; !known {
			r.t.Fatalf("the action has no input %s", name)
		}
		r.context["inputs."+name] = value
	}
	return r.steps(action.Runs.Steps)
}

func (r workflowRunner) steps(steps []workflowStep) (output string, status int) {
	r.t.Helper()
	for _, step := range steps {
		var printed string
		switch {
		case strings.HasPrefix(step.Uses, "actions/"):
		case strings.HasPrefix(step.Uses, "chartest/chartest@"):
			printed, status = r.action(step.With)
		case strings.Contains(step.Run, "${{"):
			r.t.Fatalf("a script holds an expression, so the shell would run its value:\n%s", step.Run)
		case step.Run != "":
			printed, status = r.script(step)
		default:
			r.t.Fatalf("cannot run the step %+v", step)
		}
		if output += printed; status != 0 {
			break
		}
	}
	return output, status
}

func (r workflowRunner) script(step workflowStep) (output string, status int) {
	r.t.Helper()
	s := r.with("RUNNER_TEMP="+r.temp, "GITHUB_WORKSPACE="+r.dir,
		"GITHUB_PATH="+r.temp+"/path", "GITHUB_OUTPUT="+r.temp+"/output", "GITHUB_STEP_SUMMARY="+r.temp+"/summary")
	for _, name := range slices.Sorted(maps.Keys(step.Env)) {
		// The test's own caches stand in for those that actions/cache restores.
		if name != "GOCACHE" && name != "GOMODCACHE" {
			s = s.with(name + "=" + r.expand(step.Env[name]))
		}
	}
	if added, err := os.ReadFile(r.temp + "/path"); err == nil {
		s = s.with(fmt.Sprintf("PATH=%s%s", strings.ReplaceAll(string(added), "\n", ":"), os.Getenv("PATH")))
	}
	return s.try("export GITHUB_ACTION_PATH=$CHECKOUT\n" + step.Run)
}

func (r workflowRunner) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) string {
		value, known := r.context[strings.Trim(expression, "${} ")]
		if !known {
			r.t.Fatalf("no value for %s", expression)
		}
		return value
	})
}
