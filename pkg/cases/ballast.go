package cases

import (
	"sync"
	"weak"
)

// A ballast is never touched. It makes a small heap look large enough for the garbage collector to run seldom,
// without a setting that a program which links us would feel for good.
type ballast [64 << 20]byte

// lastBallast lasts while some Suite holds it. One for each would let garbage pile up with the number of charts.
var lastBallast struct {
	sync.Mutex
	weak.Pointer[ballast]
}

func sharedBallast() *ballast {
	lastBallast.Lock()
	defer lastBallast.Unlock()
	held := lastBallast.Value()
	if held == nil {
		held = new(ballast)
		lastBallast.Pointer = weak.Make(held)
	}
	return held
}
