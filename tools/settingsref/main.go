// Command settingsref writes the schema of chartest.yaml, and its reference page. It runs in the folder of package layout.
package main

import (
	"log"
	"os"
	"reflect"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/internal/schemagen/valuestable"
)

const introduction = `# chartest.yaml

<!-- Generated from internal/chart/layout by ` + "`go generate`" + `. -->

[Goldens](../goldens.md#settings) has examples. Each key below may stand at the top, for the whole suite, or under
` + "`cases.NAME`" + `, for one case. Only a case may have ` + "`error` and `without`" + `. Only the top may have ` + "`cases`" + `, and ` + "`timeout`" + `:
how long one render may take, by default ` + "`20s`" + `.

`

func main() {
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func write() error {
	whole, err := schemaOf[layout.File]()
	if err != nil {
		return err
	}
	oneCase, err := schemaOf[layout.CaseSettings]()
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

// schemaOf leaves out the keys that Helm adds to a chart's values.
func schemaOf[T any]() ([]byte, error) {
	root := gotype.Compiled{}.Of(reflect.TypeFor[T]()).Target()
	if err := gosource.Annotate(root, "."); err != nil {
		return nil, err
	}
	return generate.Schema(root, generate.Options{Plain: true})
}
