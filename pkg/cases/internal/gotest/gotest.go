// Package gotest holds what packages cases and specs both know about running under `go test`.
package gotest

// UpdateVariable is the environment variable that asks for an update.
const UpdateVariable = "CHARTEST_UPDATE"

// UpdateCommand accepts changes. Without -v, Go would hide what a test that passes says it wrote.
const UpdateCommand = UpdateVariable + "=1 go test ./... -v"
