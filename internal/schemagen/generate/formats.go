package generate

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/chartest/chartest/internal/jsonschema"
)

const (
	hex           = `[0-9a-fA-F]`
	octetPattern  = `(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])`
	cidrV4Pattern = `(` + octetPattern + `\.){3}` + octetPattern + `/(3[0-2]|[12]?[0-9])`
	cidrV6Pattern = `[0-9a-fA-F]*:[0-9a-fA-F.]*:[0-9a-fA-F:.]*/(12[0-8]|1[01][0-9]|[1-9]?[0-9])`
	schemePattern = `[A-Za-z][A-Za-z0-9+.-]*:`
	base64Digit   = `[A-Za-z0-9+/]`
)

// base64Text is the text that Go decodes, which may be broken into lines anywhere.
func base64Text() node {
	const digit, pad = `(` + base64Digit + `[\r\n]*)`, `=[\r\n]*`
	return matching(`[\r\n]*(`+digit+`{4})*(`+digit+`{2}`+pad+pad+`|`+digit+`{3}`+pad+`)?`, "text in base64")
}

func cidr() node {
	return matching(`(`+cidrV4Pattern+`|`+cidrV6Pattern+`)`, "a network such as 10.0.0.0/8")
}

func macAddress() node {
	const pairs = hex + `{2}([:-]` + hex + `{2}){5}(([:-]` + hex + `{2}){2}|([:-]` + hex + `{2}){14})?`
	const quads = hex + `{4}(\.` + hex + `{4}){2,9}`
	return matching(`(`+pairs+`|`+quads+`|`+hex+`{12})`, "a MAC address such as 00:00:5e:00:53:01")
}

// requestURI is wider than the format uri, as an absolute path will do.
func requestURI() node { return matching(`(`+schemePattern+`.*|/.*|\*)`, "a URL or an absolute path") }

// uuid matches one of a version, or of any if that is "", with dashes spelt as given.
func uuid(version, dash string) node {
	third, fourth, words := hex, hex, "a UUID"
	if version != "" {
		third, words = version, "a UUID of version "+version
	}
	if version == "4" || version == "5" {
		fourth = `[89abAB]`
	}
	groups := []string{hex + `{8}`, hex + `{4}`, third + hex + `{3}`, fourth + hex + `{3}`, hex + `{12}`}
	return matching(strings.Join(groups, dash), words)
}

// serverFormats holds what an API server asks for each format of a CRD, by its name without dashes.
// An empty schema is for a format that asks nothing. Nobody may change them.
var serverFormats = sync.OnceValue(func() map[string]node {
	return map[string]node{
		"int32": {"minimum": math.MinInt32, "maximum": math.MaxInt32},
		"int64": {}, "float": {}, "double": {}, "password": {}, "binary": {}, "intorstring": {}, "": {},

		"date": {"format": "date"}, "datetime": {"format": "date-time"}, "email": {"format": "email"},
		"hostname": {"format": "hostname"}, "ipv4": {"format": "ipv4"}, "ipv6": {"format": "ipv6"},
		"uri": requestURI(), "byte": base64Text(), "cidr": cidr(), "mac": macAddress(),
		"uuid": uuid("", "-?"), "uuid3": uuid("3", "-?"), "uuid4": uuid("4", "-?"), "uuid5": uuid("5", "-?"),
		"hexcolor":     matching(`#?(`+hex+`{3}){1,2}`, "a colour such as #00ff00"),
		"k8sshortname": sorts()["dnsLabel"],
		"k8slongname":  sorts()["dnsSubdomain"],
		// A server also takes "3 days", wherever in the text that stands.
		"duration": {
			"pattern": `^` + durationPattern + `$|` +
				`[0-9]\s*(?i:([nuµm]?s|[mhdw]|hr|wk)\b|nano|micro|milli|sec|min|hour|day|week)`,
			"$comment": jsonschema.WantPrefix + "a duration such as 30s or 1h30m",
		},
	}
})

