package space

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/chart/usage"
)

// doubled returns a list or map of one member with a second one, or nil.
func doubled(data any) any {
	key, member, found := FirstMember(data)
	switch data := data.(type) {
	case []any:
		if len(data) == 1 {
			return []any{member, Twin(nil, member)}
		}
	case map[string]any:
		if found && len(data) == 1 {
			return map[string]any{key: member, SecondName(key): Twin(nil, member)}
		}
	}
	return nil
}

// Twin returns a copy of an item that can stand beside it: what identifies the item differs. The knob may be nil.
func Twin(k *Knob, item any) any { return twin(k, item, "", 0) }

func twin(k *Knob, value any, key string, depth int) any {
	identifies := depth == 0 || identifiesItem(k, key, value)
	switch value := value.(type) {
	case string:
		if identifies && (k == nil || len(k.constants()) == 0 || k.identifies()) {
			return SecondName(value)
		}
	case float64:
		if identifies {
			return value + 1
		}
	case map[string]any:
		hasFields := k != nil && len(k.Fields) > 0
		if depth > 0 && key != "metadata" && !hasFields {
			return value
		}
		entries := map[string]any{}
		for name, entry := range value {
			var field *Knob
			if k != nil {
				field = k.field(name)
			}
			if field == nil || !field.Optional() || !IsUnset(entry) {
				entries[name] = twin(field, entry, name, depth+1)
			}
		}
		if k != nil && depth == 0 {
			k.nameSecondObject(entries)
		}
		return entries
	}
	return value
}

// nameSecondObject gives an item a name for its object if it has none, as only one item can go by the fallback.
func (k *Knob) nameSecondObject(item map[string]any) {
	for _, field := range k.Fields {
		namesObject := field.lands(func(l *usage.Landing) bool { return l.Path.String() == "metadata.name" })
		if namesObject && IsUnset(item[field.Name]) && field.isFreeString() {
			item[field.Name] = SecondName(field.Label)
		}
	}
}

// identifiesItem reports whether two items should differ in a key. One that has no knob is passed on as it is, and so
// is a field itself.
func identifiesItem(k *Knob, key string, value any) bool {
	isIdentity := func(field string) bool {
		words := WordsOf(field)
		return len(words) > 0 && slices.Contains(samples().Identity, words[len(words)-1])
	}
	if k == nil {
		return isIdentity(key)
	}
	if text, _ := value.(string); strings.Contains(text, k.Label) || value == float64(k.port()) {
		return true
	}
	return k.lands(func(l *usage.Landing) bool {
		isInKey := LastStep(l) == "*" && l.Form == usage.Fragment && !l.Quoted
		return isIdentity(LastStep(l)) || l.Form == usage.Name || isInKey
	})
}

// SecondName returns a string of the same form as s that differs from it, where that form is known.
func SecondName(s string) string {
	if number, err := strconv.Atoi(s); err == nil {
		return strconv.Itoa(number + 1)
	}
	host, mask, isRange := strings.Cut(s, "/")
	if address, err := netip.ParseAddr(host); err == nil && address.Is4() {
		octets := address.As4()
		octets[1]++
		if host = netip.AddrFrom4(octets).String(); isRange {
			return host + "/" + mask
		}
		return host
	}
	switch {
	case strings.Contains(s, "\n"):
		return strings.Replace(s, "name: ", "name: second-", 1)
	case strings.HasPrefix(s, "--"):
		return "--second-" + s[2:]
	case strings.HasPrefix(s, "*."):
		return "*.second." + s[2:]
	case s == "" || strings.ContainsAny(s[len(s)-1:], `}]"'`) || unicode.IsDigit(rune(s[0])):
		return s
	case strings.HasSuffix(s, "/"):
		return s + "second"
	case strings.ContainsAny(s, ".:") && !strings.Contains(s, "/"):
		return "second-" + s
	case strings.Contains(s, ":"):
		return s
	case s == strings.ToUpper(s):
		return s + "_B"
	}
	return s + "-b"
}
