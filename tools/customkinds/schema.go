package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube/customkind"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

// A builder turns types into schemas.
type builder struct {
	*source
	// types holds the schema of each named type, by the name of its line in the table.
	types map[string]*customkind.Schema
}

// kinds returns a kind in each version that the project has it in.
func (b *builder) kinds(p project, name string) (kinds []customkind.Kind) {
	for version := range strings.FieldsSeq(p.versions) {
		pkg := path.Join(p.module, p.folder, version)
		d := b.lookup(pkg, name)
		// What such a version's CRD was, when it still had one, the type no longer tells.
		if d == nil || slices.Contains(d.markers, "kubebuilder:skipversion") {
			continue
		}
		root := b.named(pkg, name)
		fields := b.types[root.Ref].Fields
		fields["metadata"] = &customkind.Schema{Type: "object", Go: objectMeta}
		if fields["status"] != nil {
			fields["status"] = &customkind.Schema{Type: "object", Open: true}
		}
		isClusterWide := func(marker string) bool { return strings.Contains(marker, "scope=Cluster") }
		kinds = append(kinds, customkind.Kind{
			APIVersion: p.group + "/" + version, Name: name, Root: root.Ref,
			Release:    p.name + " " + b.modules[p.module].Version,
			Namespaced: !slices.ContainsFunc(d.markers, isClusterWide),
			HasStatus:  slices.Contains(d.markers, "kubebuilder:subresource:status"),
		})
	}
	return kinds
}

// named returns a reference to the schema of a named type.
func (b *builder) named(pkg, name string) *customkind.Schema {
	line := lineName(pkg, name)
	if b.types[line] != nil {
		return &customkind.Schema{Ref: line}
	}
	s := special(pkg, name)
	if s == nil {
		d := b.lookup(pkg, name)
		if d == nil {
			b.fail(fmt.Errorf("no module declares %s.%s", pkg, name))
			return &customkind.Schema{}
		}
		s = b.own(b.marked(d.scope, b.schemaOf(d.scope, d.expr), d.markers))
	}
	if strings.HasPrefix(pkg, "k8s.io/api/") || strings.HasPrefix(pkg, "k8s.io/apimachinery/") {
		s.Go = pkg + "." + name
	}
	b.types[line] = s
	return &customkind.Schema{Ref: line}
}

// lineName shortens a type's name to the parts that tell it from others.
func lineName(pkg, name string) string {
	parts := slices.DeleteFunc(strings.Split(pkg, "/")[1:], func(part string) bool {
		return slices.Contains([]string{"api", "apis", "pkg", "prometheus-operator", "autoscaler", "kedacore", "v2"}, part)
	})
	return path.Join(slices.Compact(parts)...) + "." + name
}

const objectMeta = "k8s.io/apimachinery/pkg/apis/meta/v1.ObjectMeta"

const quantityPattern = `^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$`

// special returns the schema of a type whose Go fields do not tell it, or nil.
func special(pkg, name string) *customkind.Schema {
	switch kubefield.FormNamed(pkg, name) {
	case kubefield.Quantity:
		return &customkind.Schema{Type: customkind.IntOrString, Pattern: quantityPattern}
	case kubefield.IntOrString:
		return &customkind.Schema{Type: customkind.IntOrString}
	case kubefield.Time:
		return &customkind.Schema{Type: "string", Format: "date-time"}
	case kubefield.Duration, kubefield.String:
		return &customkind.Schema{Type: "string"}
	case kubefield.Object:
		return &customkind.Schema{Type: "object", Open: true}
	case kubefield.Any:
		return &customkind.Schema{Open: true}
	}
	// How much of an inner object's metadata a CRD keeps depends on how it was generated.
	if pkg+"."+name == objectMeta {
		return &customkind.Schema{Type: "object", Open: true}
	}
	return nil
}

// own returns a schema that is no reference, and that may be changed.
func (b *builder) own(s *customkind.Schema) *customkind.Schema {
	if s.Ref == "" {
		return s
	}
	copied := *b.types[s.Ref]
	copied.Fields = maps.Clone(copied.Fields)
	return &copied
}