// validatorFormats holds what go-playground/validator asks of a string, by the name of its rule. Nobody may change them.
var validatorFormats = sync.OnceValue(func() map[string]node {
	const (
		label  = `[A-Za-z0-9][-A-Za-z0-9]{0,62}`
		number = `(0|[1-9][0-9]*)`
		early  = `(` + number + `|[0-9]*[-A-Za-z][-0-9A-Za-z]*)`
	)
	ip := node{"anyOf": []node{{"format": "ipv4"}, {"format": "ipv6"}}}
	return map[string]node{
		"email": {"format": "email"}, "ipv4": {"format": "ipv4"}, "ipv6": {"format": "ipv6"}, "ip": ip,
		"cidr": cidr(), "mac": macAddress(), "uri": requestURI(),
		"cidrv4": matching(cidrV4Pattern, "a network such as 10.0.0.0/8"),
		"cidrv6": matching(cidrV6Pattern, "a network such as 2001:db8::/32"),
		"url": matching(`(?i:file:/.+|`+schemePattern+`(//[^/?#\s].*|[^/].*|.*#.+))`,
			"a URL such as https://example.com"),
		"http_url": matching(`(?i:https?)://[^/?#\s].*`, "a URL that starts with http:// or https://"),

		"https_url":        matching(`(?i:https)://[^/?#\s].*`, "a URL that starts with https://"),
		"hostname":         matching(`[A-Za-z]([-A-Za-z0-9.]*[A-Za-z0-9])?`, "a host name that starts with a letter"),
		"hostname_rfc1123": matching(label+`(\.`+label+`)*`, "a host name"),
		"fqdn": matching(label+`(\.`+label+`)*\.[A-Za-z][-A-Za-z0-9]{0,62}\.?`,
			"a full domain name such as example.com"),
		"hostname_port": matching(`(`+label+`(\.`+label+`)*)?:`+numeralsBetween(1, math.MaxUint16),
			"a host and a port such as db:5432"),
		"dns_rfc1035_label": sorts()["serviceName"],

		"uuid": uuid("", "-"), "uuid3": uuid("3", "-"), "uuid4": uuid("4", "-"), "uuid5": uuid("5", "-"),
		"uuid_rfc4122": uuid("", "-"),
		"semver": matching(number+`(\.`+number+`){2}(-`+early+`(\.`+early+`)*)?(\+[-0-9A-Za-z]+(\.[-0-9A-Za-z]+)*)?`,
			"a version such as 1.2.3"),
		"base64": matching(`(`+base64Digit+`{4})*`+base64Digit+`{2}(==|`+base64Digit+`=|`+base64Digit+`{2})`,
			"text in base64"),

		"alpha":       matching(`[A-Za-z]+`, "letters"),
		"alphanum":    matching(`[A-Za-z0-9]+`, "letters and digits"),
		"number":      matching(`[0-9]+`, "digits"),
		"numeric":     matching(`[-+]?[0-9]+(\.[0-9]+)?`, "a number"),
		"hexadecimal": matching(`(0[xX])?`+hex+`+`, "hexadecimal digits"),
		"hexcolor":    matching(`#((`+hex+`{3}){1,2}|(`+hex+`{4}){1,2})`, "a colour such as #00ff00"),
		"e164":        matching(`\+?[0-9]{7,15}`, "a telephone number such as +14155550100"),
		"ascii":       matching(`[[:ascii:]]*`, "ASCII text"),
		"printascii":  matching(`[ -~]*`, "printable ASCII text"),
		"lowercase":   matching(`[^\p{Lu}\p{Lt}]+`, "text in lower case"),
		"uppercase":   matching(`[^\p{Ll}\p{Lt}]+`, "text in upper case"),
		"boolean":     matching(`([01tTfF]|true|TRUE|True|false|FALSE|False)`, "true or false"),
	}
})

// textLimit returns the limit of a rule for strings.
func textLimit(name, argument string) (limit node, known bool) {
	literal := regexp.QuoteMeta(argument)
	anyOf := strings.Builder{}
	for _, r := range argument {
		fmt.Fprintf(&anyOf, `\x{%x}`, r)
	}
	with := func(pattern, words string) (node, bool) {
		want := fmt.Sprintf("%stext that %s %q", jsonschema.WantPrefix, words, argument)
		return node{"pattern": pattern, "$comment": want}, argument != ""
	}
	without := func(pattern, words string) (node, bool) {
		limit, known := with(pattern, words)
		delete(limit, "pattern")
		return limit.with("not", node{"type": types{"string"}, "pattern": pattern}), known
	}
	switch name {
	case "startswith":
		return with("^"+literal, "starts with")
	case "endswith":
		return with(literal+"$", "ends with")
	case "contains", "containsrune":
		return with(literal, "contains")
	case "containsany":
		return with("["+anyOf.String()+"]", "contains a character of")
	case "startsnotwith":
		return without("^"+literal, "does not start with")
	case "endsnotwith":
		return without(literal+"$", "does not end with")
	case "excludes", "excludesrune":
		return without(literal, "does not contain")
	case "excludesall":
		return without("["+anyOf.String()+"]", "contains no character of")
	case "datetime":
		limit, known = map[string]node{time.RFC3339: sorts()["timestamp"], time.DateOnly: {"format": "date"}}[argument]
		return limit, known
	}
	limit, known = validatorFormats()[name]
	return limit, known
}
