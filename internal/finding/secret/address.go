package secret

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	address    = regexp.MustCompile(`\b[a-zA-Z][\w+.-]*://[^\s"]*[^\s":,;]`)
	queryValue = regexp.MustCompile(`([?&](?:[^=&]*=)?)[^&]*`)
)

// Address returns a chart's address without its user, password and the values of its query. Any of them may be a token.
func Address(ref string) string {
	scheme, rest, isAddress := strings.Cut(ref, "://")
	if !isAddress {
		return ref
	}
	// An @ in the path starts a digest, unless a password with a slash in it has spoilt the address.
	host := rest
	if _, err := url.Parse(ref); err == nil {
		host = rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	if at := strings.LastIndex(host, "@"); at >= 0 {
		rest = Hidden + rest[at:]
	}
	if at := strings.Index(rest, "?"); at >= 0 {
		rest = rest[:at] + queryValue.ReplaceAllString(rest[at:], "${1}"+Hidden)
	}
	return scheme + "://" + rest
}

// HideAddresses returns text in which each address is as Address gives it. Known are those that may hold any character.
func HideAddresses(text string, known ...string) string {
	for _, ref := range known {
		text = strings.ReplaceAll(text, ref, Address(ref))
	}
	return address.ReplaceAllStringFunc(text, Address)
}

// AddAddress adds the credentials of an address, which a server or a plugin may repeat in words of its own.
func (s *Set) AddAddress(ref string) {
	parsed, err := url.Parse(ref)
	if err != nil {
		return
	}
	password, _ := parsed.User.Password()
	for _, text := range []string{parsed.User.String(), parsed.User.Username(), password} {
		s.Add(Value{Text: text, Given: true})
	}
	for _, values := range parsed.Query() {
		for _, value := range values {
			s.Add(Value{Text: value, Given: true})
		}
	}
}