func (b *builder) schemaOf(in scope, expr ast.Expr) *customkind.Schema {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return b.schemaOf(in, expr.X)
	case *ast.ArrayType:
		if fmt.Sprint(expr.Elt) == "byte" {
			return &customkind.Schema{Type: "string", Format: "byte"}
		}
		return &customkind.Schema{Type: "array", Items: b.schemaOf(in, expr.Elt)}
	case *ast.MapType:
		return &customkind.Schema{Type: "object", Entries: b.schemaOf(in, expr.Value)}
	case *ast.StructType:
		return b.object(in, expr)
	case *ast.SelectorExpr:
		return b.named(in.imported(fmt.Sprint(expr.X)), expr.Sel.Name)
	case *ast.Ident:
		switch expr.Name {
		case "string":
			return &customkind.Schema{Type: "string"}
		case "bool":
			return &customkind.Schema{Type: "boolean"}
		case "int32", "int64", "uint32", "uint64":
			return &customkind.Schema{Type: "integer", Format: strings.TrimPrefix(expr.Name, "u")}
		case "int", "uint", "int16", "uint16":
			return &customkind.Schema{Type: "integer"}
		case "float32", "float64":
			return &customkind.Schema{Type: "number"}
		}
		return b.named(in.pkg, expr.Name)
	}
	b.fail(fmt.Errorf("%s: no schema for a %T", in.pkg, expr))
	return &customkind.Schema{}
}

func (b *builder) object(in scope, block *ast.StructType) *customkind.Schema {
	s := &customkind.Schema{Type: "object", Fields: map[string]*customkind.Schema{}}
	previous := block.Fields.Opening
	for _, field := range block.Fields.List {
		markers := in.markersBetween(previous, field.Pos())
		previous = field.End()
		if field.Tag == nil {
			continue
		}
		tag := jsonfield.ReadTag(reflect.StructTag(strings.Trim(field.Tag.Value, "`")))
		if tag.Skipped {
			continue
		}
		inner := b.marked(in, b.schemaOf(in, field.Type), markers)
		if tag.Inlines(field.Names == nil) {
			inner = b.own(inner)
			maps.Copy(s.Fields, inner.Fields)
			s.Required, s.Rules = append(s.Required, inner.Required...), append(s.Rules, inner.Rules...)
			continue
		}
		if own := b.own(inner); zeroMatters(tag.Name, own) {
			inner, own.ZeroMatters = own, true
		}
		s.Fields[tag.Name] = inner
		if isRequired(tag, markers) {
			s.Required = append(s.Required, tag.Name)
		}
	}
	slices.Sort(s.Required)
	s.Required = slices.Compact(s.Required)
	return s
}

// filledByOperator are the fields for which, if they are left out, an operator takes something other than false or 0.
// Only their prose says so. A pointer alone does not tell: most of those stand for false or for no limit.
var filledByOperator = strings.Fields(`honorTimestamps followRedirects enableHttp2 enableHTTP2 filterRunning
	enableCompression walCompression encodeUsagesInRequest idleReplicaCount cooldownPeriod`)

func zeroMatters(name string, s *customkind.Schema) bool {
	if s.Type != "boolean" && s.Type != "integer" {
		return false
	}
	fallback, _ := json.Marshal(s.Default) // It was read from JSON or from a marker.
	hasOtherDefault := !slices.Contains([]string{"null", "false", "0"}, string(fallback))
	return s.Takes(0.0) && (hasOtherDefault || slices.Contains(filledByOperator, name))
}

func isRequired(tag jsonfield.Tag, markers []string) bool {
	for _, marker := range markers {
		switch marker {
		case "optional", "k8s:optional", validation + "Optional":
			return false
		case "required", "k8s:required", validation + "Required":
			return true
		}
	}
	return !slices.Contains(tag.Options, "omitempty") && !slices.Contains(tag.Options, "omitzero")
}
