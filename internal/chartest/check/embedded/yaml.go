package embedded

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartest/chartest/internal/data/yamlfile"
)

// parseYAML reads nodes and no values, so that any tag passes. It reports a key twice even if nothing is lost, since
// most readers of YAML refuse that.
func parseYAML(text string) (flaws []Flaw) {
	// The parser refuses a directive for any other version.
	text = strings.ReplaceAll(text, "%YAML 1.2", "%YAML 1.1")
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return flaws
		}
		if err != nil {
			line, cause := yamlfile.SyntaxError(err)
			if strings.HasPrefix(cause, "unknown anchor") {
				cause = "a value starts with *, and names no anchor"
			}
			return []Flaw{{Line: line, Cause: cause}}
		}
		for _, d := range yamlfile.Duplicates(&document) {
			flaws = append(flaws, Flaw{Line: d.Line, Key: d.Key, FirstLine: d.FirstLine})
		}
	}
}
