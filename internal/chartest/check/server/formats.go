package server

import (
	"math"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

func subdomain(name string) []string     { return validation.IsDNS1123Subdomain(name) }
func dnsLabel(name string) []string      { return validation.IsDNS1123Label(name) }
func qualifiedName(name string) []string { return content.IsLabelKey(name) }
func pathSegment(name string) []string   { return content.IsPathSegmentName(name) }

func unless(ok bool, reason string) []string {
	if ok {
		return nil
	}
	return []string{reason}
}

// ipAddress allows leading zeros, as the server does in the fields that predate its stricter parser.
func ipAddress(text string) []string {
	return unless(netutils.ParseIPSloppy(text) != nil, "must be an IP address, such as 10.9.8.7")
}

func cidr(text string) []string {
	_, _, err := netutils.ParseCIDRSloppy(text)
	return unless(err == nil, "must be an address range, such as 10.9.8.0/24")
}

// writtenIP is the form of an address in a field. From 1.36 it may not be ambiguous, as with leading zeros.
func (p at) writtenIP(text string) []string {
	if reasons := ipAddress(text); reasons != nil || p.version < 36 {
		return reasons
	}
	return unless(len(validation.IsValidIPForLegacyField(nil, text, true, nil)) == 0,
		"must have no leading zeros, and not be an IPv4 address written as IPv6")
}

func (p at) writtenCIDR(text string) []string {
	if reasons := cidr(text); reasons != nil || p.version < 36 {
		return reasons
	}
	return unless(len(validation.IsValidCIDRForLegacyField(nil, text, true, nil)) == 0,
		"must start at the first address of its range, and have no leading zeros")
}

func noBacksteps(file string) []string {
	return unless(!slices.Contains(strings.Split(file, "/"), ".."), "must not contain '..'")
}

func absolutePath(file string) []string {
	return unless(path.IsAbs(file), "must be an absolute path")
}

func relativePath(file string) []string {
	return append(unless(!path.IsAbs(file), "must be a relative path"), noBacksteps(file)...)
}

// projectedPath is the name of a file in a volume, where the kubelet keeps names starting with ".." for itself.
func projectedPath(file string) []string {
	if reasons := relativePath(file); reasons != nil {
		return reasons
	}
	return unless(!strings.HasPrefix(file, ".."), "must not start with '..'")
}

func unpadded(text string) []string {
	return unless(strings.TrimSpace(text) == text, "must not start or end with white space")
}

func atMostBytes(most int) format {
	return func(text string) []string { return unless(len(text) <= most, validation.MaxLenError(most)) }
}

func driverName(name string) []string {
	return append(atMostBytes(63)(name), subdomain(strings.ToLower(name))...)
}

func domainPrefixedPath(text string) []string {
	return unless(len(validation.IsDomainPrefixedPath(nil, text)) == 0, "must be a domain and a path, such as example.com/name")
}

func httpsURL(text string) []string {
	u, err := url.Parse(text)
	return unless(err == nil && u.Scheme == "https" && u.Host != "" && u.User == nil && u.Fragment == "" && u.RawQuery == "",
		"must be an https URL with a host, and no user, query or fragment")
}

func port(p at, number *int32) {
	between(p, number, 1, kubefield.MaxPort)
}

func needPort(p at, number int32) {
	if p.needFor(number != 0, "and may not be 0: want a port from 1 to 65535") {
		port(p, &number)
	}
}

func portOrName(p at, value *intstr.IntOrString) {
	if value.Type == intstr.Int {
		needPort(p, value.IntVal)
	} else if _, err := strconv.Atoi(value.StrVal); err == nil {
		p.fail(fault.InvalidValue, "got string %q, which is read as a port's name: write the number without quotes", value.StrVal)
	} else {
		p.needText(value.StrVal, validation.IsValidPortName)
	}
}

func unixID(p at, id *int64) {
	between(p, id, 0, math.MaxInt32)
}

func fileMode(p at, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		p.fail(fault.OutOfRange, "got %d, want a file mode from 0 to 0777 (511 in decimal)", *mode)
	}
}

// countOrPercent judges a number of pods that may be a percentage.
func countOrPercent(p at, value *intstr.IntOrString) {
	if value.Type == intstr.Int {
		atLeast(p, &value.IntVal, 0)
	} else if len(validation.IsValidPercent(value.StrVal)) > 0 {
		p.fail(fault.InvalidValue, "got string %s, want an integer or a percentage such as 25%%", fault.Quote(value.StrVal))
	}
}

// countOrShare is countOrPercent for a share of the pods, which cannot exceed all of them.
func countOrShare(p at, value *intstr.IntOrString) {
	countOrPercent(p, value)
	if value.Type == intstr.String && amount(value, 0) > 100 {
		p.fail(fault.OutOfRange, "got %s, want at most 100%%", value.StrVal)
	}
}

// amount returns the number in a count or percentage: fallback if it is absent, and -1 if it is malformed.
func amount(value *intstr.IntOrString, fallback int) int {
	if value == nil {
		return fallback
	}
	if value.Type == intstr.Int {
		return int(value.IntVal)
	}
	n, err := strconv.Atoi(strings.TrimSuffix(value.StrVal, "%"))
	if err != nil || !strings.HasSuffix(value.StrVal, "%") {
		return -1
	}
	return n
}

func nonNegative(p at, q *resource.Quantity) {
	if q.Sign() < 0 {
		p.fail(fault.OutOfRange, "got %s, want at least 0", q)
	}
}

func positive(p at, q *resource.Quantity) {
	if q.Sign() <= 0 {
		p.fail(fault.OutOfRange, "got %s, want more than 0", q)
	}
}

func dottedName(name string) []string {
	return append(subdomain(name), unless(strings.Contains(name, "."), "must contain a dot")...)
}
