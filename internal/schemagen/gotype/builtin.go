package gotype

import (
	"embed"
	"io/fs"
	"reflect"

	"github.com/chartest/chartest/internal/kube/kubetypes"
)

//go:embed gotype.go hooks.go extend.go wire.go
var portable embed.FS

// Portable holds the source that a program needs to describe its own types. The program adds
// a builtInConstants of its own and, if its module has no invopop, replaces extend.go.
func Portable() fs.FS { return portable }

func builtInConstants(t reflect.Type) []any {
	var constants []any
	for _, value := range kubetypes.Enum(t) {
		constants = append(constants, value)
	}
	return constants
}
