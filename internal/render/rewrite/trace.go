package rewrite

import (
	"fmt"
	"strconv"
	"strings"
)

// A Frame is the text that one run of a template or definition wrote, piece by piece.
type Frame struct {
	// At is where the template or definition starts.
	At     Position
	Pieces []Piece
}

// A Piece is a stretch of a template's own text, or what one action printed.
type Piece struct {
	Text string
	// At is where the text or the action starts.
	At       Position
	IsAction bool
	// Included holds the frames that ran for the action. Functions may have changed their text on its way here.
	Included []*Frame
}

// A tracer records frames beside the output and adds nothing to it, so the render goes as it does without.
type tracer struct {
	open []openFrame
	last *Frame
	// bytes is about what the pieces take, beyond the text of the sources.
	bytes int
}

type openFrame struct {
	frame *Frame
	// ended holds the frames that have run since the last action printed.
	ended []*Frame
}

func (t *tracer) enter(at Position) { t.open = append(t.open, openFrame{frame: &Frame{At: at}}) }

func (t *tracer) leave() {
	if len(t.open) == 0 {
		return
	}
	t.last, t.open = t.open[len(t.open)-1].frame, t.open[:len(t.open)-1]
	if len(t.open) > 0 {
		caller := &t.open[len(t.open)-1]
		caller.ended = append(caller.ended, t.last)
	}
}

func (t *tracer) add(piece Piece) {
	if len(t.open) == 0 {
		return
	}
	current := &t.open[len(t.open)-1]
	t.bytes += 100
	if piece.IsAction {
		t.bytes += len(piece.Text)
		piece.Included, current.ended = current.ended, nil
	}
	current.frame.Pieces = append(current.frame.Pieces, piece)
}

// TakeFrame returns the frame of the template that has just been rendered, or nil. It needs Mode.Trace.
func (r *Runtime) TakeFrame() *Frame {
	frame := r.tracer.last
	r.tracer = tracer{}
	return frame
}

// traceText records text that is spelt as "site length".
func (r *Runtime) traceText(argument string) {
	siteText, lengthText, _ := strings.Cut(argument, " ")
	at := parseSite(siteText)
	length, _ := strconv.Atoi(lengthText)
	text := r.program.sources[at.source].Text[at.offset : at.offset+length]
	r.tracer.add(Piece{Text: text, At: r.position(at)})
}

// Printed passes on a value that is about to be printed.
func (s standIns) Printed(value any) any {
	piece := Piece{At: s.runtime.position(parseSite(s.site)), IsAction: true}
	if value != nil {
		piece.Text = fmt.Sprint(value)
	}
	s.runtime.tracer.add(piece)
	return value
}
