// Package hooked holds types with each of invopop's hooks, so that tests can compare
// what the command and schema.For make of them.
package hooked

import (
	"net/netip"

	"github.com/invopop/jsonschema"
)

// Values has them all.
type Values struct {
	Colour  Colour  `json:"colour"`
	Address address `json:"address"`
	Server  Server  `json:"server"`
	Word    Word    `json:"word"`
	Stamp   Stamp   `json:"stamp"`
	// +kubebuilder:validation:MinItems=1
	Names []name `json:"names"`
}

// +kubebuilder:validation:MinLength=2
type name = string

// Colour has a schema of its own.
type Colour struct{ netip.Addr }

// JSONSchema takes a colour in hexadecimal.
func (Colour) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Pattern: "^#[0-9a-f]{6}$"}
}

type address struct{}

type parts struct {
	// Host is described in the type that the hook names.
	// +required
	Host string `json:"host"`
}

func (address) JSONSchemaAlias() any { return []parts{} }

// Server changes its fields' schemas.
type Server struct {
	Name    string   `json:"name"`
	Port    int32    `json:"port"`
	Timeout chan int `json:"-"`
	Retry   Word     `json:"retry"`
	Old     bool     `json:"old"`
}

// JSONSchemaProperty makes retry a small number.
func (Server) JSONSchemaProperty(key string) any {
	if key == "retry" {
		return uint8(0)
	}
	return nil
}

// GetFieldDocString describes the port.
func (Server) GetFieldDocString(field string) string {
	return map[string]string{"Port": "Where the server listens."}[field]
}

// JSONSchemaExtend narrows, requires, removes and adds a key.
func (Server) JSONSchemaExtend(schema *jsonschema.Schema) {
	schema.Properties.Value("name").Enum = []any{"a", "b"}
	schema.Required = append(schema.Required, "port")
	schema.Properties.Delete("old")
	schema.Properties.Set("backup", &jsonschema.Schema{Ref: "#/$defs/parts"})
}

// Word extends a string.
type Word string

// JSONSchemaExtend gives it two forms.
func (*Word) JSONSchemaExtend(schema *jsonschema.Schema) {
	schema.OneOf = []*jsonschema.Schema{{Pattern: "^a"}, {Pattern: "z$"}}
}

// Stamp is a struct that its hook turns into a number.
type Stamp struct{ Seconds int }

// JSONSchemaExtend replaces the schema.
func (Stamp) JSONSchemaExtend(schema *jsonschema.Schema) {
	*schema = jsonschema.Schema{Type: "integer"}
}
