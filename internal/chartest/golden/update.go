package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/textfile"
)

// A Form is a way to store a golden. Compare reads either.
type Form int

const (
	// Changes stores how a case differs from the stored golden of default.
	Changes Form = iota
	// Full stores the whole output.
	Full
)

// Update makes a render the golden of a case, and reports whether that took a write. It replaces a malformed
// golden, but no file that we did not write. Default's golden is always Full, and so is any other while default has none.
//
// Whatever the order of updates, each golden then stands for exactly the render that it was given. But to keep
// the others small, a process that updates default must do so first. Their changes carry over to the new default.
func (s *Store) Update(name string, form Form, rendered []manifest.Manifest) (written bool, err error) {
	if err := s.swept(); err != nil {
		return false, err
	}
	objects := manifest.Objects(rendered)
	p, err := s.plan(name, form, objects)
	if err != nil || p.old.says(p.text) {
		return false, err
	}
	unlock, err := s.lock()
	if err != nil {
		return false, err
	}
	defer unlock()
	// Another update may have replaced default.yaml meanwhile.
	if base, err := s.read(layout.Default); err != nil {
		return false, err
	} else if base != p.base {
		if p, err = s.plan(name, form, objects); err != nil || p.old.says(p.text) {
			return false, err
		}
	}
	if p.old != nil && !p.old.ours && p.old.info.Size() > 0 {
		return false, fmt.Errorf("%s: chartest did not write this file, and the case %s needs its place; "+
			"move or delete the file, or rename the case", p.old.path, name)
	}
	if name == layout.Default {
		if err := s.detachMisfits(p.old, p.text); err != nil {
			return false, err
		}
	}
	return true, write(s.Path(name), p.text)
}

// A plan is the text that a golden should have, given default's. Either file may be nil.
type plan struct {
	old, base *file
	text      string
}

func (s *Store) plan(name string, form Form, objects []*manifest.Object) (p plan, err error) {
	if p.old, err = s.read(name); err != nil {
		return p, err
	}
	if p.old != nil && errors.Is(p.old.err, errUnknownFormat) {
		return p, p.old.err
	}
	if p.base, err = s.read(layout.Default); err != nil {
		return p, err
	}
	if name == layout.Default || form == Full || p.base == nil {
		p.text = fullText(objects)
		return p, nil
	}
	if p.base.err != nil {
		return p, p.base.err
	}
	c, own, err := diff(p.base, objects)
	if err != nil {
		return p, err
	}
	p.text = c.text(own)
	return p, nil
}

// detachMisfits readies the other goldens for a new default.yaml, since not every case need be updated after it:
// one may be filtered out or fail to render, or the update be killed. Where a golden's changes to an object will no
// longer fit, it gets the whole object as its own. That means the same under the old default.yaml and the new.
func (s *Store) detachMisfits(old *file, text string) error {
	if old == nil || old.err != nil {
		return nil
	}
	next, err := parseFile(old.path, []byte(text))
	if err != nil {
		return err
	}
	paths, err := s.list(isGolden)
	if err != nil {
		return err
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == old.path }) {
		// A golden that is unreadable or broken already is its own case's to report.
		f, _ := readFile(path)
		if f == nil || f.changes == nil {
			continue
		}
		if text, ok := detach(f, old, next); ok {
			if err := write(path, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// detach returns the text of f with its misfits under next made whole from old, if there are any that can be.
func detach(f, old, next *file) (text string, ok bool) {
	_, misfits, err := f.changes.apply(next, f.path)
	if err != nil || misfits == nil {
		return "", false
	}
	own, err := f.objects()
	if err != nil {
		return "", false
	}
	for _, m := range misfits {
		o, err := f.changes.object(old, m.object)
		if err != nil {
			return "", false
		}
		own = append(own, o)
		f.changes.removed = append(f.changes.removed, m.object)
		delete(f.changes.changed, m.object)
	}
	return f.changes.text(own), true
}

func write(path, text string) error {
	// Writing through a link to a neighbour would change another case's golden.
	if linksToNeighbour(path) {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return packaging.Rewrite(path, []byte(text))
}

func linksToNeighbour(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.Base(target) == filepath.Base(path) {
		return false
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	return err == nil && dir == filepath.Dir(target)
}

// Prune removes the Orphans and returns their paths.
func (s *Store) Prune(cases []string) ([]string, error) {
	if err := s.swept(); err != nil {
		return nil, err
	}
	orphans, err := s.Orphans(cases)
	if err != nil {
		return nil, err
	}
	return orphans, s.remove(orphans)
}

// sweep removes the temporary files of an update that was killed. A live one holds the lock while it has any.
func (s *Store) sweep() error {
	leftovers, err := s.list(textfile.IsLeftover)
	if err != nil {
		return err
	}
	return s.remove(leftovers)
}

func (s *Store) remove(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	unlock, err := s.lock()
	if err != nil {
		return err
	}
	defer unlock()
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// lock makes the folder if need be, and keeps all other writers out of it.
func (s *Store) lock() (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return nil, err
	}
	// The mutex saves a blocked thread for each waiting worker.
	s.writeMu.Lock()
	release, err := textfile.Lock(s.dir)
	if err != nil {
		s.writeMu.Unlock()
		return nil, err
	}
	return func() { release(); s.writeMu.Unlock() }, nil
}
