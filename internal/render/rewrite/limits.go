package rewrite

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"
)

// DefaultTime is how long one render may run, unless its user says otherwise.
const DefaultTime = 20 * time.Second

const (
	// maxSteps counts loop rounds and includes. It stops most runaways long before the clock does, and the same way each time.
	maxSteps = 2_000_000
	// maxGrowth is how far the heap may grow during one render.
	maxGrowth = 128 << 20
	// maxCount bounds the length of a generated list or random string, and maxBytes a value that one call builds.
	maxCount = 1_000_000
	maxBytes = 32 << 20
	// maxWidth bounds indentation.
	maxWidth    = 1000
	maxTplDepth = 100
)

// A LimitError says that a template ran away.
type LimitError struct {
	Reason string
	// At is the zero Position inside a string given to tpl.
	At Position
	// Memory says that the process's heap grew too far, for which another render may be to blame.
	Memory bool
}

func (e *LimitError) Error() string { return e.Reason }

// A meter counts the steps of a render, and watches the clock and the heap between them.
type meter struct {
	ctx        context.Context
	allowed    time.Duration
	start      time.Time
	steps      int
	lastLook   time.Duration
	heapBefore uint64
}

func newMeter(ctx context.Context, allowed time.Duration) meter {
	return meter{ctx: ctx, allowed: allowed, start: time.Now(), heapBefore: heapBytes()}
}

func (m *meter) step() error {
	if m.steps++; m.steps > maxSteps {
		return &LimitError{Reason: fmt.Sprintf("the templates loop or include more than %d times", maxSteps)}
	}
	elapsed := time.Since(m.start)
	if elapsed-m.lastLook < 2*time.Millisecond {
		return nil
	}
	m.lastLook = elapsed
	if elapsed > m.allowed {
		return &LimitError{Reason: fmt.Sprintf("the templates are still running after %s", m.allowed)}
	}
	if heapBytes() > m.heapBefore+maxGrowth*3/2 {
		// Much of that may be garbage.
		if runtime.GC(); heapBytes() > m.heapBefore+maxGrowth {
			return &LimitError{Reason: fmt.Sprintf("the templates take more than %d MiB of memory", maxGrowth>>20), Memory: true}
		}
	}
	return m.ctx.Err()
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
