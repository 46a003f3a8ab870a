package cores

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestTheFirstCasesErrorWinsThoughItEndsLast(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	first, secondFailed := errors.New("first"), make(chan struct{})
	err := Each(2, func(i int) error {
		if i == 0 {
			<-secondFailed
			return first
		}
		defer close(secondFailed)
		return errors.New("second")
	})
	if !errors.Is(err, first) {
		t.Errorf("got %v, want %v", err, first)
	}
}

func TestNestedCallsDoAllTheWorkWithoutMultiplyingTheWorkers(t *testing.T) {
	const cores, count = 4, 20
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	var busy, done atomic.Int64
	err := Each(count, func(int) error {
		return Each(count, func(int) error {
			defer busy.Add(-1)
			// A caller that stops waiting may overlap with the helper that took its core.
			if busy.Add(1) > 2*cores {
				return errors.New("too many workers")
			}
			runtime.Gosched()
			done.Add(1)
			return nil
		})
	})
	if err != nil || done.Load() != count*count || helpers.Load() != 0 {
		t.Errorf("got %v, %d calls and %d helpers left", err, done.Load(), helpers.Load())
	}
}
