package cases

import (
	"path"
	"reflect"
	"regexp"
	"strings"

	"github.com/chartest/chartest/internal/kube/manifest"
)

const builtInTypes = "k8s.io/api/"

var apiVersionFolder = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// isTypeOf reports whether a Go type may hold an object. Decoding drops the fields that a type lacks, so an assertion
// on the type of another version would pass for fields that it cannot see.
//
// By Kubernetes' convention, an API's type is named after its kind, has a TypeMeta, and lies in a package that is named
// after its version. Any other type says nothing about the objects that it is for.
func isTypeOf(t reflect.Type, object *manifest.Object) bool {
	if !isAPIType(t) {
		return true
	}
	group, version := path.Split(object.APIVersion)
	if t.Name() != object.Kind || path.Base(t.PkgPath()) != version {
		return false
	}
	folder, isBuiltIn := strings.CutPrefix(path.Dir(t.PkgPath()), builtInTypes)
	group = strings.TrimSuffix(group, "/")
	name, _, hasDomain := strings.Cut(group, ".")
	switch {
	case !isBuiltIn:
		return hasDomain
	case hasDomain && !strings.HasSuffix(group, ".k8s.io"):
		return false
	case folder == "core":
		return group == ""
	case folder == "apiserverinternal":
		return name == "internal"
	}
	return name == folder
}

func isAPIType(t reflect.Type) bool {
	if strings.HasPrefix(t.PkgPath(), builtInTypes) {
		return true
	}
	// apimachinery's PartialObjectMetadata is for all kinds.
	if t.Kind() != reflect.Struct || strings.HasPrefix(t.PkgPath(), "k8s.io/apimachinery/") {
		return false
	}
	_, hasTypeMeta := t.FieldByName("TypeMeta")
	return hasTypeMeta && apiVersionFolder.MatchString(path.Base(t.PkgPath()))
}
