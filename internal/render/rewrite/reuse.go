package rewrite

import (
	"reflect"
	"slices"
)

// Most cases change a few values, and leave most templates the same input as before. Such a template need not run again
// if it calls only pure functions: it gives the same output, and the templates after it cannot tell that it ran.
// The same holds for a part of a template.

// A Call is one template to be rendered.
type Call struct {
	// Template names the output, and Source is its index in the Program.
	Template string
	Source   int
	// Scope is the template's dot.
	Scope map[string]any
	// Setting must tell apart renders in which other templates are parsed. Without one, no output is used again.
	Setting string
}

// A past is all that one run of a template or a part did.
type past struct {
	text  string
	hits  []int
	steps int
	frame *Frame
}

// A pastKey names a template or a part.
type pastKey struct {
	mode                     Mode
	part                     *part
	template, setting, input string
}

// An attempt is a run whose output may be kept. It holds the Runtime's counts as the run began.
type attempt struct {
	// key is zero if the output is not to be kept.
	key              pastKey
	hits, steps, tpl int
	variables        []reflect.Value
}

// recall looks for an earlier run with the input that was just spelt, and acts as if that ran now.
func (r *Runtime) recall(key pastKey) (before *past, instead pastKey) {
	key.mode, key.setting, key.input = r.mode, r.setting, string(r.input.bytes)
	before, found := r.program.pasts.Load(key)
	// What would pass the limit on steps must run, to fail where it does alone.
	if !found || r.meter.steps+before.steps > maxSteps {
		return nil, key
	}
	for _, branch := range before.hits {
		r.Hits[branch] = true
	}
	r.ran = append(r.ran, before.hits...)
	r.meter.steps += before.steps
	return before, key
}

func (r *Runtime) begin(key pastKey) attempt {
	return attempt{key: key, hits: len(r.ran), steps: r.meter.steps, tpl: r.tplRuns}
}

// keep stores the output of a run that ended well, unless it ran text through tpl, which nobody has read.
func (r *Runtime) keep(a attempt, text string) {
	if a.key.setting == "" || a.tpl != r.tplRuns {
		return
	}
	hits := slices.Compact(slices.Sorted(slices.Values(r.ran[a.hits:])))
	r.program.pasts.Store(a.key, len(a.key.input)+len(text)+r.tracer.bytes,
		&past{text, hits, r.meter.steps - a.steps, r.tracer.last})
}

// Render returns the output of a call. Unless that is known from an earlier render, it calls run, which must render
// the template and report whether that ended well.
func (r *Runtime) Render(call Call, run func() (text string, ok bool)) (text string, ok bool) {
	r.template, r.source, r.setting, r.ran, r.opened = call.Template, call.Source, call.Setting, r.ran[:0], 0
	// Seeds start afresh, so no template moves another's values.
	clear(r.seedCalls)
	var key pastKey
	if call.Setting != "" && r.mode.Seeded && r.input.take(r.program.needs[call.Source](), call.Scope) {
		var before *past
		if before, key = r.recall(pastKey{template: call.Template}); before != nil {
			r.tracer.last = before.frame
			return before.text, true
		}
	}
	a := r.begin(key)
	printed, ok := run()
	if !ok {
		return "", false
	}
	text = r.output(printed)
	r.keep(a, text)
	return text, true
}

// partCalls holds the methods that rewritten source calls around a part. Variables travel as reflect.Values, which
// text/template hands over untouched.
type partCalls struct {
	runtime *Runtime
	part    *part
}

// Recall returns the part's output if that is known. Otherwise the part must run, and Keep follow.
func (c partCalls) Recall(variables ...reflect.Value) *string {
	r := c.runtime
	var key pastKey
	// Within tpl, the text may have given a name another definition.
	if r.setting != "" && r.tplDepth == 0 && !r.unspelt[c.part] {
		var before *past
		if !r.input.takePart(c.part, variables) {
			// A loop would else spell a large value in each round.
			r.unspelt[c.part] = true
		} else if before, key = r.recall(pastKey{part: c.part}); before != nil {
			return &before.text
		}
	}
	a := r.begin(key)
	a.variables = variables
	r.attempts = append(r.attempts, a)
	return nil
}

// Variable returns one of those that Recall was given.
func (c partCalls) Variable(index int) reflect.Value {
	return c.runtime.attempts[len(c.runtime.attempts)-1].variables[index]
}

// Keep passes on the part's output.
func (c partCalls) Keep(text string) string {
	r, last := c.runtime, len(c.runtime.attempts)-1
	r.keep(r.attempts[last], text)
	r.attempts = r.attempts[:last]
	return text
}
