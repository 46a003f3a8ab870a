package jsonschema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-openapi/jsonpointer"

	"github.com/chartest/chartest/internal/data"
)

// A Gap is a document that a schema refers to and that is not at hand, with the parts that it leaves unchecked.
type Gap struct {
	Address string
	// Parts are sorted. Each is a path in the values, such as image.tag, or else a pointer into the schema.
	Parts []string
}

// Gaps returns what Check leaves out, ordered by address. Only CompilePartly gives a schema that has any.
func (s *Schema) Gaps() []Gap { return s.gaps }

// CompilePartly is Compile for a schema that may refer to other documents. One that is the $id of a schema in
// dependencies is read from there. One that Helm would fetch is left out, so that Check reports only what is wrong
// whatever that document says. One that Helm cannot load is an error. Nothing is fetched.
func CompilePartly(file string, data []byte, dependencies [][]byte) (*Schema, error) {
	o := &outside{file: file, dependencies: dependencies, parts: map[string][]string{}}
	schema, err := compile(file, data, o)
	if err != nil {
		return nil, err
	}
	for _, address := range slices.Sorted(maps.Keys(o.parts)) {
		slices.Sort(o.parts[address])
		schema.gaps = append(schema.gaps, Gap{Address: address, Parts: slices.Compact(o.parts[address])})
	}
	return schema, nil
}

// gapURL and a number stand in for each reference that cannot be followed.
const gapURL = "urn:left-out:"

// outside answers the compiler's requests for other documents.
type outside struct {
	file         string
	dependencies [][]byte
	byID         map[string][]byte
	// detached is indexed by the numbers after gapURL. The compiler asks only for those that the schema uses.
	detached []reference
	parts    map[string][]string
}

type reference struct{ address, part string }

func (o *outside) load(address string) (io.ReadCloser, error) {
	text := []byte("true")
	if number, isGap := strings.CutPrefix(address, gapURL); isGap {
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(o.detached) {
			return io.NopCloser(bytes.NewReader(text)), o.leaveOut(o.detached[i])
		}
	}
	if dependency := o.dependency(address); dependency != nil {
		doc, err := readDocument(address, address, dependency)
		if err != nil {
			return nil, err
		}
		return io.NopCloser(bytes.NewReader(o.detach(address, doc, dependency))), nil
	}
	if strings.HasPrefix(address, "urn:") {
		return io.NopCloser(bytes.NewReader(text)), nil
	}
	// Only a $schema is left. Draft 7 is the reading that refuses least.
	text = []byte(`{"$schema": "http://json-schema.org/draft-07/schema#"}`)
	return io.NopCloser(bytes.NewReader(text)), o.leaveOut(reference{address, "the keywords that draft 7 lacks"})
}

func (o *outside) leaveOut(ref reference) error {
	target, err := url.Parse(ref.address)
	if err != nil {
		return err
	}
	canLoad := target.Scheme == "http" || target.Scheme == "https"
	if target.Scheme == "file" {
		// Helm looks from the root of the disk, and never in the chart.
		info, err := os.Stat(target.Path)
		canLoad = err == nil && info.Mode().IsRegular()
	}
	if !canLoad {
		return &UnloadableRefError{File: o.file, Ref: strings.TrimPrefix(ref.address, folderURL)}
	}
	o.parts[target.Redacted()] = append(o.parts[target.Redacted()], ref.part)
	return nil
}

// An UnloadableRefError says that a schema refers to a document that Helm cannot load either.
type UnloadableRefError struct{ File, Ref string }

func (e *UnloadableRefError) Error() string {
	return fmt.Sprintf("%s: refers to %s, which Helm cannot load even if the chart has such a file, so it refuses every release; "+
		"copy what it needs into the schema", e.File, e.Ref)
}

// dependency returns the schema that has address as its $id, or nil.
func (o *outside) dependency(address string) []byte {
	if o.byID == nil {
		o.byID = map[string][]byte{}
		for _, data := range slices.Backward(o.dependencies) {
			var header struct {
				ID    string `json:"$id"`
				OldID string `json:"id"`
			}
			if json.Unmarshal(data, &header) == nil {
				o.byID[strings.TrimSuffix(cmp.Or(header.ID, header.OldID), "#")] = data
			}
		}
	}
	return o.byID[address]
}

// detach returns the text of the document at address, with a gapURL for each $ref to a document that is not at hand.
func (o *outside) detach(address string, doc *document, text []byte) []byte {
	var root map[string]any
	for _, n := range doc.nodes {
		target := documentOf(n.base, n.Ref)
		if n.Ref == "" || target == nil || doc.byAddress[target.String()] != nil {
			continue
		}
		if target.Scheme == "urn" || isMetaschema(target) || o.dependency(target.String()) != nil {
			continue
		}
		if root == nil {
			root, _ = Plain(json.RawMessage(text)) // It is an object, as it has a $ref.
		}
		ref, _ := jsonpointer.New(n.Pointer + "/$ref")
		_, _ = ref.Set(root, gapURL+strconv.Itoa(len(o.detached))) // The node was read from that place.
		part := partAt(n.Pointer)
		if address != schemaURL {
			part = address + "#" + n.Pointer
		}
		o.detached = append(o.detached, reference{target.String(), part})
	}
	if root != nil {
		text, _ = json.Marshal(root) // It was read from JSON.
	}
	return text
}

// isMetaschema reports whether the library has the document built in.
func isMetaschema(address *url.URL) bool {
	isBuiltIn := strings.HasSuffix(address.Path, "/schema") || strings.Contains(address.Path, "/meta/")
	return address.Host == "json-schema.org" && isBuiltIn
}

// partAt names the values that the schema at a pointer is for, where keys alone lead there.
func partAt(pointer string) string {
	var keys []string
	for pair := range slices.Chunk(stepsOf(pointer), 2) {
		if len(pair) < 2 || pair[0] != "properties" {
			return "#" + pointer
		}
		keys = append(keys, pair[1])
	}
	return cmp.Or(data.PathOf(keys...).String(), "the values as a whole")
}
