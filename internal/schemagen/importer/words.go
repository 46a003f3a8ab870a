package importer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/data"
)

// exported returns the Go name for a key.
func exported(key string) string {
	var name strings.Builder
	for _, word := range data.Words(key) {
		lower := strings.ToLower(word)
		stem, plural := strings.CutSuffix(lower, "s")
		switch runes := []rune(word); {
		case isInitialism(lower):
			name.WriteString(strings.ToUpper(word))
		case plural && isInitialism(stem):
			name.WriteString(strings.ToUpper(stem) + "s")
		case key == strings.ToUpper(key):
			name.WriteString(string(runes[0]) + strings.ToLower(string(runes[1:])))
		default:
			name.WriteString(string(unicode.ToUpper(runes[0])) + string(runes[1:]))
		}
	}
	if strings.IndexFunc(name.String(), unicode.IsUpper) != 0 {
		return "X" + name.String()
	}
	return name.String()
}

// singular names one member of the list or map that a key names.
func singular(key string) string {
	word := strings.ToLower(last(data.Words(key)))
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	}
	switch {
	case !strings.HasSuffix(key, "s") || endsIn("ss", "us", "sis", "redis", "series", "kubernetes", "postgres") || isInitialism(word):
		return key + "Entry"
	case endsIn("caches", "cookies"):
	case endsIn("ies"):
		return strings.TrimSuffix(key, "ies") + "y"
	case endsIn("sses", "xes", "ches", "shes", "liases", "tuses"):
		return strings.TrimSuffix(key, "es")
	}
	return strings.TrimSuffix(key, "s")
}

func isInitialism(word string) bool {
	return slices.Contains(strings.Fields(`acl api arn aws ca cidr cli cpu crd csi db dns fqdn gcp gid gke gpg gpu grpc ha hpa
		html http https iam id ip ipc json jvm jwt ldap mtls oidc os otlp pdb pid psp pvc qps rbac rpc sasl scc sha smtp snmp sql ssh ssl sso
		tcp tls ttl udp ui uid uri url uuid vpa wal xml yaml`), word)
}

// shapeByName returns the shape that a key's last word suggests, or none. It chooses the Go type among shapes that
// the schema takes anyway, and nothing else may go by a name.
func shapeByName(key string) data.Shape {
	return map[string]data.Shape{
		"tag": data.String, "version": data.String, "revision": data.String, "id": data.String,
		"enabled": data.Boolean, "disabled": data.Boolean, "create": data.Boolean,
	}[last(data.LowerWords(key))]
}
