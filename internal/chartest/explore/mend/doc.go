// Package mend looks for small edits to a chart's templates that cure the errors which a search has found.
//
// A repair (repairs.go) knows one kind of slip, and proposes edits at a line of a template (source.go). It need not be
// right, because renders decide. Edits are tried on a draft of the chart (draft.go), nearest to the error first
// (attempt.go). They are offered only if
//
//   - the values that showed the error then render clean,
//   - those values arrive whole in the objects (arrive.go), and
//   - each render of the search that was clean gives the same objects as before (unchanged.go).
//
// Only Fixes.Apply writes (patch.go). The work is counted rather than timed, so every run offers the same edits.
package mend
