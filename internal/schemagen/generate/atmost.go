package generate

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/chartest/chartest/internal/jsonschema"
)

// Helm cannot compare two values, so atMost lists thresholds k and refuses low ≥ k > high. Every integer up to
// exactUpTo+1 is a threshold, and so is every other that the fields' own bounds allow, if those are within
// coarseUpTo. Else only every coarseStep-th is, since Helm's time grows with the list.
const (
	exactUpTo  = 100
	coarseStep = 50
	coarseUpTo = 1000
)

func (g *generator) atMost(low, high operand) []node {
	if !low.types.has("integer") || !high.types.has("integer") || low.types.has("number") || high.types.has("number") {
		g.failf("atMost compares integers, and %s or %s is none", low.name(), high.name())
		return nil
	}
	floor, hasFloor := numberIn(low.schema, "default")
	if ceiling, ok := numberIn(high.schema, "default"); ok && hasFloor && floor > ceiling {
		g.failf("default=%s is above the default of %s", low.schema["default"], high.name())
		return nil
	}
	rules := []node{then(g.above(low, high).ref(false), low.path, demand("at most "+high.name()))}

	alone := func(present operand, condition node, missing operand) node {
		return both(when(present.path, condition), ifAny(missing.path, node{"type": types{"null"}}))
	}
	if limit, ok := high.schema["default"].(json.Number); ok {
		words := fmt.Sprintf("at most %s, which defaults to %s", high.name(), limit)
		rules = append(rules, then(alone(low, integer().with("exclusiveMinimum", limit), high), low.path, demand(words)))
	}
	if limit, ok := low.schema["default"].(json.Number); ok {
		// The rule is needless where the other field's own minimum says as much.
		if minimum, ok := numberIn(high.schema, "minimum"); !ok || minimum < floor {
			words := fmt.Sprintf("at least %s, which defaults to %s", low.name(), limit)
			tooLow := alone(high, integer().with("exclusiveMaximum", limit), low)
			rules = append(rules, then(tooLow, high.path, demand(words)))
		}
	}
	return rules
}

func integer() node { return node{"type": types{"integer"}} }

// above returns the definition of the objects in which low is above high.
func (g *generator) above(low, high operand) *definition {
	name := strings.Join(word().FindAllString(low.name()+" above "+high.name(), -1), "-")
	// Keys that differ only in punctuation must not share a definition.
	if name != low.key+"-above-"+high.key {
		name += fmt.Sprintf("-%x", strings.Join(low.path, "\x01")+"\x00"+strings.Join(high.path, "\x01"))
	}
	from, to := exactRange(low, high)
	if from != 0 || to != exactUpTo {
		name += fmt.Sprintf(".%d..%d", from, to)
	}
	return g.share("rule."+name, func() node {
		// Helm passes over the keyword, so that only our own validator ever takes the first branch.
		pairs := []node{{"not": node{jsonschema.AtMost: [][]string{low.path, high.path}}}}
		for k := from; k <= coarseUpTo; k++ {
			if k <= to+1 || k%coarseStep == 0 {
				pairs = append(pairs, thresholdAt(k, low, high))
			}
		}
		if to == coarseUpTo {
			pairs = append(pairs, thresholdAt(to+1, low, high))
		}
		integers := both(when(low.path, integer()), when(high.path, integer()))
		return node{"if": integers, "then": node{"anyOf": pairs}, "else": false}
	})
}

func thresholdAt(k int, low, high operand) node {
	pair := both(ifAny(low.path, node{"minimum": k}), ifAny(high.path, node{"maximum": k - 1}))
	delete(pair, "required")
	return pair
}

// exactRange returns the values for which Helm is to be exact. It is, while either field is in the range.
func exactRange(operands ...operand) (from, to int) {
	least, most := math.Inf(-1), math.Inf(1)
	for _, o := range operands {
		n := o.schema
		for n["else"] != nil && n["type"] == nil {
			n, _ = n["else"].(node)
		}
		for _, keyword := range []string{"maximum", "exclusiveMaximum"} {
			if bound, ok := numberIn(n, keyword); ok {
				most = min(most, bound)
			}
		}
		for _, keyword := range []string{"minimum", "exclusiveMinimum"} {
			if bound, ok := numberIn(n, keyword); ok {
				least = max(least, bound)
			}
		}
	}
	if to = exactUpTo; most <= coarseUpTo {
		to = max(to, int(most))
	}
	if least >= -coarseUpTo {
		from = min(0, int(least))
	}
	return from, to
}
