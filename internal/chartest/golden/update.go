package golden

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	// Whole stores every object, but leaves the labels and versions that default has too in default's golden.
	Whole
)

// An Effect is what an update meant for a case whose golden was there before.
type Effect int

const (
	// None is the effect on a case that renders as before and keeps its golden, or that had none.
	None Effect = iota
	// Differs says that the case renders differently, whether or not its own golden had to change.
	Differs
	// Rebased says that the case renders as before, and that its golden changed because default's did.
	Rebased
	// Respelt says that the case renders as before, and that its golden changed in form.
	Respelt
	// Mended says that what the case rendered before is unknown, as after a merge conflict.
	Mended
)

// Update makes a render the golden of a case, and reports whether that took a write. It replaces a malformed
// golden, but no file that we did not write. Default's golden is always Full, and so is any other while default has none.
//
// Whatever the order of updates, each golden then stands for exactly the render that it was given. But to keep
// the others small, a process that updates default must do so first. Their changes carry over to the new default.
func (s *Store) Update(name string, form Form, r Render) (written bool, effect Effect, err error) {
	if err := s.swept(); err != nil {
		return false, None, err
	}
	if r.Steady != nil {
		r.Steady = sync.OnceValues(r.Steady)
	}
	p, err := s.plan(name, form, r)
	if err == nil && !p.stays {
		written, err = s.carryOut(name, form, r, p)
	}
	if err != nil {
		return false, None, err
	}
	effect, err = s.effect(p, r, written)
	return written, effect, err
}

// effect compares a render with what its golden stood for before any update by this Store.
func (s *Store) effect(p plan, r Render, written bool) (Effect, error) {
	base := cmp.Or(s.replaced.Load(), p.base)
	unmoved := !written && base == p.base
	if p.old == nil || unmoved {
		return None, nil
	}
	if lacksBase := base == nil || base.err != nil; lacksBase && p.old.needsDefault() {
		if !written {
			return None, nil
		}
		return Mended, nil
	}
	rendered, err := r.asHeldBy(p.old)
	switch {
	case err != nil:
		return None, err
	case p.old.err != nil:
		return Mended, nil
	case !p.old.standsFor(base, rendered):
		return Differs, nil
	case !written:
		return None, nil
	case base != p.base && p.old.changes != nil && !p.old.changes.outdated:
		return Rebased, nil
	}
	return Respelt, nil
}

func (s *Store) carryOut(name string, form Form, r Render, p plan) (written bool, err error) {
	unlock, err := s.lock()
	if err != nil {
		return false, err
	}
	defer unlock()
	// Another update may have replaced default.yaml meanwhile.
	if base, err := s.read(layout.Default); err != nil {
		return false, err
	} else if base != p.base {
		if p, err = s.plan(name, form, r); err != nil || p.stays {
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
		s.replaced.CompareAndSwap(nil, p.old)
	}
	return true, write(s.Path(name), p.text)
}

// A plan is the text that a golden should have, given default's. Either file may be nil.
type plan struct {
	old, base *file
	text      string
	// stays says that the old file is as good as the text.
	stays bool
}

func (s *Store) plan(name string, form Form, r Render) (p plan, err error) {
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
		p.text = fullText(manifest.Objects(r.Manifests))
		p.stays = p.old.says(p.text)
		return p, nil
	}
	if p.base.err != nil {
		return p, p.base.err
	}
	if p.text, err = record(p.base, form, r); err != nil {
		return p, err
	}
	if p.stays = p.old.says(p.text); p.stays || p.old == nil || p.old.changes == nil {
		return p, nil
	}
	// A render has many spellings, and which is found depends on default. One that still holds is kept unless it is longer.
	old := p.old.changes
	if old.outdated || old.whole != (form == Whole) || strings.Count(p.old.text, "\n") > strings.Count(p.text, "\n") {
		return p, nil
	}
	rendered, err := r.asHeldBy(p.old)
	p.stays = err == nil && p.old.standsFor(p.base, rendered)
	return p, err
}

// detachMisfits readies the other goldens for a new default.yaml, since not every case need be updated after it:
// one may be filtered out or fail to render, or the update be killed. Where a golden's changes will no
// longer fit, it gets all its objects as its own. That means the same under the old default.yaml and the new.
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
		if f == nil || !f.needsDefault() {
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

// detach returns the whole of what f stands for beside old, if it does not fit next.
func detach(f, old, next *file) (text string, ok bool) {
	if _, misfits, err := f.expected(next); err != nil || misfits == nil {
		return "", false
	}
	expected, misfits, err := f.expected(old)
	if err != nil || misfits != nil {
		return "", false
	}
	objects, err := (&file{documents: expected}).objects()
	return (&changes{whole: true, pinned: f.changes.pinned}).text(objects), err == nil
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
