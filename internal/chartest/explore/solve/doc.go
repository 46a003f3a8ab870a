// Package solve chooses options that lead the templates to a goal. It renders nothing.
//
// A Trial is the options of one render. It takes one Goal after another, for as long as they agree, and
// Solver.Complete adds the values that a user would give along with them.
package solve
