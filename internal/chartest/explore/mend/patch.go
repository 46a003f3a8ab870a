package mend

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/textfile"
)

// A patch holds new text, which may be several lines, for lines of the chart's own templates. Since it counts lines as
// the chart was loaded, patches to one file do not move each other.
type patch map[place]string

type place struct {
	file string
	// line counts from 0.
	line int
}

func (p patch) files() (files []string) {
	for at := range p {
		files = append(files, at.file)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// isNear reports whether a patch edits a line that may be to blame for a finding.
func (p patch) isNear(f finding.Finding) bool {
	const near = 20
	for at := range p {
		if at.file == f.File && max(at.line-f.Line, f.Line-at.line) <= near {
			return true
		}
	}
	return false
}

// key is the same for equal patches.
func (p patch) key() string { return fmt.Sprint(map[place]string(p)) }

// applied returns a file's text with the patch. Every line keeps its ending, and new lines get that of their place.
func (p patch) applied(file, text string) string {
	lines := strings.SplitAfter(text, "\n")
	for at, replacement := range p {
		if at.file == file {
			old := lines[at.line]
			ending := old[len(strings.TrimSuffix(strings.TrimSuffix(old, "\n"), "\r")):]
			between := cmp.Or(ending, textfile.LineEnding([]byte(text)))
			lines[at.line] = strings.ReplaceAll(replacement, "\n", between) + ending
		}
	}
	return strings.Join(lines, "")
}

// with returns the patch with an edit, which counts lines in the patched file. Text is the file without the patch.
func (p patch) with(e edit, text string) patch {
	next, at := patch{}, 0
	maps.Copy(next, p)
	for n, old := range strings.Split(text, "\n") {
		here := place{e.file, n}
		old = strings.TrimSuffix(old, "\r")
		lines := strings.Split(cmp.Or(p[here], old), "\n")
		for i := range lines {
			lines[i] = cmp.Or(e.lines[at], lines[i])
			at++
		}
		if next[here] = strings.Join(lines, "\n"); next[here] == old {
			delete(next, here)
		}
	}
	return next
}

// joined returns both patches as one, unless they give one line different texts.
func (p patch) joined(other patch) (both patch, agree bool) {
	both = patch{}
	maps.Copy(both, p)
	for at, text := range other {
		if cmp.Or(p[at], text) != text {
			return nil, false
		}
		both[at] = text
	}
	return both, true
}

func textOf(c *chart.Chart, file string) string {
	text, _ := c.File(file)
	return string(text)
}

// diff returns the patch as `git apply` and `patch -p1` take it in the chart's folder.
func (p patch) diff(c *chart.Chart) (diff string) {
	for _, file := range p.files() {
		text := textOf(c, file)
		diff += udiff.Unified("a/"+file, "b/"+file, text, p.applied(file, text))
	}
	return diff
}

// write edits the files and returns their paths. It writes none unless all are as they were loaded.
func (p patch) write(c *chart.Chart) (paths []string, err error) {
	if c.Dir == "" {
		return nil, fmt.Errorf("%s: a packaged chart cannot be edited", c.Path)
	}
	var texts []string
	for _, file := range p.files() {
		path, loaded := filepath.Join(c.Dir, filepath.FromSlash(file)), textOf(c, file)
		raw, err := textfile.Read(path, textfile.MaxSize)
		if err != nil {
			return nil, err
		}
		// Helm drops a byte order mark as it loads a file.
		mark, isSame := strings.CutSuffix(string(raw), loaded)
		if !isSame || strings.TrimPrefix(mark, "\ufeff") != "" {
			return nil, fmt.Errorf("%s: the file changed while the chart was explored, so no fix was applied", path)
		}
		paths, texts = append(paths, path), append(texts, mark+p.applied(file, loaded))
	}
	for i, path := range paths {
		if err := packaging.Write(path, []byte(texts[i])); err != nil {
			return paths[:i], err
		}
	}
	return paths, nil
}

// isOwn reports whether a file is a template of the chart itself, and no link to a dependency's or another chart's.
func isOwn(c *chart.Chart, file string) bool {
	if _, found := c.File(file); !found || !strings.HasPrefix(file, "templates/") {
		return false
	}
	if c.Dir == "" {
		return true
	}
	dir, dirErr := filepath.EvalSymlinks(c.Dir)
	path, pathErr := filepath.EvalSymlinks(filepath.Join(c.Dir, filepath.FromSlash(file)))
	return dirErr == nil && pathErr == nil && path == filepath.Join(dir, filepath.FromSlash(file))
}
