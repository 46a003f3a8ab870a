package manifest

import (
	"iter"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/chartest/chartest/internal/data"
)

// A Cache parses each distinct text once, so equal texts give the same *Document. It forgets texts that have
// gone unused for long. The zero Cache is ready, and safe for concurrent use.
type Cache struct {
	texts data.Cache[string, *cached]
}

// From largeDocument bytes on, top-level blocks are cached too: a label then does not parse a CRD's spec again.
const largeDocument = 16 << 10

type cached struct {
	document Document
	claimed  atomic.Bool
	parsed   sync.Once
}

// Split parses the documents of all outputs, in order.
func (c *Cache) Split(outputs ...Output) []Manifest { return c.split(Documents, outputs) }

func (c *Cache) split(cut func(string) iter.Seq2[int, string], outputs []Output) []Manifest {
	size := 0
	for _, output := range outputs {
		size += len(output.Text)
	}
	// A large document is held three times: by its blocks, as it is judged, and as a golden has it.
	c.texts.Fit(3 * weight(size))
	var manifests []Manifest
	var pending []*cached
	for _, output := range outputs {
		for line, text := range cut(output.Text) {
			entry := c.entry(strings.TrimRightFunc(text, unicode.IsSpace))
			manifests = append(manifests,
				Manifest{Template: output.Template, Line: line, Written: text, Document: &entry.document})
			// Workers that meet the same new documents share them out instead of queueing behind each.
			if entry.claimed.Swap(true) {
				pending = append(pending, entry)
			} else {
				c.parse(entry)
			}
		}
	}
	for _, entry := range pending {
		c.parse(entry)
	}
	return manifests
}

func (c *Cache) entry(text string) *cached {
	if entry, found := c.texts.Load(text); found {
		return entry
	}
	// The text is part of a whole output, which the cache must not keep alive.
	text = strings.Clone(text)
	return c.texts.Get(text, weight(len(text)), func() *cached { return &cached{document: Document{Text: text}} })
}

// weight counts a text for more than its size, because it takes about ten times that once parsed.
func weight(size int) int { return size * 4 / 3 }

func (c *Cache) parse(entry *cached) {
	entry.parsed.Do(func() {
		d := &entry.document
		if fields := c.parseByBlock(d.Text); fields != nil {
			d.addObjects(fields, nil)
		} else {
			d.parse()
		}
	})
}

// parseByBlock returns the fields of a large document, or nil if its top-level blocks do not stand alone.
func (c *Cache) parseByBlock(text string) map[string]any {
	if len(text) < largeDocument {
		return nil
	}
	blocks := topLevelBlocks(text)
	if len(blocks) < 2 {
		return nil
	}
	fields := map[string]any{}
	for _, block := range blocks {
		entry := c.entry(block)
		entry.parsed.Do(entry.document.parse)
		d := &entry.document
		if d.Err != nil || len(d.Duplicates) > 0 || len(d.Objects) != 1 || len(d.Objects[0].Fields) != 1 {
			return nil
		}
		for key, value := range d.Objects[0].Fields {
			if _, repeated := fields[key]; repeated {
				return nil
			}
			fields[key] = value
		}
	}
	return fields
}

// topLevelBlocks cuts text before each unindented key, and drops the newline there. It returns nil if an
// unindented line is anything but a key, a list item or a comment.
func topLevelBlocks(text string) []string {
	var blocks []string
	start, offset, inBlock := 0, 0, false
	for line := range strings.Lines(text) {
		switch first := line[0]; {
		case first >= 'a' && first <= 'z':
			if inBlock {
				blocks, start = append(blocks, text[start:offset-1]), offset
			}
			inBlock = true
		case first == '#' || first == '\n':
		case !inBlock || first != ' ' && !strings.HasPrefix(line, "- "):
			return nil
		}
		offset += len(line)
	}
	return append(blocks, text[start:])
}
