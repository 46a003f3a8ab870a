package embedded

import (
	"errors"
	"regexp"
	"sync"

	"github.com/BurntSushi/toml"
)

var (
	definedTwice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Key '(.*)' has already been defined`) })
	// quotedText is where the parser repeats more than a character of the file, which may be a part of a secret.
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.){2,}"|'\w[^' ]+'`) })
)

func parseTOML(text string) []Flaw {
	var failure toml.ParseError
	if _, err := toml.Decode(text, new(map[string]any)); !errors.As(err, &failure) {
		return nil
	}
	line := lineAt(text, failure.Position.Start)
	if match := definedTwice().FindStringSubmatch(failure.Message); match != nil {
		return []Flaw{{Line: line, Key: match[1]}}
	}
	return []Flaw{{Line: line, Cause: quotedText().ReplaceAllString(failure.Message, "other text")}}
}
