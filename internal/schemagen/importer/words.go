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

// hasLastWord reports whether a key ends in one of the words, or in its plural.
func hasLastWord(key string, among ...string) bool {
	all := data.Words(key)
	if len(all) > 1 && strings.EqualFold(all[len(all)-1], "override") {
		all = all[:len(all)-1]
	}
	if len(all) == 0 {
		return false
	}
	last := strings.ToLower(all[len(all)-1])
	return slices.ContainsFunc(among, func(word string) bool { return last == word || last == word+"s" || last == word+"es" })
}

// hasTextName reports whether a key is named like something that is never a number.
func hasTextName(key string) bool {
	return hasLastWord(key, strings.Fields(`address arg arn audience branch cert certificate class command configmap digest dir directory domain
		email endpoint file flag format fullname host hostname id image ip label name namespace path policy prefix protocol region
		registry repository role scheme secret selector server sha strategy suffix tag type uri url user username version`)...)
}

// hasVersionName reports whether a key is named like text that YAML often takes for a number.
func hasVersionName(key string) bool { return hasLastWord(key, "tag", "version") }

// hasArgumentName reports whether a key is named like the words of a command line.
func hasArgumentName(key string) bool { return hasLastWord(key, "arg", "argument", "command", "flag") }

// hasIntOrStringName reports whether a key is named like a number for which a percentage or a name may stand.
func hasIntOrStringName(key string) bool {
	return hasLastWord(key, "surge", "unavailable", "available", "id", "name", "suffix", "prefix") || key == "targetPort"
}

// hasSwitchName reports whether a key is named like a boolean.
func hasSwitchName(key string) bool {
	all := data.Words(key)
	return hasLastWord(key, "enabled", "disabled", "create") ||
		len(all) > 0 && slices.Contains([]string{"enable", "disable", "honor"}, strings.ToLower(all[0]))
}

// startsWithVerb reports whether a key is named like an order, which may be a switch whatever its last word is.
func startsWithVerb(key string) bool {
	all := data.Words(key)
	return len(all) > 1 && slices.Contains(strings.Fields(`add allow append auto create expose force generate has hide ignore
		include inject is keep mount no prefer require set share show skip strip use validate verify with`), strings.ToLower(all[0]))
}

// hasAmountName reports whether a key is named like a number, with or without a unit.
func hasAmountName(key string) bool {
	return hasUnitName(key) || hasLastWord(key, "port", "limit", "count", "replica", "second", "threshold", "percentage")
}

// hasUnitName reports whether a key is named like an amount that may carry a unit.
func hasUnitName(key string) bool {
	return hasLastWord(key, "timeout", "interval", "duration", "period", "ttl", "retention", "age", "delay", "size", "memory", "cpu", "level")
}

// hasFractionName reports whether a key is named like a number that need not be whole.
func hasFractionName(key string) bool {
	return hasLastWord(key, "qps", "ratio", "rate", "factor", "fraction", "probability", "multiplier", "percent", "threshold", "cpu", "value")
}

// contradictsName reports whether an empty default is a map under a name for a list, or the reverse.
func contradictsName(key string, blank data.Shape) bool {
	forMap := hasLastWord(key, "label", "annotation", "selector", "resource", "setting", "option", "param", "header") || !strings.HasSuffix(key, "s")
	// A ServiceMonitor's targetLabels are a list of names.
	forMap = forMap && !strings.HasSuffix(strings.ToLower(key), "targetlabels")
	return blank == data.Array && forMap || blank == data.Object && !forMap
}
