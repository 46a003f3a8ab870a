package compare

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A passage is a string that a program reads, and in which it may find the name of an object.
type passage struct {
	path data.Path
	text string
}

type passagesKey struct{}

// passagesOf returns an object's variables, arguments, annotations and data, a Secret's decoded. Of a custom resource
// it returns all strings but labels.
func passagesOf(n *graph.Node) []passage {
	return manifest.Memo(n.Object, passagesKey{}, func() (found []passage) {
		fields := n.Fields
		if n.Kind == "CustomResourceDefinition" {
			fields = map[string]any{"metadata": fields["metadata"]}
		}
		for path, value := range data.Leaves(fields) {
			text, isText := value.(string)
			if !isText || !isReadByProgram(n, path) {
				continue
			}
			if n.Is("Secret") && path[0].Name == "data" {
				decoded, _ := base64.StdEncoding.DecodeString(text) // a check reports what is not base64
				text = string(decoded)
			}
			found = append(found, passage{slices.Clone(path), text})
		}
		return found
	})
}

func isReadByProgram(n *graph.Node, path data.Path) bool {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(path, func(step data.Step) bool { return slices.Contains(keys, step.Name) })
	}
	switch {
	case has("annotations", "command", "args", "resourceNames", "externalName"):
		return true
	case has("env"):
		return path[len(path)-1].Name == "value"
	case n.BuiltIn:
		return path[0].Name == "data" || path[0].Name == "stringData"
	}
	return !has("metadata", "labels", "matchLabels", "matchExpressions", "selector", "volumes", "containers")
}

// passageAt returns the text at a path, which is empty if there is none.
func passageAt(n *graph.Node, path data.Path) string {
	for _, p := range passagesOf(n) {
		if slices.Equal(p.path, path) {
			return p.text
		}
	}
	return ""
}

// A word is a run of the characters of a name, within its line.
type word struct {
	line       string
	start, end int
}

func (w word) String() string { return w.line[w.start:w.end] }
func (w word) before() string { return w.line[:w.start] }
func (w word) after() string  { return w.line[w.end:] }

func isInWord(c byte) bool {
	isLetter := 'a' <= c|' ' && c|' ' <= 'z'
	isDigit := '0' <= c && c <= '9'
	return isLetter || isDigit || c == '-' || c == '_'
}

func wordsOf(line string) (words []word) {
	for start := 0; start < len(line); start++ {
		end := start
		for end < len(line) && isInWord(line[end]) {
			end++
		}
		if end > start {
			words, start = append(words, word{line, start, end}), end
		}
	}
	return words
}

// countWord returns how often a text has a word, other than as part of a longer one.
func countWord(text, wanted string) (count int) {
	for from := 0; wanted != ""; {
		at := strings.Index(text[from:], wanted)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(wanted)
		startsWord := start == 0 || !isInWord(text[start-1])
		endsWord := end == len(text) || !isInWord(text[end])
		if startsWord && endsWord {
			count++
		}
		from = end
	}
	return count
}

// A mention is a word of a passage that names objects of the release, beside what stands there in another render.
type mention struct {
	passage
	was, is word
	// targets are the objects that it may mean. If isHost, it is part of an address and they are Services.
	targets []*graph.Node
	isHost  bool
	// textNow is the whole passage in the other render.
	textNow string
}

// mentionsIn returns the mentions in an object that can be followed into its counterpart. A rename swaps words, so a
// word keeps its place in a line that keeps its number of words.
func (r *release) mentionsIn(n, counterpart *graph.Node) (found []mention) {
	for _, p := range passagesOf(n) {
		if !r.mayMention(p.text) || !isSamePlace(n, counterpart, p.path) {
			continue
		}
		var textNow string
		var linesNow []string
		lines := strings.Split(p.text, "\n")
		for i, line := range lines {
			words := wordsOf(line)
			for j, w := range words {
				targets, isHost := r.meantBy(w)
				if targets == nil {
					continue
				}
				if linesNow == nil {
					textNow = passageAt(counterpart, p.path)
					linesNow = strings.Split(textNow, "\n")
				}
				if len(linesNow) != len(lines) || textNow == "" {
					continue
				}
				if now := wordsOf(linesNow[i]); len(now) == len(words) {
					found = append(found, mention{p, w, now[j], targets, isHost, textNow})
				}
			}
		}
	}
	return found
}

