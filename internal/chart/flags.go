package chart

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/textfile"
)

// ValueFlags holds Helm's values flags.
type ValueFlags struct {
	Files, SetJSON, Set, SetString, SetFile, SetLiteral []string
}

// Read merges the flags in Helm's order, which is that of the fields. The file "-" is stdin.
func (v ValueFlags) Read(stdin io.Reader) (valueset.Set, error) {
	return v.ReadOver(valueset.Set{}, stdin)
}

// ReadOver is Read after the files that gave a set.
func (v ValueFlags) ReadOver(set valueset.Set, stdin io.Reader) (valueset.Set, error) {
	read := func(path string) ([]byte, error) {
		if strings.TrimSpace(path) == "-" {
			path = "-"
		}
		return textfile.ReadArgument(path, stdin, textfile.MaxSize)
	}
	for _, path := range v.Files {
		raw, err := read(path)
		if err != nil {
			return set, err
		}
		file, err := yamlfile.Parse(path, raw)
		if err != nil {
			return set, err
		}
		set = set.With(valueset.FromFile(file))
	}

	contents := map[string]string{}
	parseFile := func(text string, into map[string]any) error {
		return strvals.ParseIntoFile(text, into, func(path []rune) (any, error) {
			if content, seen := contents[string(path)]; seen {
				return content, nil
			}
			raw, err := read(string(path))
			contents[string(path)] = string(raw)
			return string(raw), err
		})
	}
	inHelm4 := set.InHelm4()
	for _, flag := range []struct {
		name  string
		args  []string
		parse func(string, map[string]any) error
	}{
		{"--set-json", v.SetJSON, parseJSON},
		{"--set", v.Set, strvals.ParseInto},
		{"--set-string", v.SetString, strvals.ParseIntoString},
		{"--set-file", v.SetFile, parseFile},
		{"--set-literal", v.SetLiteral, strvals.ParseLiteralInto},
	} {
		for _, arg := range flag.args {
			// A flag edits what the files gave, down to one item of a list, so it is no layer of its own.
			edited, editedInHelm4, alone := data.Clone(set.Data), data.Clone(inHelm4.Data), map[string]any{}
			for _, into := range []map[string]any{edited, editedInHelm4, alone} {
				if err := flag.parse(arg, into); err != nil {
					return set, fmt.Errorf("%s %s: %w", flag.name, arg, err)
				}
			}
			written := &valueset.Flag{Text: arg}
			if flag.name == "--set-file" {
				written.Files = maps.Clone(contents)
			}
			layer := valueset.Source{Name: flag.name, Outside: true, Data: alone, Flag: written}
			inHelm4 = inHelm4.Edited(editedInHelm4, layer)
			if flag.name == "--set-json" && isWholeObject(arg) {
				layer.Refusal = &yamlfile.Error{File: flag.name, Message: "only Helm 4 takes a whole object",
					Hint: "Write KEY=JSON, or add --engine helm4."}
			}
			set = set.Edited(edited, layer)
		}
	}
	return set.Or(inHelm4), nil
}

func isWholeObject(arg string) bool { return strings.HasPrefix(strings.TrimSpace(arg), "{") }

func parseJSON(arg string, into map[string]any) error {
	if !isWholeObject(arg) {
		return strvals.ParseJSON(arg, into)
	}
	var object map[string]any
	err := json.Unmarshal([]byte(arg), &object)
	maps.Copy(into, data.Merge(into, object))
	return err
}
