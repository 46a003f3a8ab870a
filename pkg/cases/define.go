package cases

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"

	kubejson "sigs.k8s.io/json"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/pkg/cases/internal/gotest"
)

// A Definition is a case that is written in Go, for Options.Cases. It has a Name, and the File and Line that declare it.
type Definition = gotest.Definition

// A File is the path of a values file, from the working directory.
type File string

// Define returns a case that is located at the line of the call. It has a golden like any other. An update also
// writes it to NAME.yaml among the case files, where the command and `helm -f` find it, and a run holds that current.
//
// Each of values is a map or a struct, taken as its JSON is at the time of the call and laid over those before it.
// Any File comes before them, and Settings may stand anywhere. A fault in them is an error of Open.
func Define(name string, values ...any) Definition {
	parts := gotest.Parts{Values: map[string]any{}, Settings: map[string]any{}}
	for _, value := range values {
		if parts.Err = add(&parts, value); parts.Err != nil {
			break
		}
	}
	d := gotest.Define(name, parts)
	_, d.File, d.Line, _ = runtime.Caller(1)
	return d
}

func add(parts *gotest.Parts, value any) error {
	if file, isFile := value.(File); isFile {
		if len(parts.Values) > 0 {
			return fmt.Errorf("the file %s follows values from Go, which lie over all files; put it first", file)
		}
		parts.Files = append(parts.Files, string(file))
		return nil
	}
	if _, isCase := value.(Definition); isCase {
		return errors.New("a case is no values of another; give both the same values")
	}
	fields, err := asObject(value)
	if err != nil {
		return err
	}
	if !isSettings(value) {
		parts.Values = data.Merge(parts.Values, fields)
		return nil
	}
	for key, setting := range fields {
		if _, isSet := parts.Settings[key]; isSet {
			return fmt.Errorf("the setting %s is given twice", key)
		}
		parts.Settings[key] = setting
	}
	return nil
}

func isSettings(value any) bool {
	switch value.(type) {
	case Settings, *Settings:
		return true
	}
	return false
}

// asObject returns a value's JSON as a map. Integers keep all their digits.
func asObject(value any) (fields map[string]any, err error) {
	asJSON, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("values of type %T have no JSON: %w", value, err)
	}
	if kubejson.UnmarshalCaseSensitivePreserveInts(asJSON, &fields) != nil {
		return nil, fmt.Errorf("values of type %T are not a JSON object; want a struct, a map or a File", value)
	}
	return fields, nil
}
