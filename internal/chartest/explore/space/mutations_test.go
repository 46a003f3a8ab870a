package space

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/chart/testchart"
	"github.com/chartest/chartest/internal/render"
)

// filesOf returns the files of an archive's chart, and apart from them its file "want".
func filesOf(t *testing.T, path string) (files map[string]string, want string) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range archive.Files {
		if file.Name == "want" {
			want = string(file.Data)
		} else if !strings.HasPrefix(file.Name, "mended/") {
			files[file.Name] = string(file.Data)
		}
	}
	return files, want
}

func spaceOf(t *testing.T, files map[string]string) *Space {
	t.Helper()
	return New(testchart.Load(t, files), nil, nil, render.Target{})
}

// TestMutations holds each mutation to the archive of its name, whose file "want" lists all that it offers there.
// The other values of that chart are near misses.
func TestMutations(t *testing.T) {
	for _, m := range Mutations() {
		t.Run(m.Name, func(t *testing.T) {
			files, want := filesOf(t, filepath.Join("testdata", m.Name+".txtar"))
			var got strings.Builder
			for _, k := range spaceOf(t, files).Knobs {
				options := slices.DeleteFunc(slices.Clone(k.Options), func(o *Option) bool { return o.Mutation != m.Name })
				for _, o := range options[:min(len(options), 3)] {
					got.WriteString(describe(t, o))
				}
			}
			if diff := cmp.Diff(want, got.String()); diff != "" || want == "" {
				t.Errorf("options (-want +got):\n%s", diff)
			}
		})
	}
}

func describe(t *testing.T, o *Option) string {
	t.Helper()
	name := o.Knob.Name
	if o.Knob.Value != nil {
		name = o.Knob.Value.String()
	}
	content, err := json.Marshal(o.Data)
	if err != nil || o.Why == "" {
		t.Errorf("%s has the reason %q, and the error %v", name, o.Why, err)
	}
	if o.Items > 0 {
		content = fmt.Appendf(nil, "%d items", o.Items)
	}
	return fmt.Sprintf("%s %s %s\n", name, [...]string{"sure", "shaped", "guessed"}[o.Trust], content)
}

// tried lists the mutations that apply to each value, with their trust. It spells each key by its former name.
func tried(m *Space, former *strings.Replacer) (lines []string) {
	for _, k := range m.Knobs[1:] {
		for _, mutation := range Mutations() {
			if k.Value == nil || !mutation.appliesTo(k) {
				continue
			}
			for _, o := range mutation.offer(k) {
				lines = append(lines, fmt.Sprint(former.Replace(k.Value.String()), " ", mutation.Name, " ", o.Trust))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// renameKeys gives each key that templates read a new name, in the values, the schema and the actions of templates.
// It leaves the keys that are also fields of a block which is passed on whole, and those that Helm reads.
func renameKeys(files map[string]string, m *Space, newName func() string) (map[string]string, *strings.Replacer) {
	isFixed := func(k *Knob) bool {
		for above := k; above.Parent != nil; above = above.Parent {
			if above.Value.Subchart || above.Name == "global" || above.Name == "tags" || above != k && above.Value.Whole() {
				return true
			}
		}
		return false
	}
	var unread strings.Builder
	for _, k := range m.Knobs[1:] {
		if k.Value != nil && k.Value.Whole() {
			fmt.Fprint(&unread, k.Base, k.examples)
		}
	}
	names, back := map[string]string{}, []string{}
	for _, k := range m.Knobs {
		isKept := slices.ContainsFunc(m.ByName[k.Name], isFixed) || strings.Contains(unread.String(), k.Name)
		if k.IsField() && k.Parent != nil && names[k.Name] == "" && !isKept {
			names[k.Name] = fmt.Sprintf("k%03d%s", len(names), newName())
			back = append(back, names[k.Name], k.Name)
		}
	}
	rename := func(text, pattern string) string {
		key := regexp.MustCompile(pattern)
		return key.ReplaceAllStringFunc(text, func(match string) string {
			old := key.FindStringSubmatch(match)[1]
			if names[old] == "" {
				return match
			}
			return strings.Replace(match, old, names[old], 1)
		})
	}
	renamed := map[string]string{}
	for name, text := range files {
		switch filepath.Base(name) {
		case "Chart.yaml":
		case "values.yaml", "README.md":
			text = rename(text, `(\w+):(?:\s|$)`)
		case "values.schema.json":
			text = rename(text, `"(\w+)"`)
		default:
			text = regexp.MustCompile(`(?s)\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(action string) string {
				if strings.Contains(action, "hasKey") || strings.Contains(action, "dict") {
					action = rename(action, `"(\w+)"`)
				}
				return rename(action, `\.(\w+)`)
			})
		}
		renamed[name] = text
	}
	return renamed, strings.NewReplacer(back...)
}

// TestNamesChooseNoMutation renames the keys of every chart of the tests, to words that the table of names has and
// to others.
func TestNamesChooseNoMutation(t *testing.T) {
	words := []string{"zq", "password", "enabled", "name", "kind", "override", "extra", "things", "bytes", "value"}
	for _, r := range rows() {
		words = append(words, strings.Fields(r.Words)...)
	}
	own, _ := filepath.Glob("testdata/*.txtar")
	others, _ := filepath.Glob("../testdata/*/*.txtar")
	renamings := 0
	for _, path := range append(own, others...) {
		files, _ := filesOf(t, path)
		original := spaceOf(t, files)
		want := tried(original, strings.NewReplacer())
		for seed := range uint64(3) {
			random := rand.New(rand.NewPCG(seed, uint64(len(path))))
			renamed, former := renameKeys(files, original, func() string {
				word := words[random.IntN(len(words))]
				return strings.ToUpper(word[:1]) + word[1:]
			})
			if renamed["values.yaml"] != files["values.yaml"] {
				renamings++
			}
			if diff := cmp.Diff(want, tried(spaceOf(t, renamed), former)); diff != "" {
				t.Errorf("%s, seed %d (-before +after):\n%s", path, seed, diff)
				break
			}
		}
	}
	if renamings < 100 {
		t.Errorf("only %d charts had a key renamed", renamings)
	}
}

func TestManualListsEachMutation(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/exploring.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range Mutations() {
		if row := fmt.Sprintf("| `%s` | %s |", m.Name, m.Doc); !strings.Contains(string(manual), row) {
			t.Errorf("docs/exploring.md lacks the row\n%s", row)
		}
	}
}

func TestSecondNameAddsNothingAfterAClosingMark(t *testing.T) {
	for _, text := range []string{`"1"`, `'a'`, `[a]`, `{{ a }}`} {
		if got := SecondName(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}
