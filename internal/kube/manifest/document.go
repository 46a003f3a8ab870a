package manifest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/chartest/chartest/internal/data/yamlfile"
)

// A Document is the parsed form of one YAML text. Its lines count from 1. Nobody may change it.
type Document struct {
	// Text is trimmed, as Helm 3 trims it. For Helm 4, see Cache.SplitKeepingEnds.
	Text string
	// Objects holds the one object, or the items of a List. It is empty for comments alone, and when Err is set.
	Objects []*Object
	// Err is set when Text is not YAML, or not a map.
	Err *SyntaxError
	// Duplicates are the keys written twice. In Objects the last one has won, as it does in a cluster.
	Duplicates []yamlfile.Duplicate

	// top is the document as one object: the List itself, if it is one.
	top       *Object
	parseNode sync.Once
	node      *yamlv3.Node
}

// A SyntaxError says why a document holds no object.
type SyntaxError struct {
	Line    int
	Message string
}

// Parse reads one document with the YAML 1.1 rules of Helm and kubectl.
func Parse(text string) *Document {
	d := &Document{Text: text}
	d.parse()
	return d
}

func (d *Document) parse() {
	value, repeats, err := decode(d.Text)
	if err != nil {
		d.Err = syntaxError(d.Text, err)
		return
	}
	if repeats && d.root() != nil {
		d.Duplicates = yamlfile.Duplicates(d.root())
	}
	switch value := value.(type) {
	case nil:
	case map[string]any:
		d.addObjects(value, nil)
	default:
		d.Err = &SyntaxError{Line: firstContentLine(d.Text), Message: "the document is not a map of keys to values"}
	}
}

func (d *Document) addObjects(fields map[string]any, inList []string) {
	object := NewObject(fields)
	if object.document, object.inList = d, inList; inList == nil {
		d.top = object
	}
	value, hasItems := fields["items"]
	items, isList := value.([]any)
	if strings.HasSuffix(object.Kind, "List") && (isList || object.Kind == "List" || hasItems && value == nil) {
		for i, item := range items {
			itemFields, _ := item.(map[string]any)
			// Clients give the items of a ConfigMapList, say, the type that they leave out.
			if kind := strings.TrimSuffix(object.Kind, "List"); kind != "" && itemFields != nil && itemFields["kind"] == nil && itemFields["apiVersion"] == nil {
				itemFields = maps.Clone(itemFields)
				itemFields["apiVersion"], itemFields["kind"] = object.APIVersion, kind
			}
			d.addObjects(itemFields, append(slices.Clip(inList), "items", strconv.Itoa(i)))
		}
		return
	}
	d.Objects = append(d.Objects, object)
}

// ListWithoutItems returns the document as an object if it is a List whose items are null or missing, or else nil.
func (d *Document) ListWithoutItems() *Object {
	if d.top == nil || len(d.Objects) > 0 || d.top.Fields["items"] != nil {
		return nil
	}
	return d.top
}

// root parses the text again, with the parser that keeps lines. Only findings need that.
func (d *Document) root() *yamlv3.Node {
	d.parseNode.Do(func() {
		var node yamlv3.Node
		if yamlv3.Unmarshal([]byte(d.Text), &node) == nil {
			d.node = &node
		}
	})
	return d.node
}

// decode returns text as JSON values, and whether some key may be repeated.
func decode(text string) (value any, repeats bool, err error) {
	// Helm prints a newline after each document, and a final | block keeps it.
	data := append(append(make([]byte, 0, len(text)+1), text...), '\n')
	err = yamlv2.UnmarshalStrict(data, &value)
	if _, repeats = errors.AsType[*yamlv2.TypeError](err); repeats {
		value = nil
		err = yamlv2.Unmarshal(data, &value)
	}
	if err != nil {
		return nil, false, err
	}
	value, err = asJSON(value)
	return value, repeats, err
}

// asJSON gives a YAML value the form that it has after a trip through JSON.
func asJSON(value any) (any, error) {
	var err error
	switch value := value.(type) {
	case map[any]any:
		return mapAsJSON(value)
	case []any:
		for i, item := range value {
			if value[i], err = asJSON(item); err != nil {
				return nil, err
			}
		}
	case string:
		return validText(value), nil
	case int:
		return int64(value), nil
	case uint64:
		return float64(value), nil
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, fmt.Errorf("the number %v has no form in JSON", value)
		}
		// JSON spells a float with its shortest digits, which above 2^53 are not those of int64(value).
		if whole, err := strconv.ParseInt(strconv.FormatFloat(value, 'f', -1, 64), 10, 64); err == nil {
			return whole, nil
		}
	}
	return value, nil
}

// mapAsJSON gives the same result in whatever order Go visits the keys.
func mapAsJSON(entries map[any]any) (map[string]any, error) {
	fields := make(map[string]any, len(entries))
	var first error
	for key, child := range entries {
		text := keyText(key)
		converted, err := asJSON(child)
		if _, isHuge := key.(uint64); isHuge || key == nil {
			err = fmt.Errorf("the key %v has no form in JSON", key)
		}
		if err != nil && (first == nil || err.Error() < first.Error()) {
			first = err
		}
		// Keys such as 1 and "1" are one in JSON, and a client keeps either.
		if other, taken := fields[text]; !taken || fmt.Sprintf("%#v", other) < fmt.Sprintf("%#v", converted) {
			fields[text] = converted
		}
	}
	return fields, first
}

// keyText spells a key as Kubernetes' converter from YAML to JSON does.
func keyText(key any) string {
	number, isFloat := key.(float64)
	if !isFloat {
		return validText(scalarText(key))
	}
	return strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan").Replace(strconv.FormatFloat(number, 'g', -1, 32))
}

// validText replaces each byte that is not UTF-8, as JSON does. A !!binary scalar can hold them.
func validText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

func scalarText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case bool, int, int64, uint64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

func syntaxError(text string, err error) *SyntaxError {
	line, cause := yamlfile.SyntaxError(err)
	switch {
	case strings.HasPrefix(cause, "invalid map key"):
		line, cause = yamlfile.UnquotedTemplateLine(text), "a map or list stands where a key belongs"
	case strings.HasPrefix(cause, "unknown anchor '"):
		name, _, _ := strings.Cut(strings.TrimPrefix(cause, "unknown anchor '"), "'")
		if before, _, found := strings.Cut(text, "*"+name); found {
			line = 1 + strings.Count(before, "\n")
		}
	case cause == "could not find expected ':'":
		line = keylessLine(text, line)
	}
	cause += yamlfile.Stray(text, line)
	return &SyntaxError{Line: min(max(line, 1), 1+strings.Count(text, "\n")), Message: cause}
}

// keylessLine steps back from where the scanner gave up waiting for a colon to the line that lacks one.
func keylessLine(text string, gaveUp int) int {
	lines := strings.Split(text, "\n")
	for line := min(gaveUp-1, len(lines)); line >= 1; line-- {
		if content := strings.TrimSpace(lines[line-1]); content != "" && content[0] != '#' &&
			!strings.Contains(content, ": ") && !strings.HasSuffix(content, ":") {
			return line
		}
	}
	return gaveUp
}

func firstContentLine(text string) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line != "---" {
			return number
		}
	}
	return 1
}
