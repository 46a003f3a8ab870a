package golden

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A document is one expected object. Parsing is what a comparison would spend its time on, so a document is
// parsed only when its text is not what the rendered object would be written as.
type document struct {
	file string
	// head has the object's identity, and perhaps nothing else.
	head *manifest.Object
	// text is empty for an object that was worked out rather than read.
	text   string
	digest func() [sha256.Size]byte
	parse  func() (*manifest.Object, error)
	// known is the object, where it is known without parsing.
	known atomic.Pointer[manifest.Object]
}

func (d *document) object() (*manifest.Object, error) {
	if o := d.known.Load(); o != nil {
		return o, nil
	}
	return d.parse()
}

func documentOf(file string, o *manifest.Object) *document {
	d := &document{file: file, head: o}
	d.known.Store(o)
	return d
}

// readDocuments returns the objects in text, which starts on the given line of file: none, one, or a List's items.
func readDocuments(file string, line int, text string) ([]*document, error) {
	parse := func() ([]*manifest.Object, error) {
		parsed := manifest.Parse(text)
		if parsed.Err != nil {
			return nil, malformed(file, line+parsed.Err.Line-1, "invalid YAML: "+parsed.Err.Message)
		}
		if len(parsed.Duplicates) > 0 {
			return nil, malformed(file, line+parsed.Duplicates[0].Line-1, "duplicate key "+parsed.Duplicates[0].Path.String())
		}
		return parsed.Objects, nil
	}
	if head := readHead(text); head != nil {
		return []*document{{file: file, head: head, text: text,
			digest: sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256([]byte(text)) }),
			parse: sync.OnceValues(func() (*manifest.Object, error) {
				objects, err := parse()
				if err != nil {
					return nil, err
				}
				if len(objects) != 1 {
					return nil, malformed(file, line, "the document is not one object")
				}
				return objects[0], nil
			}),
		}}, nil
	}
	objects, err := parse()
	documents := make([]*document, len(objects))
	for i, o := range objects {
		documents[i] = documentOf(file, o)
	}
	return documents, err
}

// readHead parses a document up to the end of its metadata, if it starts as we write objects. Else it returns nil.
func readHead(text string) *manifest.Object {
	end := 0
	for line := range strings.Lines(text) {
		key, _, _ := strings.Cut(line, ":")
		if line[0] != ' ' && line[0] != '\n' && key != "apiVersion" && key != "kind" && key != "metadata" {
			break
		}
		end += len(line)
	}
	head := manifest.Parse(text[:end]).Objects
	if len(head) != 1 || head[0].APIVersion == "" || head[0].Kind == "" || head[0].Name == "" ||
		strings.HasSuffix(head[0].Kind, "List") || strings.HasPrefix(text[end:], "#") {
		return nil
	}
	return head[0]
}

// changesTo returns how a rendered object differs from the document.
func (d *document) changesTo(o *manifest.Object) ([]change.Field, error) {
	type result struct {
		fields []change.Field
		err    error
	}
	compare := func() result {
		expected, err := d.object()
		if err != nil {
			return result{err: err}
		}
		return result{fields: change.Fields(expected.Fields, o.Fields)}
	}
	if d.text == "" {
		r := compare()
		return r.fields, r.err
	}
	if d.known.Load() == o || d.text == encode(o) {
		d.known.CompareAndSwap(nil, o)
		return nil, nil
	}
	type comparedWith [sha256.Size]byte
	r := manifest.Memo(o, comparedWith(d.digest()), compare)
	if r.err != nil {
		r = compare() // The remembered error may name another file with the same text.
	}
	return r.fields, r.err
}

// encode returns the text of an object's document, without the final newline.
func encode(o *manifest.Object) string {
	type textKey struct{}
	return manifest.Memo(o, textKey{}, func() string { return strings.TrimSuffix(yamltext.Encode(o.Fields), "\n") })
}

// writeObjects sorts by identity, so that renaming a template moves nothing.
func writeObjects(b *strings.Builder, objects []*manifest.Object) {
	sorted := slices.Clone(objects)
	slices.SortStableFunc(sorted, change.Order)
	for _, o := range sorted {
		b.WriteString("---\n")
		b.WriteString(encode(o))
		b.WriteByte('\n')
	}
}

// heads returns what change.Pair needs of documents: the identity of each, and the whole of those that may be twins.
// Rendered holds the other side.
func heads(documents []*document, rendered ...*manifest.Object) []*manifest.Object {
	type kindAndName [2]string
	stored, others := make(map[kindAndName]int, len(documents)), make(map[kindAndName]int, len(rendered))
	for _, d := range documents {
		stored[kindAndName{d.head.Kind, d.head.Name}]++
	}
	for _, o := range rendered {
		others[kindAndName{o.Kind, o.Name}]++
	}
	objects := make([]*manifest.Object, len(documents))
	for i, d := range documents {
		objects[i] = d.head
		if key := (kindAndName{d.head.Kind, d.head.Name}); stored[key] > 1 || others[key] > 1 {
			// A document that does not parse is reported when it is compared.
			if whole, err := d.object(); err == nil {
				objects[i] = whole
			}
		}
	}
	return objects
}

func malformed(file string, line int, message string) error {
	return &yamlfile.Error{File: file, Line: line, Message: "malformed golden: " + message,
		Hint: "Restore the file, or record it again with --update."}
}
