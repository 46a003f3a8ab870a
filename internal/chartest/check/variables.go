package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// unexpanded is a $(NAME) that the container's env does not define in time. Its envFrom still may.
type unexpanded struct {
	fault.Fault
	name    string
	envFrom []any
}

var (
	// variableOrEscape reads as the kubelet does, for which $$ is one dollar.
	variableOrEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\(([^)]*)\)`) })
	// noCommand matches a name that no shell would be asked to run, as it would $(hostname).
	noCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z][A-Z0-9_]{2,}$`) })
	// fromCluster matches the variables that the kubelet makes for Services, and those that the Job controller and
	// widespread webhooks add.
	fromCluster = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`_SERVICE_(HOST|PORT)|_PORT_\d+_|^KUBERNETES_PORT$|^JOB_COMPLETION_INDEX$|` +
			`^(AWS_(DEFAULT_)?REGION|AWS_ROLE_ARN|AWS_WEB_IDENTITY_TOKEN_FILE|AZURE_(CLIENT|TENANT)_ID|DD_AGENT_HOST)$`)
	})
)

func variablesIn(text string) (names []string) {
	if !strings.Contains(text, "$(") {
		return nil
	}
	for _, match := range variableOrEscape().FindAllStringSubmatch(text, -1) {
		if match[1] != "" && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

func unexpandedIn(f *facts) (found []unexpanded) {
	if !f.runsPodsAsWritten() {
		return nil
	}
	for _, c := range f.pods.containers {
		found = append(found, c.unexpanded()...)
	}
	return found
}

// unexpanded returns the first use of each variable that comes too early, or that has no definition.
func (c container) unexpanded() (found []unexpanded) {
	env := data.At[[]any](c.fields, "env")
	// positions holds where each variable is first defined.
	positions, told := make(map[string]int, len(env)), map[string]bool{}
	for i, variable := range slices.Backward(env) {
		positions[data.At[string](variable, "name")] = i
	}
	// read judges a text that sees so many of the variables.
	read := func(path data.Path, text string, known int) {
		for _, name := range variablesIn(text) {
			at, isDefined := positions[name]
			isKnown := isDefined && at < known
			if isKnown || told[name] {
				continue
			}
			u := unexpanded{fault.Fault{Path: path}, name, data.At[[]any](c.fields, "envFrom")}
			switch {
			case at > known:
				u.Check, u.Other, u.Role = VariableOrder, c.path.Key("env").Item(at).Key("name"), "it is defined at"
				u.Message = fmt.Sprintf("$(%s) stays as it is written: env[%d] defines it only later", name, at)
			case strings.Contains(strings.TrimSpace(text), "\n"):
				// A script or a file may have its own use for this syntax.
				continue
			case noCommand().MatchString(name) && !fromCluster().MatchString(name):
				u.Check = UndefinedVariable
				u.Message = fmt.Sprintf("$(%s) is not expanded: container %s has no such variable by then", name, fault.Quote(c.name))
			default:
				continue
			}
			found, told[name] = append(found, u), true
		}
	}
	for i, variable := range env {
		read(c.path.Key("env").Item(i).Key("value"), data.At[string](variable, "value"), i)
	}
	for _, list := range []string{"command", "args"} {
		for i, word := range data.At[[]any](c.fields, list) {
			read(c.path.Key(list).Item(i), data.At[string](word), len(env))
		}
	}
	for i, mount := range data.At[[]any](c.fields, "volumeMounts") {
		read(c.path.Key("volumeMounts").Item(i).Key("subPathExpr"), data.At[string](mount, "subPathExpr"), len(env))
	}
	return found
}

func (r *release) variables(m *member) {
	for _, u := range m.unexpanded {
		if !slices.ContainsFunc(u.envFrom, func(source any) bool { return r.mayGive(m, source, u.name) }) {
			r.report(m, u.Fault)
		}
	}
}

// mayGive reports whether an item of envFrom has a variable, or is outside the release and so may have any.
func (r *release) mayGive(user *member, source any, variable string) bool {
	key, hasPrefix := strings.CutPrefix(variable, data.At[string](source, "prefix"))
	if !hasPrefix {
		return false
	}
	kind, name := "ConfigMap", data.At[string](source, "configMapRef", "name")
	if name == "" {
		kind, name = "Secret", data.At[string](source, "secretRef", "name")
	}
	holder := graph.FirstOf(r.graph.NamedIn(kind, name, user.namespace), func(n *graph.Node) bool { return n.BuiltIn })
	if holder == nil {
		return true
	}
	_, inData := data.Get(holder.Fields, "data", key)
	_, inStringData := data.Get(holder.Fields, "stringData", key)
	return inData || inStringData
}
