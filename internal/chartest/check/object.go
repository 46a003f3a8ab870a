package check

import (
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check/crd"
	"github.com/chartest/chartest/internal/chartest/check/decode"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/server"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// facts is all that can be told of an object without the rest of its release.
type facts struct {
	// identified is true of an object that has an apiVersion and a kind.
	identified bool
	fields     map[string]any
	builtIn    bool
	api        kube.API
	hook       *manifest.Hook
	faults     []fault.Fault
	suspects   []suspect
	// pods is set for an object that makes pods from a template.
	pods *pods
	// files, unexpanded and strayCalls are reported once the rest of the release is known.
	files      []fileFault
	unexpanded []unexpanded
	strayCalls []call
}

type factsKey struct{ version kube.Version }

func (c *Checker) factsOf(o *manifest.Object, v kube.Version) *facts {
	return manifest.Memo(o, factsKey{v}, func() *facts {
		f := &facts{fields: o.Fields, faults: missingType(o)}
		if f.identified = len(f.faults) == 0; !f.identified {
			return f
		}
		if f.api, f.builtIn = kube.Lookup(o.APIVersion, o.Kind); !f.builtIn {
			f.api = kube.API{APIVersion: o.APIVersion, Kind: o.Kind, Namespaced: true}
		}
		f.hook = o.Hook()
		f.faults = serverFaults(o, f.api, v)
		if definition := c.definitionIn(o); definition != nil {
			f.faults = append(f.faults, definition.SchemaFaults(v)...)
		}
		// A value that the server refuses needs no warning on top.
		f.suspects = slices.DeleteFunc(suspectsIn(o), func(s suspect) bool { return f.isRefusedAt(s.path) })
		f.faults = append(f.faults, applyFaults(o, f)...)
		f.pods = podsOf(o)
		f.files, f.unexpanded, f.strayCalls = c.fileFaults(o, f), unexpandedIn(f), strayCalls(f)
		for _, c := range runnables {
			if c.object != nil {
				f.faults = append(f.faults, c.claim(c.object(f))...)
			}
		}
		return f
	})
}

// isRefusedAt reports whether a field has a fault already.
func (f *facts) isRefusedAt(path data.Path) bool {
	return slices.ContainsFunc(f.faults, func(refused fault.Fault) bool { return slices.Equal(refused.Path, path) })
}

type definitionKey struct{}

// definitionIn returns what an object defines, or nil if it is no CustomResourceDefinition.
func (c *Checker) definitionIn(o *manifest.Object) *crd.Definition {
	if o.Kind != "CustomResourceDefinition" || o.APIVersion != "apiextensions.k8s.io/v1" {
		return nil
	}
	return manifest.Memo(o, definitionKey{}, func() *crd.Definition { return c.definitions.Definition(o.Fields) })
}

func missingType(o *manifest.Object) []fault.Fault {
	var missing []string
	for _, key := range []string{"apiVersion", "kind"} {
		if data.At[string](o.Fields, key) == "" {
			missing = append(missing, key)
		}
	}
	if missing == nil {
		return nil
	}
	return []fault.Fault{{Check: MissingKind, Path: data.PathOf(missing[0]), Message: "the object has no " + strings.Join(missing, " and no ")}}
}

// serverFaults judges an object by its Go type, or only its metadata if it has none.
func serverFaults(o *manifest.Object, api kube.API, v kube.Version) []fault.Fault {
	var typed metav1.ObjectMetaAccessor = &metav1.PartialObjectMetadata{}
	fields := map[string]any{"metadata": o.Fields["metadata"]}
	if api.Type != nil {
		typed, fields = reflect.New(api.Type).Interface().(metav1.ObjectMetaAccessor), o.Fields
	}
	decoded := decode.Into(typed, fields, v)
	faults := decoded.Faults
	if o.Kind == "Secret" {
		hideSecretValues(faults)
	}
	// The server too stops here. Its rules would only find that the values left out are missing.
	if decoded.Partial {
		return faults
	}
	// The server makes up a name for a LimitRange, and for no other kind.
	if meta := typed.GetObjectMeta(); meta.GetName() == "" && meta.GetGenerateName() == "" && o.Kind != "LimitRange" {
		faults = append(faults, fault.Fault{Check: MissingName, Path: data.PathOf("metadata", "name"), Message: "the object has no name"})
	}
	for _, f := range server.Validate(typed, api, v) {
		if f.Check != fault.RequiredField || !slices.Contains(decoded.Meant, f.Path.String()) {
			faults = append(faults, f)
		}
	}
	return faults
}

func hideSecretValues(faults []fault.Fault) {
	for i, f := range faults {
		if f.Check == fault.WrongType {
			faults[i].Message, _, _ = strings.Cut(f.Message, ": ")
		}
	}
}
