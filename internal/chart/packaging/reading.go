package packaging

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gobwas/glob"

	"github.com/chartest/chartest/internal/chart"
)

// A reading is what a chart's templates may ask of .Files, under any values.
// It is taken from the text, because a render shows only the branches that it takes.
type reading struct {
	// patterns are the names and globs that are asked for.
	patterns []pattern
	// whole says that .Files is ranged over or printed, and computes that a name is not written in place.
	whole, computes bool
}

type pattern struct {
	text string
	glob glob.Glob
}

var (
	action = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	// A call has a method of .Files, and perhaps a literal argument. A variable may stand for .Files.
	call = regexp.MustCompile(`(\.Files|\$\w*|\)|[\s({-])\.(?:Get|GetBytes|Glob|Lines)\b\s*(?:\\?"([^"\\]*)\\?"|` +
		"`([^`]*)`)?")
	wholeUse = regexp.MustCompile(`(?:range|to[A-Z]\w+|len|keys)\b[^|]*\.Files[\s)-]*(?:\}\}|\|)|\.Files\s*\||\.Files\.As`)
	word     = regexp.MustCompile(`[\w./*?%-]+`)
	verb     = regexp.MustCompile(`%[a-z]`)
	comment  = regexp.MustCompile(`(?m)(^|\s)#.*`)
)

func read(dir string) *reading {
	loaded, err := chart.Load(dir)
	if err != nil {
		return &reading{computes: true}
	}
	// Any file may reach tpl, and any chart's helpers may be given this chart's .Files.
	var sources []string
	for _, file := range loaded.Files() {
		isProse := path.Ext(file.Name) == ".md" || path.Ext(file.Name) == ".go" || strings.Contains(file.Name, "golden/")
		if !isProse && !strings.HasPrefix(file.Name, "charts/") {
			sources = append(sources, string(file.Data))
		}
	}
	for _, sub := range loaded.All()[1:] {
		for _, file := range sub.Templates() {
			if chart.IsHelper(file.Name) {
				sources = append(sources, string(file.Data))
			}
		}
	}

	r := &reading{}
	if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, "Files") }) {
		return r
	}
	var actions []string
	for _, source := range sources {
		actions = append(actions, action.FindAllString(source, -1)...)
	}
	for _, text := range actions {
		if strings.HasPrefix(strings.TrimLeft(text, "{- "), "/*") {
			continue
		}
		r.whole = r.whole || wholeUse.MatchString(text)
		for _, match := range call.FindAllStringSubmatch(text, -1) {
			if name := match[2] + match[3]; name != "" {
				r.add(name)
			} else {
				r.computes = true
			}
		}
	}
	if r.computes {
		// A computed name comes from the values or from another string. One without a letter, such as "%s", names nothing.
		values, _ := loaded.File("values.yaml")
		for _, text := range append(actions, comment.ReplaceAllString(string(values), "")) {
			for _, name := range word.FindAllString(verb.ReplaceAllString(text, "*"), -1) {
				if strings.ContainsFunc(name, unicode.IsLetter) {
					r.add(name)
				}
			}
		}
	}
	return r
}

func (r *reading) add(text string) {
	compiled, err := glob.Compile(text, '/')
	if err != nil {
		compiled = glob.MustCompile("**") // As in Helm.
	}
	r.patterns = append(r.patterns, pattern{text, compiled})
}

// reads reports whether the render may depend on a file.
func (r *reading) reads(name string) bool {
	return r.whole || r.names(name) || matchesAny(r.patterns, name)
}

// names reports whether a file is read on purpose, and not only because a pattern is wide.
func (r *reading) names(name string) bool {
	return strings.HasPrefix(name, "templates/") || strings.HasPrefix(name, "crds/") ||
		slices.ContainsFunc(r.patterns, func(p pattern) bool { return p.text[0] != '*' && p.matches(name) })
}

func (p pattern) matches(name string) bool { return p.text == name || p.glob.Match(name) }

func matchesAny(patterns []pattern, name string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.matches(name) })
}
