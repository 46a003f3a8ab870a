// Command reference writes the reference page of the checks to the file that it is given.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/textfile"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: reference FILE")
	}
	if err := textfile.Write(os.Args[1], []byte(page())); err != nil {
		log.Fatal(err)
	}
}

func page() string {
	var b strings.Builder
	b.WriteString(`<!-- Generated from internal/chartest/check/catalogue.go by go generate. Do not edit. -->

# Check reference

Every finding names one of these checks. [Checks](../checks.md) shows how to turn one off or change its severity;
those marked "always" cannot be changed.
`)
	escape := strings.NewReplacer("|", `\|`, "<", "&lt;", "_", `\_`, "*", `\*`, "[", `\[`)
	for _, section := range check.Catalogue() {
		fmt.Fprintf(&b, "\n## %s\n\n| Check | Severity | What it means | Remedy |\n|---|---|---|---|\n", section.Title)
		for _, c := range section.Checks {
			severity := string(c.Severity)
			if c.Fixed {
				severity += ", always"
			}
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", c.Name, severity, escape.Replace(c.Summary), escape.Replace(c.Remedy))
		}
	}
	return b.String()
}
