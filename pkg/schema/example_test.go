package schema_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/chartest/chartest/pkg/schema"
)

func ExampleFor() {
	type Settings struct {
		Host string `json:"host" jsonschema:"required"`
		Port int32  `json:"port" jsonschema:"is=port"`
	}
	data, err := schema.For[Settings](schema.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var document struct {
		Required   []string
		Properties map[string]json.RawMessage
	}
	if err := json.Unmarshal(data, &document); err != nil {
		log.Fatal(err)
	}
	fmt.Println(document.Required, string(document.Properties["port"]))
	// Output: [host] {"type": ["integer", "null"], "minimum": 1, "maximum": 65535}
}
