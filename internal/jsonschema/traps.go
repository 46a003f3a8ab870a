package jsonschema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var decimal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d+(\.\d+)?$`) })

// trap explains a fault that is one of the mistakes everybody makes in a values file.
func (f fault) trap() string {
	switch f.kind {
	case missingKey:
		return ""
	case unknownKey:
		return keyTrap(f.key())
	}
	switch value := f.value.(type) {
	case nil:
		return "A key with nothing after it is null; give it a value, or check the indentation of the lines below it."
	case string:
		return f.stringTrap(value)
	case bool:
		if f.wants("string") {
			return "YAML reads unquoted true, false, yes, no, on, off, y and n as booleans; quote the value, or use --set-string."
		}
	case map[string]any:
		if f.wants("array") {
			return `Start each item of a list with "- ".`
		}
	case []any:
		if f.wants("object") {
			return `Write "key: value" lines, without "- " before them.`
		}
	default:
		return f.numberTrap()
	}
	return ""
}

func (f fault) stringTrap(text string) string {
	switch {
	case strings.Contains(text, "{{"):
		return "Helm does not expand {{ }} or ${{ }} in values files; write the value itself, or lay shared values files under this one with -f."
	case strings.Contains(text, "${") || strings.HasPrefix(text, "$("):
		return "Helm does not expand variables in values files; substitute the value before running Helm."
	case decimal().MatchString(text) && f.wants("number") && strings.Contains(text, "."):
		return "A quoted number is a string, and so is a fraction given with --set; remove the quotes, or use --set-json."
	case decimal().MatchString(text) && !strings.Contains(text, ".") && (f.wants("integer") || f.wants("number")):
		return "A quoted number is a string; remove the quotes."
	case f.wants("boolean") && slices.Contains([]string{"true", "false", "yes", "no", "on", "off"}, strings.ToLower(text)):
		return `A quoted boolean is a string, and a template takes even "false" for true; write true or false without quotes.`
	case f.wants("array") && text != "":
		return fmt.Sprintf("For a list of one item write [%s].", literal(text))
	}
	return ""
}

func (f fault) numberTrap() string {
	if !f.wants("string") || f.wants("integer") {
		return ""
	}
	if strings.ContainsAny(literal(f.value), ".e") {
		return "YAML reads an unquoted version or hash as a number, so that 1.10 becomes 1.1; quote it, or use --set-string."
	}
	return "YAML reads unquoted digits as a number; quote them, or use --set-string."
}

func keyTrap(key string) string {
	switch {
	case key == "true" || key == "false":
		return "YAML reads the unquoted keys on, off, yes, no, y and n as true or false; quote the key."
	case strings.ContainsRune(key, '\u00a0'):
		return "The line is indented with no-break spaces, which YAML takes for part of the key; retype the indentation."
	case strings.Contains(key, "."):
		return "Dots separate keys only in --set; in a values file, nest the keys."
	}
	return ""
}

// wants reports whether a value of the JSON type would have been in place.
func (f fault) wants(jsonType string) bool {
	if f.kind == wrongChoice {
		return slices.ContainsFunc(f.known, func(choice any) bool {
			return strings.HasPrefix(describe(choice), jsonType) && !strings.HasPrefix(describe(f.value), jsonType)
		})
	}
	return f.kind == wrongType && slices.Contains(f.want, jsonType)
}
