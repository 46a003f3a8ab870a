package seeded

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/sprig/v3"
	"golang.org/x/crypto/bcrypt"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestStandInsTakeSprigsArguments(t *testing.T) {
	count := 0
	for name, function := range sprig.GenericFuncMap() {
		methodName, found := Method(name)
		if !found {
			continue
		}
		count++
		ours, theirs := reflect.ValueOf(Call{}).MethodByName(methodName).Type(), reflect.TypeOf(function)
		if ours.NumIn() != theirs.NumIn() {
			t.Fatalf("%s: got %s, want %s", name, ours, theirs)
		}
		for i := range ours.NumIn() {
			if ours.In(i) != theirs.In(i) && theirs.In(i).Name() != "certificate" {
				t.Errorf("%s: got %s, want %s", name, ours, theirs)
			}
		}
	}
	if want := reflect.TypeFor[Call]().NumMethod() + 1; count != want {
		t.Errorf("%d functions have a stand-in, want %d: one for each method, and an alias", count, want)
	}
}

func TestLengthsAndAlphabets(t *testing.T) {
	c := new(Cache).Call("seed")
	for pattern, got := range map[string]string{
		`^[A-Za-z0-9]{300}$`:  c.RandAlphaNum(300),
		`^[A-Za-z]{300}$`:     c.RandAlpha(300),
		`^[0-9]{300}$`:        c.RandNumeric(300),
		`^[ -~]{300}$`:        c.RandAscii(300),
		`^$`:                  c.RandAlpha(-1),
		`^[A-Za-z0-9+/]{40}$`: c.RandBytes(30),
		`^[56]$`:              fmt.Sprint(must(c.RandInt(5, 7))),
		`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`: c.Uuidv4(),
	} {
		if !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("got %q, want %s", got, pattern)
		}
	}
	if shuffled := []rune(c.Shuffle("abcdéfgh")); string(shuffled) == "abcdéfgh" || string(slices.Sorted(slices.Values(shuffled))) != "abcdfghé" {
		t.Errorf("shuffle gave %q", string(shuffled))
	}
}

func TestHashesAndCiphersAreReal(t *testing.T) {
	c := new(Cache).Call("seed")
	user, hash, _ := strings.Cut(c.Htpasswd("admin", "secret"), ":")
	if err := bcrypt.CompareHashAndPassword([]byte(hash), []byte("secret")); err != nil || user != "admin" {
		t.Errorf("htpasswd gave %s:%s: %v", user, hash, err)
	}
	decrypt := sprig.GenericFuncMap()["decryptAES"].(func(string, string) (string, error))
	if got := must(decrypt("key", must(c.EncryptAES("key", "sixteen bytes !!")))); got != "sixteen bytes !!" {
		t.Errorf("decrypted %q", got)
	}
}

func TestCertificatesVerifyOnlyForTheirNames(t *testing.T) {
	var cache Cache
	for _, kind := range []string{"ecdsa", "ed25519"} {
		ca := must(cache.Call("ca").GenCAWithKey("ca", 10, must(cache.Call("key").GenPrivateKey(kind))))
		// Sprig's own type must serve as the issuer too.
		encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
		custom := reflect.ValueOf(sprig.GenericFuncMap()["buildCustomCert"]).Call([]reflect.Value{reflect.ValueOf(encode(ca.Cert)), reflect.ValueOf(encode(ca.Key))})
		server := must(cache.Call("server").GenSignedCert("app", []any{"10.0.0.1"}, []any{"app.example.com"}, 5, custom[0].Interface()))

		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM([]byte(ca.Cert))
		leaf := must(tls.X509KeyPair([]byte(server.Cert), []byte(server.Key))).Leaf
		for name, want := range map[string]bool{"app.example.com": true, "10.0.0.1": true, "other.example.com": false} {
			_, err := leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name, CurrentTime: Call{}.Now().Add(time.Hour)})
			if (err == nil) != want {
				t.Errorf("%s, %s: got %v", kind, name, err)
			}
		}
	}
	if _, err := cache.Call("server").GenSelfSignedCert("app", []any{"not an address"}, nil, 1); err == nil {
		t.Error("a bad address passed, which Helm refuses")
	}
}

func TestClockIgnoresTheLocalZone(t *testing.T) {
	local := time.Local
	t.Cleanup(func() { time.Local = local })
	time.Local = time.FixedZone("east", 13*60*60)
	var c Call
	got := []string{c.Date(time.RFC3339, int64(0)), c.HtmlDate(5.0), c.DateInZone("15:04", c.Now(), "Local"), c.HtmlDateInZone("", "Pacific/Kiritimati"),
		c.ToDate(time.DateOnly, "2020-01-02").String(), c.Ago(c.Now().Add(-time.Hour)), c.DurationRound(c.Now().AddDate(0, 0, -3))}
	want := []string{"1970-01-01T00:00:00Z", "2025-01-01", "12:00", "2025-01-02", "2020-01-02 00:00:00 +0000 UTC", "1h0m0s", "3d"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Users' goldens hold these values. If this test fails, so do their suites.
func TestValuesNeverChange(t *testing.T) {
	c := new(Cache).Call("seed")
	ecdsaKey := must(c.GenPrivateKey("ecdsa"))
	for name, test := range map[string]struct {
		value any
		want  string
	}{
		"text":    {[]any{c.RandAlphaNum(9), c.RandAscii(9), c.RandBytes(9), c.Uuidv4(), c.Shuffle("abcdef"), must(c.RandInt(0, 1000))}, "7e64d6f31424dfb0"},
		"secrets": {[]any{c.Bcrypt("a"), must(c.EncryptAES("a", "b"))}, "09d19f7ebfff0799"},
		"keys":    {[]any{must(c.GenPrivateKey("rsa")), must(c.GenPrivateKey("dsa")), must(c.GenPrivateKey("ed25519")), ecdsaKey}, "2583e7d818607bec"},
		"issued":  {[]any{must(c.GenCA("a", 1)), must(c.GenSelfSignedCertWithKey("a", nil, []any{"b"}, 1, ecdsaKey))}, "46f4620b3b8b4e04"},
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, test.value)))[:16]; got != test.want {
			t.Errorf("%s: got the digest %s, want %s", name, got, test.want)
		}
	}
}
