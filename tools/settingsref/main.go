// Command generate writes the schema of chartest.yaml, and its reference page. It runs in package layout' folder.
package main

import (
	"log"
	"os"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/schemagen/valuestable"
	"github.com/chartest/chartest/pkg/schema"
)

const introduction = `# chartest.yaml

<!-- Generated from internal/chart/layout by ` + "`go generate`" + `. -->

[Goldens](../goldens.md#settings) has examples. Each key below may stand at the top, for the whole suite, or under
` + "`cases.NAME`" + `, for one case. Only a case may have ` + "`error` and `without`" + `. Only the top may have ` + "`cases`" + `, and ` + "`timeout`" + `:
how long one render may take, by default ` + "`20s`" + `.

`

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	opts := schema.Options{Source: ".", Plain: true}
	whole, err := schema.For[layout.File](opts)
	if err != nil {
		return err
	}
	oneCase, err := schema.For[layout.Case](opts)
	if err != nil {
		return err
	}
	table, err := valuestable.Table(oneCase, nil)
	if err != nil {
		return err
	}
	if err := os.WriteFile("chartest.schema.json", whole, 0o666); err != nil {
		return err
	}
	return os.WriteFile("../../../docs/reference/settings.md", []byte(introduction+table), 0o666)
}
