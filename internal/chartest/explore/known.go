package explore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/chartest/check"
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

func (r report) asKnown() knownFinding {
	f := r.finding
	return knownFinding{Check: f.Check, File: f.File, Source: r.source, Path: subscripts().ReplaceAllString(f.Path, "[]"), Keys: r.keys}
}

func (k knownFinding) matches(r report) bool {
	found := r.asKnown()
	fits := func(want, got string) bool { return want == "" || want == got }
	return k.Check == found.Check && fits(k.File, found.File) && fits(k.Source, found.Source) && fits(k.Path, found.Path) &&
		(len(k.Keys) == 0 || slices.ContainsFunc(k.Keys, func(key string) bool { return slices.Contains(found.Keys, key) }))
}

func readKnown(tests string) ([]knownFinding, error) {
	path := filepath.Join(tests, KnownFile)
	if _, err := os.Stat(path); tests == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	file, err := yamlfile.ReadOwn(path)
	if err != nil {
		return nil, err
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
	finding.Sort(r.chart.Claim(r.Findings))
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
			list.Known = append(list.Known, found.asKnown())
		}
	}
	text, err := yaml.Marshal(list)
	if err != nil {
		return "", err
	}
	const header = "# Findings that `chartest explore` does not report. `--accept` rewrites this file: keep remarks under `note`.\n"
	path := filepath.Join(r.plan.Dir, KnownFile)
	return path, packaging.Rewrite(path, append([]byte(header), text...))
}
