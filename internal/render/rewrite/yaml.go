package rewrite

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/data"
)

// yamlMemos speed up Helm's YAML functions, which are slow and see the same input in most renders.
type yamlMemos struct {
	texts data.Cache[string, string]
	dicts data.Cache[string, map[string]any]
	lists data.Cache[string, []any]
}

// ToYaml replaces toYaml, which also goes through JSON.
func (s standIns) ToYaml(value any) string {
	asJSON, err := json.Marshal(value)
	if err != nil {
		return ""
	}
	return s.runtime.program.yaml.texts.Get(string(asJSON), len(asJSON), func() string {
		text, _ := yaml.JSONToYAML(asJSON)
		return strings.TrimSuffix(string(text), "\n")
	})
}

// FromYaml replaces fromYaml, which reports a fault under the key Error.
func (s standIns) FromYaml(text string) map[string]any {
	dict := s.runtime.program.yaml.dicts.Get(text, len(text), func() map[string]any {
		dict := map[string]any{}
		if err := yaml.Unmarshal([]byte(text), &dict); err != nil {
			dict["Error"] = err.Error()
		}
		return dict
	})
	if dict == nil {
		return nil
	}
	return data.Clone(dict)
}

// FromYamlArray replaces fromYamlArray, which reports a fault as the only item.
func (s standIns) FromYamlArray(text string) []any {
	return data.CloneList(s.runtime.program.yaml.lists.Get(text, len(text), func() []any {
		list := []any{}
		if err := yaml.Unmarshal([]byte(text), &list); err != nil {
			return []any{err.Error()}
		}
		return list
	}))
}
