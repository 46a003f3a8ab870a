package generate

import "strings"

// narrow returns the rule of a blank field that is tagged as in narrows=metadata,when=type:kafka.
// While the second key has one of the values, the first must fit the blank field's type too.
func (g *generator) narrow(mb member, fields []field) []node {
	key, conditions := mb.tag.take("narrows")[0], mb.tag.take("when")
	if conditions == nil || !strings.Contains(conditions[0], ":") {
		g.failf("narrows needs a condition, as in when=type:kafka")
		return nil
	}
	otherKey, values, _ := strings.Cut(conditions[0], ":")
	subject, hasSubject := g.need(fields, key)
	other, hasOther := g.need(fields, otherKey)
	if !hasSubject || !hasOther {
		return nil
	}
	condition := g.isOneOf(other, "when", values)
	if condition == nil {
		return nil
	}
	before := len(g.climbing)
	// The narrowed field refuses placeholders by itself.
	schema := g.value(mb.Type, mb.tag, mb.mode&^literal, true)
	g.strand(g.takeClimbing(before))
	g.refuseRest(mb.tag, describe(mb.Type))
	return []node{then(condition, subject.path, schema)}
}
