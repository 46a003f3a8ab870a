// Package golden keeps the files that hold what each case is expected to render.
// docs/reference/golden-format.md describes them.
package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

const extension, otherExtension = ".yaml", ".yml"

// A Store is one folder of goldens. It is safe for concurrent use, and beside other processes' Stores.
// Of all the goldens it keeps only default's in memory.
type Store struct {
	dir string

	baseMu sync.Mutex
	cached *file
	// replaced is default's golden as it was before this Store first wrote it, if it has.
	replaced atomic.Pointer[file]

	writeMu sync.Mutex
	swept   func() error
}

// Open returns the store in dir, which need not exist yet.
func Open(dir string) *Store {
	s := &Store{dir: dir}
	s.swept = sync.OnceValue(s.sweep)
	return s
}

// Compare returns how a case's render differs from its golden, or a finding that it has none. A finding about a
// rendered object has its template as File. Any other has a golden as File, under the folder as Open was given
// it, and Outside set. A golden that cannot be read or understood is an error.
func (s *Store) Compare(name string, r Render) ([]finding.Finding, error) {
	f, err := s.read(name)
	if err != nil {
		return nil, err
	}
	expected, faults, err := s.expected(name, f)
	if err != nil || faults != nil {
		return faults, err
	}
	rendered, err := r.asHeldBy(f)
	if err != nil {
		return nil, err
	}
	return compare(expected, rendered)
}

// Objects returns the whole output that a case's golden stands for, in either form.
func (s *Store) Objects(name string) ([]*manifest.Object, error) {
	f, err := s.read(name)
	if err != nil {
		return nil, err
	}
	expected, faults, err := s.expected(name, f)
	if err != nil {
		return nil, err
	}
	if faults != nil {
		return nil, errors.New(faults[0].String())
	}
	return (&file{documents: expected}).objects()
}

// expected returns the documents that a case's golden stands for, or the findings for which they cannot be told.
func (s *Store) expected(name string, f *file) ([]*document, []finding.Finding, error) {
	switch {
	case f == nil:
		return nil, s.missing(name, "the case has no golden"), nil
	case !f.needsDefault():
		return f.documents, nil, f.err
	}
	base, err := s.read(layout.Default)
	switch {
	case err != nil:
		return nil, nil, err
	case base == nil:
		return nil, s.missing(layout.Default, "the golden that other goldens hold changes to is missing"), nil
	case base.err != nil:
		return nil, nil, base.err
	}
	expected, misfits, err := f.expected(base)
	var findings []finding.Finding
	for _, m := range misfits {
		findings = append(findings, finding.Finding{Severity: finding.Error, Check: finding.GoldenMismatch,
			File: f.path, Outside: true, Object: finding.ObjectCalled(m.object),
			Message: fmt.Sprintf("the stored changes do not fit %s: %v", filepath.Base(base.path), m.cause),
			Hint:    "The two were recorded from different versions of the chart, as after a merge."})
	}
	return expected, findings, err
}

func (s *Store) missing(name, message string) []finding.Finding {
	return []finding.Finding{{Severity: finding.Error, Check: finding.GoldenMissing, File: s.Path(name), Outside: true, Message: message}}
}

func compare(expected []*document, rendered []manifest.Manifest) ([]finding.Finding, error) {
	findings, err := change.Old{
		Objects:   heads(expected, manifest.Objects(rendered)...),
		ChangesTo: func(from int, o *manifest.Object) ([]change.Field, error) { return expected[from].changesTo(o) },
		Place:     func(from int) finding.Finding { return finding.Finding{File: expected[from].file, Outside: true} },
	}.Findings(rendered)
	for i := range findings {
		findings[i].Severity, findings[i].Check = finding.Error, finding.GoldenMismatch
	}
	return findings, err
}

// Path returns the file that holds, or would hold, a case's golden.
func (s *Store) Path(name string) string {
	path := filepath.Join(s.dir, name)
	if _, err := os.Lstat(path + extension); err != nil {
		if _, err := os.Lstat(path + otherExtension); err == nil {
			return path + otherExtension
		}
	}
	return path + extension
}

// read returns a case's golden, or nil if it has none. It reads default's again only when the file has changed.
func (s *Store) read(name string) (*file, error) {
	if name == "" || name[0] == '.' || strings.ContainsAny(name, "/\\\x00") || !filepath.IsLocal(name+extension) {
		return nil, fmt.Errorf("%s: case name %q cannot name a golden: it is empty, starts with a dot or holds a slash", s.dir, name)
	}
	path := s.Path(name)
	if name != layout.Default {
		return readFile(path)
	}
	s.baseMu.Lock()
	defer s.baseMu.Unlock()
	if info, err := os.Stat(path); err == nil && s.cached != nil && unchanged(s.cached.info, info) {
		return s.cached, nil
	}
	f, err := readFile(path)
	if f != nil && f.changes != nil {
		f = &file{path: path, info: f.info, ours: true, err: malformed(path, 1, "it holds changes, not the whole output")}
	}
	s.cached = f
	return f, err
}

func unchanged(was, is fs.FileInfo) bool {
	return os.SameFile(was, is) && was.Size() == is.Size() && was.ModTime().Equal(is.ModTime())
}

// list returns the paths of the folder's files whose names fit, in order.
func (s *Store) list(fits func(name string) bool) ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && fits(entry.Name()) {
			paths = append(paths, filepath.Join(s.dir, entry.Name()))
		}
	}
	return paths, nil
}

func isGolden(name string) bool {
	return name[0] != '.' && (strings.HasSuffix(name, extension) || strings.HasSuffix(name, otherExtension))
}

// Orphans returns the paths of the goldens that we wrote and that belong to none of the named cases. That of default
// is no orphan while one of theirs holds changes to it.
func (s *Store) Orphans(cases []string) ([]string, error) {
	paths, err := s.list(isGolden)
	if err != nil {
		return nil, err
	}
	owned := make(map[string]bool, len(cases))
	for _, name := range cases {
		owned[s.Path(name)] = true
	}
	if base := s.Path(layout.Default); !owned[base] && slices.Contains(paths, base) {
		owned[base] = slices.ContainsFunc(cases, func(name string) bool {
			f, _ := s.read(name)
			return f != nil && f.needsDefault()
		})
	}
	orphans := slices.DeleteFunc(paths, func(path string) bool {
		if owned[path] {
			return true
		}
		f, _ := readFile(path)
		return f == nil || !f.ours
	})
	if len(orphans) == 0 {
		return nil, nil
	}
	// A case may reach a file by a link or, on macOS and Windows, under another case or form of its name.
	var inUse []fs.FileInfo
	for path, isOwned := range owned {
		if info, err := os.Stat(path); err == nil && isOwned {
			inUse = append(inUse, info)
		}
	}
	return slices.DeleteFunc(orphans, func(orphan string) bool {
		info, err := os.Lstat(orphan)
		return err == nil && slices.ContainsFunc(inUse, func(used fs.FileInfo) bool { return os.SameFile(used, info) })
	}), nil
}
