package suite

import (
	"errors"
	"runtime"
	"testing"
)

func TestTheFirstCasesErrorWinsThoughItEndsLast(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	first, secondFailed := errors.New("first"), make(chan struct{})
	err := OnAllCores(2, func(i int) error {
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
