// Package cores spreads work over the cores of the process.
package cores

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// helpers counts the goroutines that work beside the callers of Each, less the callers that only wait.
var helpers atomic.Int64

// Each calls work for each index below count, starting them in order, and starts no more after an error.
// It returns the error of the lowest index, which does not depend on the worker that was fastest.
//
// Calls may nest, as cases do within charts. Together they keep one worker on each core, since more would
// only make each render slower, and a render has a time limit.
func Each(count int, work func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	var drain func()
	drain = func() {
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			if i+1 < count && takeIdleCore() {
				workers.Go(func() {
					defer helpers.Add(-1)
					drain()
				})
			}
			if errs[i] = work(i); errs[i] != nil {
				next.Add(int64(count))
			}
		}
	}
	drain()
	helpers.Add(-1)
	workers.Wait()
	helpers.Add(1)
	return cmp.Or(errs...)
}

func takeIdleCore() bool {
	if helpers.Add(1) < int64(runtime.GOMAXPROCS(0)) {
		return true
	}
	helpers.Add(-1)
	return false
}