// mayMention spares most long texts, such as dashboards, from being cut into words.
func (r *release) mayMention(text string) bool {
	return strings.Contains(text, r.name) || r.First(func(n *graph.Node) bool {
		return n.Is("Service") && !strings.Contains(n.Name, r.name) && strings.Contains(text, n.Name)
	}) != nil
}

var (
	// hostStart matches what stands before a host, and hostEnd what follows a Service's name in one.
	hostStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://|://\S*@|-\d+\.)$`) })
	hostEnd   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\.([\w-]+|\$[({]?\w+[)}]?)(\.svc\b[\w.-]*)?)?(?::(\d+)\b)?(\.\w)?`)
	})
)

// address returns the namespace and the port that follow a word. It is no Service's address if a domain follows.
func (w word) address() (namespace, port string, isInCluster bool) {
	parts := hostEnd().FindStringSubmatch(w.after())
	return parts[1], parts[3], parts[4] == ""
}

// meantBy returns the objects that a word names. A name as plain as "web" counts only in an address. One that is built
// from the release's counts wherever it stands alone.
func (r *release) meantBy(w word) (targets []*graph.Node, isHost bool) {
	name := w.String()
	services := r.Named("Service", name)
	isOwn := name != r.name && strings.Contains(name, r.name)
	if len(services) > 0 {
		namespace, port, isInCluster := w.address()
		isQualified := namespace == services[0].Namespace || strings.HasPrefix(namespace, "$")
		fitsPort := isOwn || slices.Contains(servicePorts(services[0]), port)
		hasPort := port != "" && fitsPort
		switch {
		case !isInCluster, namespace != "" && !isQualified:
			return nil, false
		case namespace == services[0].Namespace, hasPort, hostStart().MatchString(w.before()):
			return services, true
		}
	}
	if !isOwn {
		return nil, false
	}
	inPath := strings.HasSuffix(w.before(), "/") && !strings.HasSuffix(w.before(), r.namespace+"/")
	if inPath || strings.HasSuffix(w.before(), ".") || strings.IndexAny(w.after(), "./") == 0 {
		return nil, false
	}
	for _, kind := range []string{"Service", "Secret", "ConfigMap", "Certificate"} {
		targets = append(targets, r.Named(kind, name)...)
	}
	if targets == nil {
		return nil, false
	}
	// Any namesake may be the one that is meant.
	for i := range r.Nodes {
		if n := &r.Nodes[i]; n.Name == name && !slices.Contains(targets, n) {
			targets = append(targets, n)
		}
	}
	return targets, false
}

// namespace returns the namespace that is written with a name, as in NAME.NAMESPACE and NAMESPACE/NAME, or "".
func (m mention) namespace(w word) string {
	if m.isHost {
		namespace, _, _ := w.address()
		return namespace
	}
	before, hasSlash := strings.CutSuffix(w.before(), "/")
	if words := wordsOf(before); hasSlash && len(words) > 0 {
		return words[len(words)-1].String()
	}
	return ""
}

// valuesSpell reports whether a name or a number is written in the values, where it is the user's to change along with
// what it stands for. A name also counts where a template in a value builds it from the release's.
// The values of some options may be left out.
func (r *release) valuesSpell(text string, except ...*space.Option) bool {
	ending, isOwn := strings.CutPrefix(text, r.name+"-")
	for path, value := range data.Leaves(r.Values) {
		written := fmt.Sprint(value)
		isHere := func(o *space.Option) bool { return slices.Equal(o.Knob.Value.Path(), path) }
		if countWord(written, text) > 0 && !slices.ContainsFunc(except, isHere) {
			return true
		}
		if isOwn && strings.Contains(written, "}}-"+ending) {
			return true
		}
	}
	return false
}
