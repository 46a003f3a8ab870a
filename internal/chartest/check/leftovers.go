package check

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// suspect is text in an object that looks like an accident of templating. The release's values decide whether it is.
type suspect struct {
	trace *trace
	path  data.Path
	text  string
	// line counts from 0 in the string, and lineText is that line without its indentation.
	line     int
	lineText string
	// secret is set in a Secret's data, whose text stays out of messages.
	secret bool
}

// trace is what one kind of accident leaves behind.
type trace struct {
	check string
	// marker is in every match, and far quicker to look for than the pattern, whose first group is the suspect text.
	marker  string
	pattern *regexp.Regexp
	// meaning follows the text in a message.
	meaning string
	hint    string
}

var traces = sync.OnceValue(func() []*trace {
	const missing = "is what a value that is not set prints as"
	const guard = "Give the value a default, or demand it with required."
	return []*trace{
		{TemplateLeftover, "{{", regexp.MustCompile(`(\$?` + data.PlaceholderPattern + `)`), "was never expanded", ""},
		{FormatLeftover, "<no value>", regexp.MustCompile(`(<no value>)`), missing, guard},
		{FormatLeftover, "<nil>", regexp.MustCompile(`(<nil>)`), missing, guard},
		{FormatLeftover, "%!", regexp.MustCompile(`(%![a-zA-Z]?\((?:[\w.\[\]* {}]+=[^)\n]*|MISSING|<nil>|NOVERB)\))`),
			"is printf's complaint that an argument does not fit its verb", "Use %v, or convert the argument with toString or int."},
		{FormatLeftover, "map[", regexp.MustCompile(`(?:^|[^\w.$-])(map\[(?:[a-zA-Z_][\w./-]*:[^\]\n]*)?\])`),
			"is how Go prints a map", "Print the map with toYaml or toJson."},
		{ExponentNumber, "e+", regexp.MustCompile(`(?:^|[^\d.])(\d(?:\.\d+)?e\+\d\d)`), "", ""},
	}
})

func suspectsIn(o *manifest.Object) []suspect {
	if o.Kind == "CustomResourceDefinition" {
		return nil
	}
	forHelm := kube.InstallsChart(o.Kind)
	var found []suspect
	for path, value := range data.Leaves(o.Fields) {
		text, _ := value.(string)
		secret := o.Kind == "Secret" && path[0].Name != "metadata"
		if secret && path[0].Name == "data" {
			decoded, _ := base64.StdEncoding.DecodeString(text)
			text = string(decoded)
		}
		for _, t := range traces() {
			if !strings.Contains(text, t.marker) {
				continue
			}
			if t.check == TemplateLeftover && (forHelm || namesTemplate(path)) {
				continue
			}
			found = append(found, t.suspects(path, text, secret)...)
		}
	}
	slices.SortStableFunc(found, func(a, b suspect) int { return cmp.Compare(a.path.String(), b.path.String()) })
	return found
}

func (t *trace) suspects(path data.Path, text string, secret bool) (found []suspect) {
	for i, line := range strings.Split(text, "\n") {
		if !strings.Contains(line, t.marker) || !t.worthMatching(line) {
			continue
		}
		for _, match := range t.pattern.FindAllStringSubmatch(line, -1) {
			found = append(found, suspect{trace: t, path: slices.Clone(path), text: match[1],
				line: i, lineText: strings.TrimSpace(line), secret: secret})
		}
	}
	return found
}

// namesTemplate reports whether a key is the name of a file that another program will expand.
func namesTemplate(path data.Path) bool {
	return slices.ContainsFunc([]string{"values.yaml", "helmfile.yaml", ".gotmpl"}, func(ending string) bool {
		return strings.HasSuffix(path.String(), ending+`"]`)
	})
}

func (t *trace) worthMatching(line string) bool {
	if t.check == TemplateLeftover {
		return data.HasPlaceholder(line)
	}
	// Another program's template, or a script, may well compare its own results with what Go prints for nothing.
	return t.marker[0] != '<' || !strings.Contains(line, "{{") && !strings.Contains(line, "==") && !strings.Contains(line, "!=")
}

// leftovers reports the first accident of each kind in each string.
func (r *release) leftovers(m *member) {
	var last suspect
	for _, s := range m.suspects {
		if slices.Equal(s.path, last.path) && s.trace.check == last.trace.check {
			continue
		}
		if message := r.accident(s); message != "" && !r.deliberate(s) {
			r.report(m, fault.Fault{Check: s.trace.check, Path: s.path, Message: message, Hint: s.trace.hint})
			s.pointIntoBlock(&r.Findings[len(r.Findings)-1], m.source)
			last = s
		}
	}
}

// deliberate reports whether the chart spells out a suspect's whole line, so that no action printed it. That cannot
// be told of an unexpanded template, which looks just like an action.
func (r *release) deliberate(s suspect) bool {
	return s.trace.check != TemplateLeftover && r.Spells != nil && strings.Trim(s.lineText, `"'`) != s.text && r.Spells(s.lineText)
}

// pointIntoBlock moves a finding from the key of a | block to the block's line that holds the suspect.
func (s suspect) pointIntoBlock(f *finding.Finding, source *manifest.Manifest) {
	key := f.RenderedLine - source.Line
	lines := strings.SplitN(source.Text, "\n", key+s.line+3)
	if inner := key + 1 + s.line; inner < len(lines) && !strings.Contains(lines[key], s.text) && strings.Contains(lines[inner], s.text) {
		f.RenderedLine = source.Line + inner
	}
}

// accident explains a suspect, or returns "" if it is innocent.
func (r *release) accident(s suspect) string {
	shown := fault.Quote(s.text)
	if s.secret {
		shown = fault.Quote(s.trace.marker + "…")
	}
	switch s.trace.check {
	case ExponentNumber:
		number, _ := strconv.ParseFloat(s.text, 64)
		// The user may have written the number so, in a string.
		path, found := findValue(r.Values, func(v any) bool { return v == number && fmt.Sprint(v) == s.text })
		switch {
		case !found:
			return ""
		case s.secret:
			return "a number from the values is printed with an exponent"
		}
		return fmt.Sprintf("%s is %s, but is printed as %s", path, strconv.FormatFloat(number, 'f', -1, 64), s.text)
	case TemplateLeftover:
		if isGrafanas(s.text, r.Values) {
			return ""
		}
	default:
		if _, written := findValue(r.Values, func(v any) bool { return strings.Contains(data.At[string](v), s.text) }); written {
			return ""
		}
	}
	return shown + " " + s.trace.meaning
}

// isGrafanas reports whether a template reads the .Values of a Grafana alert, whose keys name its queries: capital
// letters by default, each with a .Value and .Labels.
func isGrafanas(text string, values map[string]any) bool {
	_, rest, found := strings.Cut(text, ".Values.")
	keys := strings.FieldsFunc(rest, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if !found || text[0] == '$' || len(keys) == 0 {
		return false
	}
	_, isOurs := values[keys[0]]
	return !isOurs && (unicode.IsUpper(rune(keys[0][0])) || len(keys) > 1 && (keys[1] == "Value" || keys[1] == "Labels"))
}

// findValue returns the path of the first scalar in the values that meets a condition.
func findValue(values map[string]any, matches func(any) bool) (data.Path, bool) {
	for path, value := range data.Leaves(values) {
		if matches(value) {
			return path, true
		}
	}
	return nil, false
}
