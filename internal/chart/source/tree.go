package source

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinkDepth stops links that loop.
const maxLinkDepth = 16

// A tree is the files of one git revision. Its names start at the top, and have forward slashes.
type tree struct {
	// top is the top folder of the work tree.
	top, id string
	// blobs holds the object of each file, and links the target of those that are symbolic links.
	blobs, links map[string]string
	names        []string
}

func listTree(ctx context.Context, top, id string) (*tree, error) {
	out, err := git(ctx, top, "ls-tree", "-r", "-z", id)
	if err != nil {
		return nil, err
	}
	t := &tree{top: top, id: id, blobs: map[string]string{}, links: map[string]string{}}
	var links []string
	for entry := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			t.blobs[name] = fields[2]
			if fields[0] == "120000" {
				links = append(links, name)
			}
		}
	}
	t.names = slices.Sorted(maps.Keys(t.blobs))
	return t, t.readLinks(ctx, links)
}

func (t *tree) readLinks(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	var ids strings.Builder
	for _, name := range names {
		ids.WriteString(t.blobs[name] + "\n")
	}
	cmd := gitCommand(ctx, t.top, "cat-file", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(ids.String())
	out, err := output(cmd)
	if err != nil {
		return err
	}
	for _, name := range names {
		header, rest, _ := strings.Cut(out, "\n")
		var size int
		if _, err := fmt.Sscanf(header+"\n", "%d\n", &size); err != nil || size >= len(rest) {
			return fmt.Errorf("read %s from git: %s", name, header)
		}
		t.links[name], out = rest[:size], rest[size+len("\n"):]
	}
	return nil
}

// follow returns where a name leads, through the links at any of its steps, as a file system would.
// Where that is outside the repository, the result is an absolute path.
func (t *tree) follow(name string) (string, error) {
	real, steps := ".", strings.Split(name, "/")
	for hops := 0; len(steps) > 0; {
		next := path.Join(real, steps[0])
		steps = steps[1:]
		target, isLink := t.links[next]
		if next == ".." {
			return filepath.Join(t.top, "..", path.Join(steps...)), nil
		} else if !isLink {
			real = next
			continue
		}
		if hops++; hops > maxLinkDepth {
			return "", fmt.Errorf("%s: too many levels of symbolic links", name)
		}
		if filepath.IsAbs(target) {
			if !isWithin(filepath.Clean(target), t.top) {
				return filepath.Join(target, path.Join(steps...)), nil
			}
			real, target = ".", filepath.ToSlash(strings.TrimPrefix(filepath.Clean(target), t.top))
		}
		steps = append(strings.Split(target, "/"), steps...)
	}
	return real, nil
}

// isFile reports whether a name leads to a file of the revision.
func (t *tree) isFile(name string) bool {
	real, err := t.follow(name)
	return err == nil && t.blobs[real] != ""
}

// holds reports whether a name leads to a file or folder of the revision.
func (t *tree) holds(name string) bool {
	if path.IsAbs(name) {
		return false
	}
	real, err := t.follow(name)
	return t.isFile(name) || (err == nil && len(t.beneath(real)) > 0)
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
