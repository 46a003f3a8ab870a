package rewrite

import (
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/render/seeded"
)

// A Mode says what rewritten source does besides keeping to the limits, which it always does.
type Mode struct {
	// Seeded replaces chance, the clock and map order with repeatable stand-ins.
	Seeded bool
	// LF replaces CRLF with LF.
	LF bool
	// Probes records the branches that run.
	Probes bool
	// Trace records which template line wrote which text.
	Trace bool
	// Guarded checks values for cycles before they are printed or passed on. See ErrCycle.
	Guarded bool
}

// A Program is all the templates of a chart and its subcharts. It is safe for concurrent use.
type Program struct {
	sources []*Source
	// firstBranch is, for each source, the index in branches of its first branch.
	firstBranch []int
	branches    []Branch

	files   sync.Map // fileKey to func() *Rewritten
	strings data.Cache[tplKey, string]
	yaml    yamlMemos
	seeds   seeded.Cache

	index func() *treeIndex
	needs []func() *need
	parts []func() map[parse.Pos]*part
	pasts data.Cache[pastKey, *past]

	longTexts []func() map[parse.Pos]string
	outputs   data.Cache[outputKey, string]
}

type fileKey struct {
	index int
	mode  Mode
}

type tplKey struct {
	text string
	mode Mode
}

// NewProgram joins sources. Their indexes name them from here on.
func NewProgram(sources []*Source) *Program {
	p := &Program{sources: sources}
	p.index = sync.OnceValue(p.indexTrees)
	for _, source := range sources {
		p.needs = append(p.needs, sync.OnceValue(func() *need { return p.needsOf(source) }))
		p.parts = append(p.parts, sync.OnceValue(func() map[parse.Pos]*part { return p.partsOf(source) }))
		p.longTexts = append(p.longTexts, sync.OnceValue(func() map[parse.Pos]string { return longTexts(source) }))
		p.firstBranch = append(p.firstBranch, len(p.branches))
		p.branches = append(p.branches, source.branches...)
	}
	return p
}

// Sources returns what NewProgram was given.
func (p *Program) Sources() []*Source { return p.sources }

// Branches lists the branches of all sources. Runtime.Hits has the same order.
func (p *Program) Branches() []Branch { return p.branches }

// Rewritten is the source that Helm is given in place of a file.
type Rewritten struct {
	Text string
	// sourceLines holds, for each line of Text, the line of the file that it came from. It is nil if they are the same.
	sourceLines []int
}

// SourceLine turns a line of Text into a line of the file.
func (r *Rewritten) SourceLine(line int) int {
	if line < 1 || line > len(r.sourceLines) {
		return line
	}
	return r.sourceLines[line-1]
}

// Rewrite returns the source with an index, rewritten.
func (p *Program) Rewrite(index int, mode Mode) *Rewritten {
	once, _ := p.files.LoadOrStore(fileKey{index, mode}, sync.OnceValue(func() *Rewritten {
		e := emitter{source: p.sources[index], mode: mode, index: index, firstBranch: p.firstBranch[index]}
		if mode.Seeded && !mode.Trace && !mode.Guarded {
			e.parts, e.longTexts = p.parts[index](), p.longTexts[index]()
		}
		return e.emit()
	}))
	return once.(func() *Rewritten)()
}

// rewriteString rewrites a string that is about to go through tpl.
func (p *Program) rewriteString(text string, mode Mode) string {
	mode.Probes, mode.Trace = false, false
	return p.strings.Get(tplKey{text, mode}, len(text), func() string {
		e := emitter{source: Parse("", text), mode: mode, index: notAFile}
		return e.emit().Text
	})
}

// notAFile is the index of a string given to tpl.
const notAFile = -1

// A site is a place in a Program, as rewritten source spells it.
type site struct{ source, offset int }

func (s site) String() string { return strconv.Itoa(s.source) + ":" + strconv.Itoa(s.offset) }

func parseSite(text string) site {
	source, offset, _ := strings.Cut(text, ":")
	var s site
	s.source, _ = strconv.Atoi(source)
	s.offset, _ = strconv.Atoi(offset)
	return s
}
