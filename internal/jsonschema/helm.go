package jsonschema

import (
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
	helms "github.com/santhosh-tekuri/jsonschema/v6"
)

// Helm 3.19 and 4 validate with version 6 of the library. This file makes version 5 reach the same verdicts.
// verdicttest/verdicts.yaml has an example of each difference.

func newCompiler(file string, doc *document) *santhosh.Compiler {
	compiler := santhosh.NewCompiler()
	compiler.ExtractAnnotations = true
	compiler.RegisterExtension(AtMost, nil, atMost{})
	for name, isValid := range helmsFormats() {
		// After draft 7 a format is only a note.
		if doc.draft >= 2019 {
			isValid = nil
		}
		compiler.Formats[name] = isValid
	}
	compiler.Decoders["base64"] = func(string) ([]byte, error) { return nil, nil }
	compiler.MediaTypes["application/json"] = func([]byte) error { return nil }
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		if strings.HasPrefix(url, "urn:") {
			// Helm lets anything pass a URN that it cannot resolve.
			return io.NopCloser(strings.NewReader("true")), nil
		}
		return nil, &ExternalRefError{File: file, Ref: strings.TrimPrefix(url, folderURL)}
	}
	return compiler
}

// helmsFormats asks version 6 about each format, since the two versions differ in the corners of many.
var helmsFormats = sync.OnceValue(func() map[string]func(any) bool {
	formats := map[string]func(any) bool{}
	for _, name := range slices.AppendSeq([]string{"semver"}, maps.Keys(santhosh.Formats)) {
		schema := sync.OnceValue(func() *helms.Schema {
			compiler := helms.NewCompiler()
			compiler.AssertFormat()
			_ = compiler.AddResource(schemaURL, map[string]any{"format": name}) // The URL is well formed and new.
			return compiler.MustCompile(schemaURL)
		})
		formats[name] = func(value any) bool {
			text, isText := value.(string)
			return !isText || schema().Validate(text) == nil
		}
	}
	return formats
})

// link gives each node its compiled form, and corrects that where Helm reads the node otherwise.
func (d *document) link(root *santhosh.Schema) {
	all := map[string]*santhosh.Schema{}
	index(all, root)
	own, _, _ := strings.Cut(root.Location, "#")
	for location, s := range all {
		n := d.byPointer[fragmentOf(location)]
		if n == nil || !strings.HasPrefix(location, own+"#") {
			continue
		}
		n.compiled = s
		if d.hidesSiblings(n) {
			s.Constant = n.Const
		}
		if s.Enum != nil && len(s.Enum) == 0 {
			s.Always = new(false)
		}
		for keyword, size := range map[string]*int{
			"minLength": &s.MinLength, "maxLength": &s.MaxLength, "minItems": &s.MinItems, "maxItems": &s.MaxItems,
			"minProperties": &s.MinProperties, "maxProperties": &s.MaxProperties, "maxContains": &s.MaxContains,
		} {
			// Version 5 reads a size as a float, which overflows near the end of int64.
			if *size != -1 {
				*size = sizeOf(n.written.values[keyword])
			}
		}
		s.RegexProperties, s.ContentSchema = false, nil
	}
}
