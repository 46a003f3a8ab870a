package compare

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubeupdate"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// encodedPEM matches base64 that starts as PEM does.
var encodedPEM = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`LS0tLS1CRUdJTi[A-Za-z0-9+/]+=*`) })

// certificatesIn returns the certificates that a text holds as PEM, which may be in base64.
func certificatesIn(text string) (found []*x509.Certificate) {
	for _, encoded := range encodedPEM().FindAllString(text, -1) {
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // what does not decode holds none
		found = append(found, certificatesIn(string(decoded))...)
	}
	if !strings.Contains(text, "-----BEGIN CERTIFICATE") {
		return found
	}
	// PEM is indented where it lies within other text.
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	for block, rest := pem.Decode([]byte(strings.Join(lines, "\n"))); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			found = append(found, certificate)
		}
	}
	return found
}

// A bundle is a field that holds certificates.
type bundle struct {
	path         data.Path
	certificates []*x509.Certificate
}

type bundlesKey struct{}

func bundlesOf(n *graph.Node) []bundle {
	return manifest.Memo(n.Object, bundlesKey{}, func() (found []bundle) {
		for path, value := range data.Leaves(n.Fields) {
			if certificates := certificatesIn(data.At[string](value)); certificates != nil {
				found = append(found, bundle{slices.Clone(path), certificates})
			}
		}
		return found
	})
}

// vouchesFor reports whether a bundle holds one of another's certificates, or the issuer of one.
func (b bundle) vouchesFor(other bundle) bool {
	for _, trusted := range b.certificates {
		for _, shown := range other.certificates {
			if trusted.Equal(shown) || shown.CheckSignatureFrom(trusted) == nil {
				return true
			}
		}
	}
	return false
}

// brokenTrust finds the certificates that an upgrade makes anew in one field, and leaves in another that must agree.
func (u upgrade) brokenTrust() (found []mishap) {
	type holding struct {
		node    *graph.Node
		was, is bundle
	}
	var kept, renewed []holding
	for i := range u.installed.Nodes {
		n := &u.installed.Nodes[i]
		now := successor(n, u.next)
		if now == nil && n.Object.Hook() != nil && kubeupdate.Remains(n.Object) {
			// A hook of the install stays as it is.
			now = n
		}
		if now == nil {
			continue
		}
		for _, was := range bundlesOf(n) {
			at := slices.IndexFunc(bundlesOf(now), func(is bundle) bool { return slices.Equal(is.path, was.path) })
			switch {
			case at < 0:
			case slices.EqualFunc(was.certificates, bundlesOf(now)[at].certificates, (*x509.Certificate).Equal):
				kept = append(kept, holding{n, was, was})
			default:
				renewed = append(renewed, holding{n, was, bundlesOf(now)[at]})
			}
		}
	}
	for _, h := range renewed {
		at := slices.IndexFunc(kept, func(old holding) bool {
			agreed := h.was.vouchesFor(old.was) || old.was.vouchesFor(h.was)
			return agreed && !h.is.vouchesFor(old.is) && !old.is.vouchesFor(h.is)
		})
		if at >= 0 {
			found = append(found, mishap{
				check: check.RegeneratedSecret, mistake: ownerOf(h.node) + " trust",
				at:    spot{u.installed, h.node, h.was.path, ""},
				other: spot{u.installed, kept[at].node, kept[at].was.path, "the one that stays is at"},
				message: fmt.Sprintf("each upgrade makes this certificate anew, but keeps the one in %s, which then no "+
					"longer agrees with it", kept[at].node),
				hint: "Take both from one place: look up the installed Secret, and generate only if there is none.",
			})
		}
	}
	return found
}
