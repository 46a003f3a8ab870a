package jsonschema

import (
	"encoding/json"
	"fmt"
	"math/big"

	santhosh "github.com/santhosh-tekuri/jsonschema/v5"
)

// AtMost is a keyword of generated schemas, which Helm passes over. It holds two paths of keys,
// and refuses an object whose number at the first is above that at the second.
const AtMost = "x-schemagen-at-most"

// An atMost is the keyword's two paths. Its zero value compiles the keyword.
type atMost [2][]string

func (atMost) Compile(_ santhosh.CompilerContext, schema map[string]any) (santhosh.ExtSchema, error) {
	if schema[AtMost] == nil {
		return nil, nil
	}
	var paths atMost
	data, err := json.Marshal(schema[AtMost])
	if err == nil {
		err = json.Unmarshal(data, &paths)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: want two lists of keys: %w", AtMost, err)
	}
	return paths, nil
}

func (paths atMost) Validate(ctx santhosh.ValidationContext, value any) error {
	low, hasLow := numberAt(value, paths[0])
	if high, hasHigh := numberAt(value, paths[1]); hasLow && hasHigh && low.Cmp(high) > 0 {
		return ctx.Error(AtMost, "%s is above %s", literal(low), literal(high))
	}
	return nil
}

func numberAt(value any, path []string) (*big.Rat, bool) {
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	if _, isText := value.(string); isText {
		return nil, false
	}
	return new(big.Rat).SetString(fmt.Sprint(value))
}
