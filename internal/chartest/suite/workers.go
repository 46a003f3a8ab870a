package suite

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// OnAllCores calls work for each index below count, starting them in order, and starts no more after an error.
// It returns the error of the lowest index, which does not depend on the worker that was fastest.
func OnAllCores(count int, work func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
				if errs[i] = work(i); errs[i] != nil {
					next.Add(int64(count))
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}
