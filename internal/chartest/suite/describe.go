package suite

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// Describe returns the settings in force for a case as YAML. A comment above each says where it is written.
// Values and the objects for lookup may be secret, so they are only named.
func (p *Plan) Describe(c *Case) (string, error) {
	settings := layout.CaseSettings{Shared: c.Written.Settings, Description: c.Written.Description, Error: c.Error}
	target := SettingsOf(c.Request.WithDefaults())
	settings.Engine = target.Engine
	settings.KubeVersion, settings.Capabilities, settings.Release = target.KubeVersion, target.Capabilities, target.Release
	settings.Lookup = nil
	for _, o := range c.Request.Lookup {
		named := map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind, "metadata": map[string]any{"name": o.Name}}
		settings.Lookup = append(settings.Lookup, named)
	}
	asJSON, err := json.Marshal(settings)
	if err != nil {
		return "", err
	}
	fields := map[string]any{"timeout": cmp.Or(p.Timeout, rewrite.DefaultTime).String()}
	if err := json.Unmarshal(asJSON, &fields); err != nil {
		return "", err
	}

	text := comment("The case " + c.Name + ".")
	if layers := describeLayers(c); len(layers) > 0 {
		text += "\n" + comment("The last lies on top.") + yamltext.Encode(map[string]any{"values": layers})
	}
	var unwritten string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if entries, isMap := fields[key].(map[string]any); isMap && len(entries) == 0 {
			continue
		}
		setting, places := yamltext.Encode(map[string]any{key: fields[key]}), c.Written.Places(key)
		if len(places) == 0 {
			unwritten += setting
			continue
		}
		if addsUp := key == "assert" || key == "checks" || key == "mask"; !addsUp {
			places = places[len(places)-1:]
		}
		var positions []string
		for _, place := range places {
			positions = append(positions, position(place.Position()))
		}
		text += "\n" + comment(strings.Join(positions, ", ")) + setting
	}
	return text + "\n" + comment("These are defaults, or come from a flag or the matrix.") + unwritten, nil
}

func describeLayers(c *Case) (layers []any) {
	for _, layer := range c.Request.Values.Layers() {
		line := layer.Line
		if line == 0 && len(layer.Under) > 0 {
			line, _ = layer.File.Line(layer.Under)
		}
		name := position(layer.Name, line)
		if slices.Contains(c.Written.Ignored, layer.Name) {
			name += " (ignored by git)"
		}
		layers = append(layers, name)
	}
	return layers
}

// DescribeOthers lists the cases other than default, as comments.
func (p *Plan) DescribeOthers() string {
	if len(p.Cases) == 1 {
		return ""
	}
	text := "\n" + comment("The other cases, for --case:")
	for _, c := range p.Cases[1:] {
		text += comment(strings.TrimSuffix("- "+c.Name+": "+c.Written.Description, ": "))
	}
	return text
}

func position(file string, line int) string { return finding.Place{File: file, Line: line}.Position() }

func comment(text string) string { return "# " + strings.Join(strings.Fields(text), " ") + "\n" }
