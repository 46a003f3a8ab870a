package gotype

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Hooks holds what the methods that invopop/jsonschema defines say of their type.
type Hooks struct {
	// Problem says why they gave no answer.
	Problem string
	// Schema is what JSONSchema returns, and Alias the type of what JSONSchemaAlias returns.
	Schema json.RawMessage `json:",omitempty"`
	Alias  *Type           `json:"-"`
	// Properties holds the fields to which JSONSchemaProperty gives another type.
	Properties []Property
	// Docs holds what GetFieldDocString says of each field, by its Go name.
	Docs map[string]string `json:",omitempty"`
	// Reflected is the schema that invopop hands to JSONSchemaExtend, and Extended what that makes of it.
	Reflected, Extended json.RawMessage `json:",omitempty"`
}

// A Property is the Go name of a field, and the type that stands in for its own.
type Property struct {
	Field string
	Type  *Type `json:"-"`
}

func hookMethods() []string {
	return []string{"JSONSchema", "JSONSchemaAlias", "JSONSchemaExtend", "JSONSchemaProperty", "GetFieldDocString"}
}

// HasHook reports whether t has a method that has to be run for its schema.
func (t *Type) HasHook() bool { return slices.ContainsFunc(hookMethods(), t.Has) }

// Types returns the places at which h, which may be nil, refers to types.
func (h *Hooks) Types() []**Type {
	if h == nil {
		return nil
	}
	slots := []**Type{&h.Alias}
	for i := range h.Properties {
		slots = append(slots, &h.Properties[i].Type)
	}
	return slots
}

// TypeOf returns the type that h, which may be nil, gives to a field, or else nil.
func (h *Hooks) TypeOf(field Field) *Type {
	if h == nil {
		return nil
	}
	for _, p := range h.Properties {
		if p.Field == field.Name {
			return p.Type
		}
	}
	return nil
}

// DocOf returns the description that h, which may be nil, gives to a field, or else the field's comment.
func (h *Hooks) DocOf(field Field) string {
	if h == nil {
		return field.Doc
	}
	return cmp.Or(h.Docs[field.Name], field.Doc)
}

// runHooks calls the methods in invopop's order, in which an alias or a whole schema rules out the others.
func (c Compiled) runHooks(from reflect.Type) (hooks *Hooks) {
	hooks = &Hooks{}
	running := ""
	defer func() {
		if cause := recover(); cause != nil {
			hooks.Problem = fmt.Sprintf("its %s method panics: %v", running, cause)
		}
	}()
	receiver := reflect.New(from)
	has := func(method string) bool {
		running = method
		return receiver.MethodByName(method).IsValid()
	}
	var err error
	switch {
	case has("JSONSchemaAlias"):
		hooks.Alias, err = c.alias(receiver)
	case has("JSONSchema"):
		hooks.Schema, err = ownSchema(receiver)
	default:
		if has("JSONSchemaProperty") {
			hooks.Properties, err = c.properties(receiver)
		}
		if err == nil && has("GetFieldDocString") {
			hooks.Docs, err = c.docs(receiver)
		}
		if err == nil && has("JSONSchemaExtend") {
			hooks.Reflected, hooks.Extended, err = extend(receiver)
		}
	}
	if err != nil {
		hooks.Problem = fmt.Sprintf("its %s method %v", running, err)
	}
	return hooks
}

func misdeclared(signature string) error {
	return fmt.Errorf("is not declared as github.com/invopop/jsonschema wants it: %s", signature)
}

func (c Compiled) alias(receiver reflect.Value) (*Type, error) {
	aliased, ok := receiver.Interface().(interface{ JSONSchemaAlias() any })
	if !ok {
		return nil, misdeclared("JSONSchemaAlias() any")
	}
	other := reflect.TypeOf(aliased.JSONSchemaAlias())
	if other == nil {
		return nil, errors.New("returns nil, want a value of another type")
	}
	return c.Of(other), nil
}

func (c Compiled) properties(receiver reflect.Value) ([]Property, error) {
	describer, ok := receiver.Interface().(interface{ JSONSchemaProperty(string) any })
	if !ok {
		return nil, misdeclared("JSONSchemaProperty(string) any")
	}
	var properties []Property
	for _, field := range c.Of(receiver.Type().Elem()).Fields {
		if field.Type == nil {
			continue
		}
		// invopop asks by the name in the json tag.
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if other := describer.JSONSchemaProperty(cmp.Or(key, field.Name)); other != nil {
			properties = append(properties, Property{field.Name, c.Of(reflect.TypeOf(other))})
		}
	}
	return properties, nil
}

func (c Compiled) docs(receiver reflect.Value) (map[string]string, error) {
	describer, ok := receiver.Interface().(interface{ GetFieldDocString(string) string })
	if !ok {
		return nil, misdeclared("GetFieldDocString(string) string")
	}
	docs := map[string]string{}
	for _, field := range c.Of(receiver.Type().Elem()).Fields {
		if field.Exported && !field.Embedded {
			docs[field.Name] = describer.GetFieldDocString(field.Name)
		}
	}
	return docs, nil
}
