package manifest

import (
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/chartest/chartest/internal/data"
)

// A Cache parses each distinct text once, so equal texts give the same *Document. It forgets texts that have
// gone unused for long. The zero Cache is ready, and safe for concurrent use.
type Cache struct {
	texts  data.Cache[string, *cached]
	blocks blockCache
	// large holds the documents of large outputs, which would take long even to cut and to look up.
	large data.Cache[largeKey, cutOutput]
}

const largeText = 32 << 10

// A largeKey tells most outputs apart without reading them whole.
type largeKey struct {
	template, start string
	length          int
	keepsEnds       bool
}

type cutOutput struct {
	text    string
	entries []placed
}

// A placed entry is one document of an output.
type placed struct {
	line    int
	written string
	*cached
}

type cached struct {
	document Document
	claimed  atomic.Bool
	parsed   sync.Once
}

// Split parses the documents of all outputs, in order.
func (c *Cache) Split(outputs ...Output) []Manifest { return c.split(outputs, false) }

func (c *Cache) split(outputs []Output, keepsEnds bool) []Manifest {
	size := 0
	for _, output := range outputs {
		size += len(output.Text)
	}
	// A large text is held twice: as it is judged, and as a golden has it.
	c.texts.Fit(2 * weight(size))
	c.large.Fit(2 * weight(size))
	c.blocks.Fit(2 * weight(size))
	manifests := make([]Manifest, 0, len(outputs))
	var pending []*cached
	for _, output := range outputs {
		for _, entry := range c.entries(output, keepsEnds) {
			manifests = append(manifests,
				Manifest{Template: output.Template, Line: entry.line, Written: entry.written, Document: &entry.document})
			// Workers that meet the same new documents share them out instead of queueing behind each.
			if entry.claimed.Swap(true) {
				pending = append(pending, entry.cached)
			} else {
				c.parse(entry.cached)
			}
		}
	}
	for _, entry := range pending {
		c.parse(entry)
	}
	return manifests
}

func (c *Cache) entries(output Output, keepsEnds bool) (entries []placed) {
	cut, key := Documents, largeKey{}
	if keepsEnds {
		cut = DocumentsWithEnds
	}
	isLarge := len(output.Text) >= largeText
	if isLarge {
		key = largeKey{output.Template, output.Text[:largeText/8], len(output.Text), keepsEnds}
		if known, _ := c.large.Load(key); known.text == output.Text {
			return known.entries
		}
	}
	for line, text := range cut(output.Text) {
		entries = append(entries, placed{line, text, c.entry(strings.TrimRightFunc(text, unicode.IsSpace))})
	}
	if isLarge {
		c.large.Store(key, weight(len(output.Text)), cutOutput{output.Text, entries})
	}
	return entries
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
		if fields := c.blocks.document(d.Text); fields != nil {
			d.addObjects(fields, nil)
		} else {
			d.parse()
		}
	})
}
