package gotype

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/invopop/jsonschema"
)

func ownSchema(receiver reflect.Value) (json.RawMessage, error) {
	describer, ok := receiver.Interface().(interface{ JSONSchema() *jsonschema.Schema })
	if !ok {
		return nil, misdeclared("JSONSchema() *jsonschema.Schema")
	}
	schema := describer.JSONSchema()
	if schema == nil {
		return nil, errors.New("returns nil")
	}
	return json.Marshal(schema)
}

// extend hands to JSONSchemaExtend what the Reflector would, and returns that schema before and after.
func extend(receiver reflect.Value) (before, after json.RawMessage, err error) {
	extender, ok := receiver.Interface().(interface{ JSONSchemaExtend(*jsonschema.Schema) })
	if !ok {
		return nil, nil, misdeclared("JSONSchemaExtend(*jsonschema.Schema)")
	}
	schema := unextended(receiver.Type().Elem())
	if before, err = json.Marshal(schema); err != nil {
		return nil, nil, err
	}
	extender.JSONSchemaExtend(schema)
	after, err = json.Marshal(schema)
	return before, after, err
}

// unextended reflects a type that is like t but has no methods, since the Reflector would run the hook itself.
func unextended(t reflect.Type) *jsonschema.Schema {
	type holder struct{}
	reflector := jsonschema.Reflector{
		Anonymous: true, DoNotReference: true, RequiredFromJSONSchemaTags: true,
		// The declared types within t have schemas and hooks of their own.
		Mapper: func(inner reflect.Type) *jsonschema.Schema {
			if inner.PkgPath() == "" || inner == reflect.TypeFor[holder]() {
				return nil
			}
			if basic := Basic(inner.Kind()); basic != nil {
				return (&jsonschema.Reflector{Anonymous: true}).ReflectFromType(basic)
			}
			return &jsonschema.Schema{Ref: "#/$defs/" + inner.Name()}
		},
	}
	like := Basic(t.Kind())
	switch t.Kind() {
	case reflect.Slice:
		like = reflect.SliceOf(t.Elem())
	case reflect.Array:
		like = reflect.ArrayOf(t.Len(), t.Elem())
	case reflect.Map:
		like = reflect.MapOf(t.Key(), t.Elem())
	case reflect.Struct:
		like = reflect.TypeFor[holder]()
		reflector.AdditionalFields = func(owner reflect.Type) (fields []reflect.StructField) {
			for i := 0; owner == like && i < t.NumField(); i++ {
				fields = append(fields, t.Field(i))
			}
			return fields
		}
	}
	schema := reflector.ReflectFromType(like)
	schema.Version = ""
	return schema
}
