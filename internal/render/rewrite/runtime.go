package rewrite

import (
	"context"
	"fmt"
	"strconv"
	"text/template/parse"
	"time"

	"github.com/chartest/chartest/internal/render/seeded"
)

// Gateway is the apiVersion under which rewritten source looks up its Runtime. The kind is an operation,
// and the name its argument.
const Gateway = "chartest.internal/v0"

const (
	opStep    = "step"
	opHit     = "hit"
	opStandIn = "stand-in"
	opSeeded  = "seeded"
	opPart    = "part"
	opOpen    = "open"
	opLong    = "long"
	opEnter   = "enter"
	opLeave   = "leave"
	opText    = "text"
)

// GatewayKey is where the answer to a lookup holds its Go value.
const GatewayKey = "it"

func gatewayCall(op, argument string) string {
	return fmt.Sprintf(`lookup %q %q "" %q`, Gateway, op, argument)
}

func gatewayValue(op, argument string) string {
	return "(" + gatewayCall(op, argument) + ")." + GatewayKey
}

const tplDefinition = "chartest.internal.tpl"

// Prelude must be parsed along with rewritten source. Helm copies all templates for each tpl, so plain text skips it.
const Prelude = `{{define "` + tplDefinition + `"}}{{if .Plain}}{{.Text}}{{else}}{{tpl .Text .Scope}}{{.Leave}}{{end}}{{end}}`

// A Runtime answers the rewritten source during one render.
type Runtime struct {
	// Hits says for each of the Program's branches whether it ran. It needs Mode.Probes.
	Hits []bool
	// Reads lists what templates asked of .Files.
	Reads []Read
	// TplMetCRLF says that Mode.LF bears on a string that went through tpl.
	TplMetCRLF bool
	// Occasion may be set before the first template runs. No output that is used again depends on it.
	Occasion seeded.Occasion

	program *Program
	mode    Mode
	meter   meter
	// template is the one whose output is being rendered, and seedCalls counts its calls of each seeded function.
	template  string
	seedCalls map[string]int
	// source and setting are those of its Call, and ran lists the branches that it has taken.
	source  int
	setting string
	ran     []int
	// opened counts how often the template has begun to run in this Call, if it has long texts.
	opened int
	input  input
	// attempts are the parts that are running, and unspelt those whose input could not be spelt in this render.
	attempts []attempt
	unspelt  map[*part]bool
	// tplRuns counts the strings with actions that have gone through tpl.
	tplRuns, tplDepth int
	tracer            tracer
	// weighed counts the values that were walked in search of a cycle.
	weighed int
}

// A Read is one use of .Files.
type Read struct {
	// Template is that of the Call.
	Template string
	// At is the zero Position inside a string given to tpl.
	At     Position
	Name   string
	IsGlob bool
}

// NewRuntime starts the clock for one render of source that was rewritten in mode.
func (p *Program) NewRuntime(ctx context.Context, mode Mode, allowed time.Duration) *Runtime {
	r := &Runtime{program: p, mode: mode, meter: newMeter(ctx, allowed), seedCalls: map[string]int{}}
	r.unspelt = map[*part]bool{}
	if mode.Probes {
		r.Hits = make([]bool, len(p.branches))
	}
	return r
}

// Lookup answers a lookup of Gateway. Its errors are a *LimitError or the context's.
func (r *Runtime) Lookup(op, argument string) (map[string]any, error) {
	switch op {
	case opHit:
		if index, err := strconv.Atoi(argument); err == nil && index >= 0 && index < len(r.Hits) {
			r.Hits[index], r.ran = true, append(r.ran, index)
		}
	case opStep:
		if err := r.meter.step(); err != nil {
			return nil, r.locate(err, argument)
		}
	case opStandIn:
		return map[string]any{GatewayKey: standIns{r, argument}}, nil
	case opPart:
		at := parseSite(argument)
		return map[string]any{GatewayKey: partCalls{r, r.program.parts[at.source]()[parse.Pos(at.offset)]}}, nil
	case opOpen:
		if parseSite(argument).source == r.source {
			r.opened++
		}
	case opLong:
		return map[string]any{GatewayKey: r.longTextOrMark(argument)}, nil
	case opSeeded:
		r.seedCalls[argument]++
		seed := r.template + "\n" + argument + "\n" + strconv.Itoa(r.seedCalls[argument])
		return map[string]any{GatewayKey: r.program.seeds.CallOn(r.Occasion, seed)}, nil
	case opEnter:
		r.tracer.enter(r.position(parseSite(argument)))
	case opLeave:
		r.tracer.leave()
	case opText:
		r.traceText(argument)
	}
	return nil, nil
}

// locate adds to a *LimitError the site at which the limit was met.
func (r *Runtime) locate(err error, at string) error {
	if limit, ok := err.(*LimitError); ok { //nolint:errorlint // The meter does not wrap.
		limit.At = r.position(parseSite(at))
	}
	return err
}

func (r *Runtime) position(s site) Position {
	if s.source < 0 || s.source >= len(r.program.sources) {
		return Position{}
	}
	source := r.program.sources[s.source]
	return Position{File: source.Name, Line: source.line(parse.Pos(s.offset))}
}
