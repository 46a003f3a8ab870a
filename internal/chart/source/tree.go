package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	symlinkMode = "120000"
	// The limits stop links that loop or multiply. They are far above what Helm would load.
	maxLinkDepth     = 16
	maxCheckoutFiles = 100_000
	maxCheckoutBytes = 1 << 30
)

// A tree is the files of one git revision.
type tree struct {
	// top is the top folder of the work tree.
	top   string
	blobs map[string]blob
	names []string
}

type blob struct{ mode, id string }

func listTree(ctx context.Context, top, id string) (*tree, error) {
	out, err := git(ctx, top, "ls-tree", "-r", "-z", id)
	if err != nil {
		return nil, err
	}
	t := &tree{top: top, blobs: map[string]blob{}}
	for entry := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			t.blobs[name] = blob{mode: fields[0], id: fields[2]}
		}
	}
	t.names = slices.Sorted(maps.Keys(t.blobs))
	return t, nil
}

func (t *tree) has(name string) bool {
	_, found := t.blobs[name]
	return found
}

// beneath returns the files in a folder, at any depth, by their paths from it.
func (t *tree) beneath(folder string) []string {
	var files []string
	prefix := strings.TrimPrefix(folder+"/", "./")
	first, _ := slices.BinarySearch(t.names, prefix)
	for _, name := range t.names[first:] {
		below, inside := strings.CutPrefix(name, prefix)
		if !inside {
			break
		}
		files = append(files, below)
	}
	return files
}

// A checkout copies parts of a tree into a folder, just as they were committed. `git archive` would not do:
// it obeys export-ignore and export-subst, and leaves out what a link points to.
type checkout struct {
	*tree
	root    *os.Root
	request io.Writer
	reply   *bufio.Reader

	charts       []string
	files, bytes int
}

func (t *tree) checkOut(ctx context.Context, dir string, fill func(*checkout) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := gitCommand(ctx, t.top, "cat-file", "--batch")
	request, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	reply, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	err = fill(&checkout{tree: t, root: root, request: request, reply: bufio.NewReader(reply)})
	stop()
	_ = cmd.Wait() // It was told to stop.
	return err
}

// copy writes the tree's file or folder from under the name to. A symbolic link becomes what it points to.
func (c *checkout) copy(from, to string, links int) error {
	if b, isFile := c.blobs[from]; isFile {
		data, err := c.read(b)
		switch {
		case err != nil:
			return fmt.Errorf("read %s from git: %w", from, err)
		case b.mode != symlinkMode:
			return c.write(to, data)
		case links == maxLinkDepth:
			return fmt.Errorf("%s: too many levels of symbolic links", from)
		case path.IsAbs(string(data)):
			return nil // Like a link to nothing, it has no content in the revision.
		}
		return c.copy(path.Join(path.Dir(from), string(data)), to, links+1)
	}
	for _, below := range c.beneath(from) {
		if err := c.copy(path.Join(from, below), path.Join(to, below), links); err != nil {
			return err
		}
	}
	return nil
}

func (c *checkout) read(b blob) ([]byte, error) {
	if _, err := fmt.Fprintln(c.request, b.id); err != nil {
		return nil, err
	}
	header, err := c.reply.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, b.id+" blob %d", &size); err != nil {
		return nil, errors.New(strings.TrimSpace(header))
	}
	if c.files, c.bytes = c.files+1, c.bytes+size; c.files > maxCheckoutFiles || c.bytes > maxCheckoutBytes {
		return nil, fmt.Errorf("the chart has over %d files or %d MiB", maxCheckoutFiles, maxCheckoutBytes>>20)
	}
	data := make([]byte, size+len("\n"))
	_, err = io.ReadFull(c.reply, data)
	return data[:size], err
}

func (c *checkout) write(name string, data []byte) error {
	if err := c.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	return c.root.WriteFile(name, data, 0o644)
}
