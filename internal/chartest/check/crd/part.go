package crd

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
)

// A part is an outermost node of a schema that has rules or a default. Neither can see beyond its own node, so the
// server's library needs only the parts, which are a small share of a large CRD and often alike.
type part struct {
	path   data.Path
	schema map[string]any
	place
}

// A place is what the nodes around a node mean for its rules and defaults.
type place struct {
	isRoot bool
	// repeats is how often one object can hold the node, or unbounded.
	repeats float64
	// unmatched is set within a list without keys, where an item has no earlier self.
	unmatched bool
	// The server does not judge defaults under additionalProperties. It judges those in metadata as metadata, which
	// takes the schema around them.
	inMap, inMetadata bool
}

const unbounded = -1

// within returns the place of the items or entries of a collection, which holds at most a number of them.
func (p place) within(most *int64) place {
	p.isRoot = false
	if most == nil || p.repeats == unbounded {
		p.repeats = unbounded
	} else {
		p.repeats *= float64(max(*most, 0))
	}
	return p
}

func (p place) item(most *int64, listType string) place {
	p.unmatched = p.unmatched || listType != "map"
	return p.within(most)
}

func (p place) entry(most *int64) place {
	p.inMap = true
	return p.within(most)
}

// property returns the place of a field. In an object that also takes other keys, the server counts it as one of those.
func (p place) property(name string, isResource, isOpen bool, most *int64) place {
	if p.isRoot || isResource {
		p.inMetadata = name == "metadata"
	}
	if isOpen {
		return p.within(most)
	}
	p.isRoot = false
	return p
}

// A partVerdict has paths that start at the part.
type partVerdict struct {
	faults []fault.Fault
	cost   float64
}

type partKey struct {
	text    string
	version kube.Version
	place
}

// judge looks into each distinct part once, whichever CRDs, versions and renders hold it.
func (c *Cache) judge(p part, v kube.Version) partVerdict {
	text, err := json.Marshal(enforced(p.schema, v >= numberFormatsSince))
	if err != nil {
		return refused(err)
	}
	key := partKey{string(text), v, p.place}
	return c.parts.Get(key, len(text), func() func() partVerdict {
		return sync.OnceValue(key.judge)
	})()
}

func refused(err error) partVerdict {
	return partVerdict{faults: []fault.Fault{{Check: fault.CRDSchema, Message: err.Error()}}}
}

func (k partKey) judge() partVerdict {
	_, shape, err := convert([]byte(k.text))
	if err != nil {
		return refused(err)
	}
	rules := ruleWalk{version: k.version}
	rules.node(nil, shape, nil, k.place)
	// A rule that does not compile would fail each default again.
	if len(rules.faults) == 0 && !k.inMap && !k.inMetadata {
		rules.faults = defaultFaults(shape, k.isRoot)
	}
	return rules.partVerdict
}

// defaultFaults holds each default to its own schema, rules included.
func defaultFaults(shape *structural.Structural, isRoot bool) []fault.Fault {
	const name = "part"
	start := name
	if !isRoot {
		// The library takes the top of what it is given for a whole resource.
		shape = &structural.Structural{Generic: structural.Generic{Type: "object"},
			Properties: map[string]structural.Structural{name: *shape}}
		start += ".properties[" + name + "]"
	}
	errs, err := defaulting.ValidateDefaults(context.Background(), field.NewPath(name), shape, true, true)
	if err != nil {
		return refused(err).faults
	}
	var faults []fault.Fault
	for _, err := range errs {
		path, inside := cutAtDefault(strings.TrimPrefix(err.Field, start))
		reason := err.Detail
		if _, rule, found := strings.Cut(reason, " in body "); found {
			reason = rule
		}
		if err.Type == field.ErrorTypeRequired {
			reason = "required, but missing"
		}
		if inside != "" {
			reason = inside + ": " + reason
		}
		faults = append(faults, fault.Fault{Check: fault.CRDSchema, Path: path,
			Message: "the default breaks its own schema: " + strings.TrimSpace(reason),
			Hint:    "Change the default, or the schema beside it."})
	}
	return faults
}

// cutAtDefault reads a path as the library spells it, such as .properties[a].items.default.b, and returns the path of
// the default and the rest.
func cutAtDefault(text string) (path data.Path, inside string) {
	for {
		if rest, found := strings.CutPrefix(text, ".items"); found {
			path, text = path.Key("items"), rest
		} else if rest, found := strings.CutPrefix(text, ".properties["); found {
			name, rest, _ := strings.Cut(rest, "]")
			path, text = path.Key("properties", name), rest
		} else {
			return path.Key("default"), strings.TrimLeft(strings.TrimPrefix(text, ".default"), ".")
		}
	}
}
