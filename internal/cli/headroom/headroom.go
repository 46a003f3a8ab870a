// Package headroom spares a command the garbage collections of its first moments. Left alone, the collector runs
// several times before main begins, and many more while a chart loads, to free a few megabytes.
//
// The package imports only the runtime, so that Go initialises it before the libraries.
package headroom

// Bytes is how much of the heap only seems to be in use.
const Bytes = 72 << 20

// ballast is never touched, so it takes no memory. The collector waits for as much garbage as it thinks is in use.
var ballast = make([]byte, Bytes) //nolint:unused // It only has to be there.
