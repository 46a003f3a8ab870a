// Package kube holds what we know of Kubernetes: its versions, and which built-in kinds each of them serves.
package kube

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Version is a minor release of Kubernetes 1, such as 34 for 1.34. Patch releases serve the same APIs, so they are
// not told apart. Versions compare as numbers.
type Version int

const (
	// Oldest and Newest bound the versions whose APIs are known. Any other is treated like the nearest of them.
	Oldest Version = 19
	Newest Version = 37
	// Default is the version used when none is given. It never changes, because that would move users' goldens.
	Default Version = 34
)

// ParseVersion reads a version as Helm and clusters spell it: "1.34.0", "v1.30", "1.29.3-eks-db838b0", "1.31+".
func ParseVersion(text string) (Version, error) {
	numbers := strings.TrimPrefix(text, "v")
	if suffix := strings.IndexAny(numbers, "-+"); suffix >= 0 {
		numbers = numbers[:suffix]
	}
	parts := strings.Split(numbers, ".")
	if len(parts) == 2 {
		parts = append(parts, "0")
	}
	if len(parts) == 3 && parts[0] == "1" {
		minor, minorErr := strconv.ParseUint(parts[1], 10, 16)
		_, patchErr := strconv.ParseUint(parts[2], 10, 32)
		if cmp.Or(minorErr, patchErr) == nil && minor > 0 {
			return Version(minor), nil
		}
	}
	return 0, fmt.Errorf("invalid Kubernetes version %q: want one like 1.34.0", text)
}

// String returns the version as people write it: "1.34".
func (v Version) String() string {
	return "1." + strconv.Itoa(int(v))
}

// NearestKnown returns v, or Oldest or Newest if it lies beyond them.
func (v Version) NearestKnown() Version {
	return min(max(v, Oldest), Newest)
}
