package report

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// progressInterval also passes before the first status, so that a quick run shows none.
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
	// A status that wrapped could not be erased, so wrapping is off while it is written.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

// A Progress is one line of a terminal that is written over as work goes on. It is safe for concurrent use.
// A nil Progress shows nothing.
type Progress struct {
	mu       sync.Mutex
	terminal io.Writer
	last     time.Time
	shown    bool
}

// NewProgress returns a Progress on a terminal.
func NewProgress(terminal io.Writer) *Progress {
	return &Progress{terminal: terminal, last: time.Now()}
}

// Show replaces the status, unless it did so a moment ago.
func (p *Progress) Show(format string, args ...any) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.last) >= progressInterval {
		p.last, p.shown = time.Now(), true
		fmt.Fprint(p.terminal, eraseLine+wrapOff+visible(fmt.Sprintf(format, args...))+wrapOn)
	}
}

// Clear erases the status. Call it before anything else is printed.
func (p *Progress) Clear() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		p.shown = false
		fmt.Fprint(p.terminal, eraseLine)
	}
}
