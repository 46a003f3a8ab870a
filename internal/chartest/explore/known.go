package explore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
)

// KnownFile, in the tests folder, lists the findings that are not to be reported.
const KnownFile = "known.yaml"

// A knownFinding names a finding by what survives edits elsewhere in its file. A field that is empty matches all.
type knownFinding struct {
	Check string `json:"check"`
	File  string `json:"file,omitempty"`
	// Source is the text of the template line.
	Source string `json:"source,omitempty"`
	Path   string `json:"path,omitempty"`
	// Keys are values to blame. One of them is enough to match, since a fault may be reached in several ways.
	Keys []string `json:"keys,omitempty"`
	// Note is the user's own.
	Note string `json:"note,omitempty"`
}

type knownList struct {
	Known []knownFinding `json:"known"`
}

func (p place) asKnown() knownFinding {
	f := p.finding
	known := knownFinding{Check: f.Check, File: f.File, Source: p.source, Path: generalised(f.Path).String()}
	for _, key := range p.keys {
		known.Keys = append(known.Keys, key.String())
	}
	return known
}

// matches reports whether the entry names any place of a report.
func (k knownFinding) matches(r report) bool { return slices.ContainsFunc(r.places, k.names) }

func (k knownFinding) names(p place) bool {
	fits := func(want, got string) bool { return want == "" || want == got }
	if k.Check != p.finding.Check || !fits(k.File, p.finding.File) || !fits(k.Source, p.source) {
		return false
	}
	if k.Path != "" && !spells(k.Path, p.finding.Path, true) {
		return false
	}
	isBlamed := func(key string) bool {
		return slices.ContainsFunc(p.keys, func(path data.Path) bool { return spells(key, path, false) })
	}
	return len(k.Keys) == 0 || slices.ContainsFunc(k.Keys, isBlamed)
}

var madeUpWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.my-[\w-]+`) })

// spells reports whether text stands for a path, which may have been generalised. Files of the first release have a
// key after a dot or in brackets whatever it holds, and in quotes if it holds a brace. No parser can tell where such a
// key ends, so the path leads the way through the text.
func spells(text string, path data.Path, isGeneral bool) bool {
	dotted := func(text string) string {
		if text == "" || text[0] == '[' || text[0] == '{' {
			return text
		}
		return "." + text
	}
	var from func(i int, text string) bool
	from = func(i int, text string) bool {
		if i == len(path) {
			return text == ""
		}
		name := path[i].Name
		spellings := []string{dotted(path[i : i+1].String())}
		if path[i].Kind == data.Field {
			spellings = append(spellings, "."+name, "["+name+"]", "["+strconv.Quote(name)+"]")
		}
		if isGeneral {
			spellings = append(spellings, madeUpWord().ReplaceAllString("."+name, "[]"))
			if generalised(path)[i].Kind == data.Each || strings.ContainsAny(name, "{}") {
				spellings = append(spellings, "[]")
			}
		}
		return slices.ContainsFunc(spellings, func(spelling string) bool {
			rest, found := strings.CutPrefix(text, spelling)
			return found && from(i+1, rest)
		})
	}
	return from(0, dotted(text))
}

// knownPath returns the list in a tests folder, however its extension is spelt, or where a new one belongs.
func knownPath(tests string) (string, error) {
	paths, err := yamlfile.List(tests)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		stem, _ := yamlfile.Stem(path)
		return stem != "known" || strings.EqualFold(filepath.Ext(path), ".json")
	})
	if len(paths) > 1 {
		return "", fmt.Errorf("%s and %s both list known findings; keep one", paths[0], paths[1])
	}
	return append(paths, filepath.Join(tests, KnownFile))[0], err
}

func readKnown(tests string) ([]knownFinding, error) {
	if tests == "" {
		return nil, nil
	}
	path, err := knownPath(tests)
	if err != nil {
		return nil, err
	}
	file, err := yamlfile.ReadOwn(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// Accept would drop for good what a second key or document hides.
	if at := slices.IndexFunc(file.Pitfalls, func(p *yamlfile.Error) bool { return p.Lossy || p.LossyInHelm3 }); at >= 0 {
		return nil, file.Pitfalls[at]
	}
	var list knownList
	if err := yaml.UnmarshalStrict([]byte(asJSON(file.Data)), &list); err != nil {
		return nil, fmt.Errorf("%s: want `known:` and a list of entries with check, file, source, path, keys and note: %w", path, errors.Unwrap(err))
	}
	for i, entry := range list.Known {
		if _, exists := check.Named(entry.Check); !exists {
			line, _ := file.Line([]string{"known", fmt.Sprint(i)})
			return nil, &yamlfile.Error{File: path, Line: line, Message: fmt.Sprintf("there is no check %q", entry.Check)}
		}
	}
	return list.Known, nil
}

// sift fills in the findings that are not known.
func (r *Result) sift(known []knownFinding) {
	r.known = known
	for _, found := range r.reports {
		if r.isKnown(found) {
			r.Known++
		} else {
			r.Findings = append(r.Findings, found.finding)
		}
	}
	for _, entry := range known {
		if !slices.ContainsFunc(r.reports, entry.matches) {
			r.Stale++
		}
	}
	r.chart.Claim(r.Findings)
	slices.SortStableFunc(r.Findings, func(a, b finding.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
}

func (r *Result) isKnown(found report) bool {
	return slices.ContainsFunc(r.known, func(entry knownFinding) bool { return entry.matches(found) })
}

// Accept adds the findings to the list of known ones, and returns the list's path. Entries that are there stay.
func (r *Result) Accept() (string, error) {
	if err := r.prepareTests(); err != nil {
		return "", err
	}
	list := knownList{Known: append([]knownFinding{}, r.known...)}
	for _, found := range r.reports {
		if !r.isKnown(found) {
			list.Known = append(list.Known, found.places[0].asKnown())
		}
	}
	text, err := yaml.Marshal(list)
	if err != nil {
		return "", err
	}
	const header = "# Findings that `chartest explore` does not report. `--accept` rewrites this file: keep remarks under `note`.\n"
	path, err := knownPath(r.plan.Dir)
	if err != nil {
		return "", err
	}
	return path, packaging.Rewrite(path, append([]byte(header), text...))
}
