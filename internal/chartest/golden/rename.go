package golden

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/kube/manifest"
)

// A scope is a name of default's, and the key under which it is meant. The empty key stands for all others.
type scope struct{ name, key string }

const scopeSeparator = " in "

func (s scope) String() string {
	if s.key == "" {
		return s.name
	}
	return s.name + scopeSeparator + s.key
}

// renames says what a case calls the things that default names otherwise.
type renames map[scope]string

// replace changes whole words from left to right. The longest name wins, and then the one with a key.
func (r renames) replace(key, text string) string {
	var present []scope
	for s := range r {
		if inScope := s.key == "" || s.key == key; inScope && strings.Contains(text, s.name) {
			present = append(present, s)
		}
	}
	if present == nil {
		return text
	}
	slices.SortFunc(present, func(a, b scope) int { return cmp.Or(len(b.name)-len(a.name), len(b.key)-len(a.key)) })
	var b strings.Builder
	for at := 0; at < len(text); {
		found := slices.IndexFunc(present, func(s scope) bool {
			isWhole := !continuesWord(text, at-1) && !continuesWord(text, at+len(s.name))
			return isWhole && strings.HasPrefix(text[at:], s.name)
		})
		if found < 0 {
			b.WriteByte(text[at])
			at++
			continue
		}
		b.WriteString(r[present[found]])
		at += len(present[found].name)
	}
	return b.String()
}

// renamed returns the file as it would be under other names.
func (f *file) renamed(r renames) (*file, error) {
	if len(r) == 0 {
		return f, nil
	}
	view := &file{path: f.path, documents: slices.Clone(f.documents)}
	for i, d := range f.documents {
		o, err := d.object()
		if err != nil {
			return nil, err
		}
		if edited := editObject(o, r.replace); edited != o {
			view.documents[i] = documentOf(f.path, edited)
		}
	}
	view.nameDocuments()
	return view, nil
}

// findRenames returns the renames that explain most of the differences between base's strings and the objects'.
// It only saves lines: whatever a rename gets wrong is stored as a change.
func findRenames(base *file, objects []*manifest.Object) (renames, error) {
	before := heads(base.documents, objects...)
	sources := pairRenamed(before, objects)
	proposed := map[[2]string]bool{}
	for to, from := range sources {
		if from >= 0 {
			proposeRenames(before[from], objects[to], proposed)
		}
	}
	if len(proposed) == 0 {
		return nil, nil
	}
	// An object that keeps its partner saves all its lines.
	const objectWeight = 10
	weights := map[counterpart]int{}
	for to, from := range sources {
		if from < 0 {
			continue
		}
		was, err := base.documents[from].object()
		if err != nil {
			return nil, err
		}
		weights[counterpart{"name", was.Name, objects[to].Name}] += objectWeight
		eachCounterpart("", was.Fields, objects[to].Fields, func(c counterpart) { weights[c]++ })
	}
	options := optionsOf(proposed, weights)
	chosen := renames{}
	for {
		best, bestGain := option{}, 1
		for _, o := range options {
			if gain := o.gain(chosen, weights); gain > bestGain {
				best, bestGain = o, gain
			}
		}
		if best.name == "" {
			return chosen, nil
		}
		chosen[best.scope] = best.to
	}
}

var (
	namePattern = regexp.MustCompile(`^[[:alnum:]][\w.:-]*$`)
	wordPattern = regexp.MustCompile(`[[:alnum:]]+|[^[:alnum:]]`)
)

// proposeRenames adds each old and new text by which the names, namespaces or labels of two objects differ.
// A version is no name: a golden that held default's would change with every bump.
func proposeRenames(was, is *manifest.Object, proposed map[[2]string]bool) {
	eachCounterpart("", was.Fields["metadata"], is.Fields["metadata"], func(c counterpart) {
		if c.was == c.is || c.key == versionLabel || holdsVersion.MatchString(c.was) {
			return
		}
		from, to := differingWords(c.was, c.is)
		// With the words before it, a name may be told from others that stay.
		before, _, _ := strings.Cut(c.was, from)
		for _, pair := range [][2]string{{c.was, c.is}, {before + from, before + to}, {from, to}} {
			if namePattern.MatchString(pair[0]) && namePattern.MatchString(pair[1]) {
				proposed[pair] = true
			}
		}
	})
}

// differingWords takes away the words with which two names both end or start, but leaves each at least one.
func differingWords(a, b string) (was, is string) {
	x, y := wordPattern.FindAllString(a, -1), wordPattern.FindAllString(b, -1)
	for len(x) > 1 && len(y) > 1 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	for len(x) > 1 && len(y) > 1 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	return strings.Join(x, ""), strings.Join(y, "")
}

// An option is a rename that may be chosen, with the strings that it bears on.
type option struct {
	scope
	to       string
	evidence []counterpart
}

// optionsOf returns each proposal for all keys and for each key alone, and for each key the option to keep the name.
// Of two that gain as much, the earlier is the better.
func optionsOf(proposed map[[2]string]bool, weights map[counterpart]int) []option {
	targets := map[string][]string{}
	for pair := range proposed {
		targets[pair[0]] = append(targets[pair[0]], pair[1])
	}
	var options []option
	for name, tos := range targets {
		byKey := map[string][]counterpart{}
		for c := range weights {
			if strings.Contains(c.was, name) {
				byKey[""] = append(byKey[""], c)
				if c.key != "" {
					byKey[c.key] = append(byKey[c.key], c)
				}
			}
		}
		for key, evidence := range byKey {
			for _, to := range append(tos, name) {
				options = append(options, option{scope{name, key}, to, evidence})
			}
		}
	}
	slices.SortFunc(options, func(a, b option) int {
		return cmp.Or(cmp.Compare(a.key, b.key), len(b.name)-len(a.name),
			cmp.Compare(a.name, b.name), cmp.Compare(a.to, b.to))
	})
	return options
}

// gain weighs the strings that the option would make right against those that it would make wrong.
func (o option) gain(chosen renames, weights map[counterpart]int) (gain int) {
	if _, taken := chosen[o.scope]; taken {
		return 0
	}
	with := maps.Clone(chosen)
	with[o.scope] = o.to
	for _, c := range o.evidence {
		if with.replace(c.key, c.was) == c.is {
			gain += weights[c]
		}
		if chosen.replace(c.key, c.was) == c.is {
			gain -= weights[c]
		}
	}
	// One string is enough for an exception, so that further objects with the same label need no line of their own.
	if _, isException := chosen[scope{name: o.name}]; isException {
		return 2 * gain
	}
	return gain
}
