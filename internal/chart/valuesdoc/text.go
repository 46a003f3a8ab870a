package valuesdoc

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	annotation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(@(default|section|schema|raw|ignored?|notationType|skip|param|extra|description(Start|End))\b|\+docs:|yaml-language-server:|SPDX-|yamllint |renovate:|Default values for |This is a YAML-formatted file|Declare (variables|name/value pairs) to be passed)`)
	})
	namedDoc = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:@(?:param|extra|skip)\s+(\S+)\s*(.*)|(\S+) -- (.*))$`)
	})
	// statedType matches helm-docs' "(int)", and the "[array]" or "[default: x]" after @param.
	statedType = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\(((?:tpl/)?(?:bool|boolean|int|integer|float|number|string|list|array|object|map|dict)|tpl)\)|\[(?:(array|object|string)(?:, ?nullable)?|nullable|default: [^\]]*)\])\s*`)
	})
	// leadIn matches the words that announce an example, at the end of a line.
	leadIn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[,.;] *)(for )?(e\.?g\.?|i\.e\.|examples?)[:,.]?$`)
	})
)

func isAnnotation(text string) bool { return annotation().MatchString(text) }

// startsDoc reports whether a line opens the comment of a key below it.
func startsDoc(text string) bool {
	return strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "---") || namedDoc().MatchString(text)
}

// cutNamedDoc splits "@param a.b text", or helm-docs' older "a.b -- text".
func cutNamedDoc(line string) (path, text string, ok bool) {
	parts := namedDoc().FindStringSubmatch(line)
	if parts == nil {
		return "", "", false
	}
	return parts[1] + parts[3], parts[2] + parts[4], true
}

// describe adds lines to the key's comment.
func (k *Key) describe(lines []string) {
	marked := false
	for _, text := range lines {
		if strings.Contains(text, IgnoreMarker) {
			k.Ignored = true
			if text = strings.TrimSpace(strings.ReplaceAll(text, IgnoreMarker, "")); text == "" {
				continue
			}
		}
		// Later on, "--" starts the name of a flag.
		if rest, ok := strings.CutPrefix(text, "--"); ok && (strings.HasPrefix(rest, " ") || !marked && strings.IndexFunc(rest, unicode.IsUpper) == 0) {
			text, marked = strings.TrimSpace(rest), true
		}
		if parts := statedType().FindStringSubmatch(text); parts != nil {
			k.Type, text = parts[1]+parts[2], text[len(parts[0]):]
		}
		isRule := !strings.ContainsFunc(text, func(r rune) bool { return !strings.ContainsRune("#-=*_~ ", r) })
		if text = strings.TrimSuffix(text, " ##"); isRule {
			text = ""
		}
		if text != "" || len(k.Doc) > 0 && k.Doc[len(k.Doc)-1] != "" {
			k.Doc = append(k.Doc, text)
		}
	}
	for len(k.Doc) > 0 && k.Doc[len(k.Doc)-1] == "" {
		k.Doc = k.Doc[:len(k.Doc)-1]
	}
}

// withoutLeadIn returns a line without the "e.g." that it ends in.
func withoutLeadIn(text string) string {
	at := leadIn().FindStringIndex(text)
	if at == nil {
		return text
	}
	if at[0] > 0 && text[at[0]] == '.' {
		at[0]++
	}
	return text[:at[0]]
}

var keyLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^("[^"]+"|'[^']+'|[\w./-]+):(?:\s+(.*))?$`)
})

// looksLikeYAML tells "port: 80" and "- name: a" from "Note: see below" and a list of sentences.
func looksLikeYAML(text string) bool {
	if item, ok := strings.CutPrefix(text+" ", "- "); ok {
		item = strings.TrimSpace(item)
		return looksLikeYAML(item) || !isSentence(item)
	}
	parts := keyLine().FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	key, value := parts[1], parts[2]
	isWord := len(key) > 1 && unicode.IsUpper(rune(key[0])) && strings.ToLower(key[1:]) == key[1:]
	prose := []string{
		"ref", "refs", "reference", "see", "doc", "docs", "note", "notes", "todo", "warning", "important", "deprecated",
		"e.g", "e.g.", "eg", "eg.", "i.e.", "ex", "ex.", "example", "examples", "usage",
	}
	return !isWord && !slices.Contains(prose, strings.ToLower(key)) && !isSentence(value)
}

func isSentence(value string) bool {
	value, _, _ = strings.Cut(value, " #")
	return len(strings.Fields(value)) >= 4 && !strings.ContainsAny(value[:1], `"'[{<`)
}
