package source

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/textfile"
)

// The limits stop links that multiply. They are far above what Helm would load.
const (
	maxCheckoutFiles = 100_000
	maxCheckoutBytes = 1 << 30
)

// A checkout says what to put into a copy. Its keys are names in the copy.
type checkout struct {
	// files holds the name of a file in the revision, and outside the path of what a link leads to beyond it.
	files, outside map[string]string
}

// checkOut adds files and folders to the copy. A symbolic link becomes what it leads to.
//
// `git archive` would not do: it obeys export-ignore and export-subst, and leaves out what a link points to.
func (p *Past) checkOut(ctx context.Context, names ...string) error {
	c := checkout{files: map[string]string{}, outside: map[string]string{}}
	for _, name := range names {
		if err := c.add(p.tree, name, name, 0); err != nil {
			return err
		}
	}
	content, err := p.read(ctx, slices.Compact(slices.Sorted(maps.Values(c.files))))
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return err
	}
	defer root.Close()
	size := 0
	for to, from := range c.files {
		if size += len(content[from]); size > maxCheckoutBytes {
			return fmt.Errorf("the chart has over %d MiB", maxCheckoutBytes>>20)
		}
		if err := root.MkdirAll(path.Dir(to), 0o755); err != nil {
			return err
		}
		if err := root.WriteFile(to, content[from], 0o644); err != nil {
			return err
		}
	}
	for to, target := range c.outside {
		if _, err := os.Stat(filepath.Join(p.root, to)); err == nil {
			continue
		}
		if err := root.MkdirAll(path.Dir(to), 0o755); err != nil {
			return err
		}
		if err := root.Symlink(target, to); err != nil {
			return err
		}
	}
	return nil
}

func (c checkout) add(t *tree, from, to string, depth int) error {
	real, err := t.follow(from)
	switch {
	case err != nil:
		return err
	case depth > maxLinkDepth:
		return fmt.Errorf("%s: too many levels of symbolic links", from)
	case len(c.files)+len(c.outside) > maxCheckoutFiles:
		return fmt.Errorf("the chart has over %d files", maxCheckoutFiles)
	case t.blobs[real] != "":
		c.files[to] = real
	case real != from && !t.holds(real):
		// The link leads out of the repository, or to a file that git ignores.
		if !filepath.IsAbs(real) {
			real = filepath.Join(t.top, real)
		}
		if _, err := os.Stat(real); err == nil {
			c.outside[to] = real
		}
		return nil
	}
	for _, below := range t.beneath(real) {
		if err := c.add(t, path.Join(real, below), path.Join(to, below), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// read returns files as git would check them out, with the line endings and filters that the user's configuration and
// the revision's own attributes ask for. It has an index of its own, so that the repository stays untouched.
func (p *Past) read(ctx context.Context, names []string) (map[string][]byte, error) {
	if len(names) == 0 {
		return nil, nil
	}
	staging, err := os.MkdirTemp(p.temporary, "staging-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	index := filepath.Join(p.temporary, "index")
	run := func(input string, args ...string) error {
		cmd := gitCommand(ctx, p.top, slices.Concat([]string{"--work-tree", staging, "-c", "core.splitIndex=false",
			"-c", "core.fsmonitor=false", "-c", "core.sparseCheckout=false", "-c", "core.hooksPath=" + os.DevNull}, args)...)
		cmd.Env, cmd.Stdin = append(cmd.Env, "GIT_INDEX_FILE="+index), strings.NewReader(input)
		_, err := output(cmd)
		return err
	}
	if _, err := os.Stat(index); err != nil {
		if err := run("", "read-tree", p.id); err != nil {
			return nil, err
		}
	}
	if err := run(strings.Join(names, "\x00")+"\x00", "checkout-index", "-z", "--stdin"); err != nil {
		return nil, err
	}
	content := map[string][]byte{}
	for _, name := range names {
		if content[name], err = textfile.Read(filepath.Join(staging, name), maxCheckoutBytes); err != nil {
			return nil, err
		}
	}
	return content, p.keepLineEndings(ctx, content)
}

// keepLineEndings takes the work tree's file where git sees no change in it. Git leaves a file with the line endings
// that an editor gave it until it next checks it out.
func (t *tree) keepLineEndings(ctx context.Context, content map[string][]byte) error {
	plain := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	var names []string
	saved := map[string][]byte{}
	for name, text := range content {
		current, err := os.ReadFile(filepath.Join(t.top, name))
		if err != nil || bytes.Equal(current, text) || strings.ContainsAny(name, "\"\r\n") {
			continue
		}
		if bytes.Equal(plain(current), plain(text)) {
			names, saved[name] = append(names, name), current
		}
	}
	if names == nil {
		return nil
	}
	cmd := gitCommand(ctx, t.top, "hash-object", "--stdin-paths")
	cmd.Stdin = strings.NewReader(strings.Join(names, "\n") + "\n")
	ids, err := output(cmd)
	for i, id := range strings.Fields(ids) {
		if id == t.blobs[names[i]] {
			content[names[i]] = saved[names[i]]
		}
	}
	return err
}
