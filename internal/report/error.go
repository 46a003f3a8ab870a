package report

import (
	"regexp"

	"github.com/chartest/chartest/internal/finding/secret"
)

// quotedByYAML matches the errors in which the YAML parser repeats a value. An anchor's name is mostly plain letters,
// and a password that starts with * is not.
var quotedByYAML = regexp.MustCompile("(unknown anchor ')[^']*\\d[^']*(')|(cannot decode !!\\w+ `)(?s:.*)(` as a)|(invalid map key: ).*")

// Error returns the text of an error that stopped a job, inert and without credentials. Values that could not be
// read land nowhere, so nothing tells a secret among them: it hides what the parser repeats of any.
func Error(err error) string {
	return Inert(quotedByYAML.ReplaceAllString(secret.HideAddresses(err.Error()), "${1}${3}${5}"+hidden+"${2}${4}"))
}
