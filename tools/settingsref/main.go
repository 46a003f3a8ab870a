// Command settingsref writes the schemas of chartest.yaml and .chartest.yaml, and their reference page.
// It runs in the folder of package layout.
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

[Goldens](../goldens.md#settings) has examples. The keys of the first table may stand under ` + "`cases.NAME`" + `, in an entry of
` + "`discover`" + ` and, apart from ` + "`description` and `error`" + `, at the top of ` + "`chartest.yaml` or `.chartest.yaml`" + `.

`

const ending = `
These stand in fewer places:

| Key | Where | Description |
|---|---|---|
` + "| `timeout` | The top of either file | How long one render may take. The default is `20s`. |\n" +
	"| `cases` | The top of `chartest.yaml` | The settings of cases, by name. |\n" +
	"| `discover` | The top of `chartest.yaml` | A list of entries, each of which [makes cases of files](../services.md). |\n" +
	"| `files` | An entry of `discover` | The pattern. It is required. |\n" +
	"| `name` | An entry of `discover` | The name of each case. |\n" +
	"| `exclude` | The top of `.chartest.yaml` | The charts that [a run of a folder leaves out](../goldens.md#settings-for-many-charts). |\n"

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
	shared, err := schemaOf[layout.SharedFile]()
	if err != nil {
		return err
	}
	if err := os.WriteFile("shared.schema.json", shared, 0o666); err != nil {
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
	return os.WriteFile("../../../docs/reference/settings.md", []byte(introduction+table+ending), 0o666)
}

// schemaOf leaves out the keys that Helm adds to a chart's values.
func schemaOf[T any]() ([]byte, error) {
	root := gotype.Compiled{}.Of(reflect.TypeFor[T]()).Target()
	if err := gosource.Annotate(root, "."); err != nil {
		return nil, err
	}
	return generate.Schema(root, generate.Options{Plain: true})
}
