package headroom

import (
	"runtime"
	"syscall"
)

// init asks for large pages for the start of the heap. Faults on small ones are a sixth of a short run.
// The advice belongs to the addresses, so it outlasts the block, which is never touched.
func init() {
	_ = syscall.Madvise(make([]byte, 128<<20), syscall.MADV_HUGEPAGE) // A kernel without them loses nothing.
	runtime.GC()
}
