package golden

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/textfile"
)

const (
	// maxSize is several times the whole output of the largest charts.
	maxSize   = 128 << 20
	fullIntro = "# The expected output of this case. Recorded by chartest run --update.\n"
)

// A file is one golden as it was read. It never changes.
type file struct {
	path string
	info fs.FileInfo
	// ours says that an update wrote the file, so that another may replace or remove it.
	ours bool
	// err says why the content is of no use. The fields below are then empty.
	err error

	text string
	// changes is nil for a full golden.
	changes *changes
	// documents holds the whole output or, with changes, the objects that default lacks.
	documents []*document
	names     []string
}

// readFile returns nil if there is no such file.
func readFile(path string) (*file, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: a golden must be a regular file", path)
	}
	raw, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, err
	}
	text := textfile.Text(raw)
	f, err := parseFile(path, text)
	if err != nil {
		f = &file{path: path, err: err}
	}
	f.info, f.ours = info, f.changes != nil || signature.Match(text)
	return f, nil
}

// signature finds a line that only our goldens have, even in one that a merge has broken.
var signature = regexp.MustCompile(`(?m)^(#.* Recorded by chartest run --update\.|` + formatKey + `: changes/v\d+)$`)

func parseFile(path string, text []byte) (*file, error) {
	f := &file{path: path, text: string(text)}
	if before, _, conflicted := strings.Cut("\n"+f.text, "\n<<<<<<< "); conflicted {
		return nil, &yamlfile.Error{File: path, Line: 1 + strings.Count(before, "\n"),
			Message: "malformed golden: it holds a merge conflict",
			Hint:    "Settle the conflicts in the chart and its cases. Then record all goldens again with --update."}
	}
	for line, part := range manifest.Documents(f.text) {
		documents, err := readDocuments(path, line, part)
		if err != nil {
			return nil, err
		}
		if len(documents) != 1 || f.documents != nil || f.changes != nil || !isHeader(documents[0].head) {
			f.documents = append(f.documents, documents...)
			continue
		}
		if f.changes, err = decodeChanges(documents[0].head.Fields); errors.Is(err, errUnknownFormat) {
			return nil, fmt.Errorf("%s: %w", path, err)
		} else if err != nil {
			return nil, malformed(path, line, err.Error())
		}
	}
	f.nameDocuments()
	return f, nil
}

func (f *file) nameDocuments() {
	for _, name := range change.Names(heads(f.documents)) {
		// An object with neither kind nor name needs a key too.
		f.names = append(f.names, cmp.Or(name.String(), "/"))
	}
}

func isHeader(o *manifest.Object) bool {
	_, marked := o.Fields[formatKey]
	return marked && o.Kind == ""
}

func fullText(objects []*manifest.Object) string {
	var b strings.Builder
	b.WriteString(fullIntro)
	writeObjects(&b, objects)
	return b.String()
}

// objects parses all the file's documents.
func (f *file) objects() ([]*manifest.Object, error) {
	objects := make([]*manifest.Object, len(f.documents))
	for i, d := range f.documents {
		var err error
		if objects[i], err = d.object(); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// says reports whether the file means what text does, whatever its comments and layout.
func (f *file) says(text string) bool {
	if f == nil || f.err != nil {
		return false
	}
	if f.text == text {
		return true
	}
	objects, err := f.objects()
	switch {
	case err != nil:
		return false
	case f.changes == nil:
		return fullText(objects) == text
	}
	return !f.changes.outdated && f.changes.text(objects) == text
}
