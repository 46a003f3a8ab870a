package jsonschema

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-openapi/jsonpointer"
)

// Parse reads a schema without compiling it, so that neither a keyword of the wrong type nor a reference to another
// document stops it. Errors start with file. Use Schema.View where the nodes are to judge values.
func Parse(file string, text []byte) (View, error) {
	doc, err := readDocument(file, schemaURL, text)
	if err != nil {
		return nil, err
	}
	return ViewOf(doc.nodes[0]), nil
}

// A document is the nodes of one schema file, and the names by which references find them.
type document struct {
	// draft is 4, 6, 7, 2019 or 2020.
	draft int
	// nodes are in the order of the file, so the root is first.
	nodes     []*Node
	byPointer map[string]*Node
	// byAddress holds each $id, and each anchor after its $id and a "#".
	byAddress map[string]*Node
	// repeatedAnchor is an anchor that two nodes claim, if there is one.
	repeatedAnchor string
}

func readDocument(file, address string, text []byte) (*document, error) {
	root, err := decode(file, text)
	if err != nil {
		return nil, err
	}
	base, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	d := &document{draft: draftOf(root), byPointer: map[string]*Node{}, byAddress: map[string]*Node{}}
	d.collect(root, "", base, true)
	if d.byPointer[""] == nil {
		return nil, fmt.Errorf("%s: not a valid schema: want a JSON object", file)
	}
	d.byAddress[address] = d.nodes[0]
	for _, n := range d.nodes {
		d.fill(n)
	}
	return d, nil
}

// draftOf takes a schema that names no draft for the latest, as Helm does.
func draftOf(root any) int {
	header, _ := root.(object)
	for name, draft := range map[string]int{"/draft-04/": 4, "/draft-06/": 6, "/draft-07/": 7, "/2019-09/": 2019} {
		if strings.Contains(header.text("$schema"), name) {
			return draft
		}
	}
	return 2020
}

// collect makes a node of all that a reference may point to. That includes what stands under a keyword which the
// draft does not know, for which isKnown is false.
func (d *document) collect(value any, pointer string, base *url.URL, isKnown bool) {
	n := &Node{Pointer: pointer, base: base, isKnown: isKnown}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			d.collect(item, pointer+"/"+strconv.Itoa(i), base, isKnown)
		}
		return
	case bool:
		n.IsBoolean, n.Refuses = true, !value
	case object:
		n.written = value
		d.name(n)
	default:
		return
	}
	d.nodes, d.byPointer[pointer] = append(d.nodes, n), n
	for _, keyword := range n.written.keys {
		held, below := n.written.values[keyword], pointer+"/"+jsonpointer.Escape(keyword)
		holdsKnown := isKnown && d.knows(keyword)
		switch keyword {
		case "const", "enum", "default", "examples":
		case "properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas":
			named, _ := held.(object)
			for _, name := range named.keys {
				d.collect(named.values[name], below+"/"+jsonpointer.Escape(name), n.base, holdsKnown)
			}
		default:
			d.collect(held, below, n.base, holdsKnown)
		}
	}
}

// name records the $id and the anchors of a node.
func (d *document) name(n *Node) {
	if d.hidesSiblings(n) {
		return
	}
	id := n.written.text("$id")
	if d.draft == 4 {
		id = n.written.text("id")
	}
	if address := documentOf(n.base, id); address != nil && address != n.base {
		n.base = address
		d.byAddress[address.String()] = cmp.Or(d.byAddress[address.String()], n)
	}
	anchors := []string{n.written.text("$anchor"), n.written.text("$dynamicAnchor")}
	if d.draft < 2019 {
		anchors = []string{fragmentOf(id)}
	}
	for _, anchor := range anchors {
		if anchor == "" || anchor[0] == '/' {
			continue
		}
		address := n.base.String() + "#" + anchor
		if first := d.byAddress[address]; first == nil {
			d.byAddress[address] = n
		} else if first != n && n.isKnown && first.isKnown {
			d.repeatedAnchor = anchor
		}
	}
}

// hidesSiblings reports whether a node has a $ref in a draft that ignores all beside one.
func (d *document) hidesSiblings(n *Node) bool {
	return d.draft < 2019 && n.written.values["$ref"] != nil
}

// resolve returns the node that a reference in from points to, or nil if this document has none.
func (d *document) resolve(from *Node, ref string) *Node {
	address := documentOf(from.base, ref)
	if address == nil {
		return nil
	}
	fragment := fragmentOf(ref)
	if fragment != "" && fragment[0] != '/' {
		return d.byAddress[address.String()+"#"+fragment]
	}
	if start := d.byAddress[address.String()]; start != nil {
		return d.byPointer[start.Pointer+fragment]
	}
	return nil
}

// documentOf returns the document that a reference leads to, or nil if it is no URL.
func documentOf(base *url.URL, ref string) *url.URL {
	document, _, _ := strings.Cut(ref, "#")
	if document == "" {
		return base
	}
	target, err := base.Parse(document)
	if err != nil {
		return nil
	}
	return target
}

// fragmentOf returns what follows the "#" of a reference, without percent-encoding.
func fragmentOf(ref string) string {
	_, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		return decoded
	}
	return fragment
}

// stepsOf returns the keys and indexes of a JSON pointer.
func stepsOf(pointer string) []string {
	parsed, _ := jsonpointer.New(pointer) // One that is malformed has no steps.
	return parsed.DecodedTokens()
}
