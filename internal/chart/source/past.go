package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/textfile"
)

// A Past is a copy of the repository around a chart as a git revision had it. It starts empty, and holds the files
// that Fetch was asked for. It must be closed.
type Past struct {
	// Dir is the chart's folder in the copy.
	Dir string

	place
	// root is the top of the copy. It lies in temporary, beside what git needs to make it.
	root, temporary string
}

// OpenPast returns nil unless Open reads ref as a chart's folder in a git revision.
func OpenPast(ctx context.Context, ref string, opts Options) (*Past, error) {
	spec, isRevision := revisionSpec(ref)
	if !isRevision {
		return nil, nil
	}
	past, err := findChart(ctx, spec, opts.Dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	if past.isFile(past.folder) {
		past.Close()
		return nil, nil
	}
	return past, nil
}

func newPast(at place) (*Past, error) {
	temporary, err := os.MkdirTemp("", "chartest-git-")
	if err != nil {
		return nil, err
	}
	if temporary, err = filepath.Abs(temporary); err != nil {
		return nil, err
	}
	root := filepath.Join(temporary, "copy")
	return &Past{Dir: filepath.Join(root, at.folder), place: at, root: root, temporary: temporary}, os.Mkdir(root, 0o700)
}

// Close removes the copy.
func (p *Past) Close() { _ = os.RemoveAll(p.temporary) }

// Fetch adds a file or folder of the revision to the copy, and returns its path there. The name is absolute, or
// relative to Dir. What the revision lacks, such as a file that git ignores, is taken from the work tree.
func (p *Past) Fetch(ctx context.Context, name string) (string, error) {
	name, fromTop, within := p.locate(name)
	if !within {
		return name, nil
	}
	local := filepath.Join(p.root, fromTop)
	if _, err := os.Stat(local); err == nil && !isDir(local) {
		return local, nil
	}
	if err := p.checkOut(ctx, filepath.ToSlash(fromTop)); err != nil {
		return "", fmt.Errorf("%s: %w", p.revision, err)
	}
	if _, err := os.Stat(local); err != nil {
		return name, nil // The revision lacks it.
	}
	return local, nil
}

// locate returns a name's path in the work tree and, if that is within the repository, the way from its top.
func (p *Past) locate(name string) (inWorkTree, fromTop string, within bool) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.top, p.folder, name)
	}
	fromTop, err := filepath.Rel(p.top, name)
	return name, fromTop, err == nil && filepath.IsLocal(fromTop)
}

// Top returns the way from Dir to the top of the repository.
func (p *Past) Top() string {
	top, _ := filepath.Rel(p.Dir, p.root) // Both are absolute.
	return top
}

// List returns the entries that a folder, named as for Fetch, had in the revision.
func (p *Past) List(name string) ([]string, error) {
	inWorkTree, fromTop, within := p.locate(name)
	if !within {
		return textfile.List(inWorkTree)
	}
	folder, err := p.follow(filepath.ToSlash(fromTop))
	if err != nil {
		return nil, err
	} else if filepath.IsAbs(folder) {
		return textfile.List(folder)
	}
	var entries []string
	for _, below := range p.beneath(folder) {
		entry, _, _ := strings.Cut(below, "/")
		entries = append(entries, entry)
	}
	return slices.Compact(slices.Sorted(slices.Values(entries))), nil
}

// Spell returns text with the paths of the copy written as REVISION:PATH.
func (p *Past) Spell(text string) string {
	return strings.NewReplacer(p.root+string(filepath.Separator), p.revision+":", p.root, p.revision+":").Replace(text)
}
