// Package storage has a type of the same name as one in package sample.
package storage

// Config is a volume.
type Config struct {
	// Class of the volume.
	Class Class `json:"class,omitempty"`
}

// Class is a kind of disk.
type Class string

// The classes.
const (
	Fast Class = "fast"
	Slow Class = "slow"
)
