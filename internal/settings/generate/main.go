// Command generate writes the schema of chartest.yaml into the current folder.
package main

import (
	"log"

	"github.com/chartest/chartest/internal/atomicfile"
	"github.com/chartest/chartest/internal/settings"
	"github.com/chartest/chartest/pkg/schema"
)

func main() {
	data, err := schema.For[settings.File](schema.Options{Source: ".", Plain: true})
	if err == nil {
		err = atomicfile.Write("chartest.schema.json", data)
	}
	if err != nil {
		log.Fatal(err)
	}
}
