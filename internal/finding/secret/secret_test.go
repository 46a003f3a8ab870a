package secret

import (
	"encoding/base64"
	"strconv"
	"testing"

	"github.com/chartest/chartest/internal/data"
)

func TestHide(t *testing.T) {
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, c := range []struct{ secret, text, want string }{
		{"hunter2xyz", "db://app:hunter2xyz@host", "db://app:(hidden)@host"},
		{"hunter2xyz", "a: " + encoded("hunter2xyz"), "a: (hidden)"},
		{"hunter2xyz", "Basic " + encoded("user:hunter2xyz"), "Basic (hidden)"},
		{encoded("hunter2xyz"), "got hunter2xyz", "got (hidden)"},
		{"hunter2xyz", `got "a hunter…"`, `got "a (hidden)…"`},
		{`hun"ter\2`, strconv.Quote(`hun"ter\2`), `"(hidden)"`},
		{"it's<here>", `'it''s<here>' "it's\u003chere\u003e" it%27s%3Chere%3E`, `'(hidden)' "(hidden)" (hidden)`},
		{"*hunter2xyz", "unknown anchor 'hunter2xyz'", "unknown anchor '(hidden)'"},
		{"enabled: true\nkey: hunter2xyz\n", "  enabled: true\n  key: hunter2xyz", "  enabled: true\n  key: (hidden)"},
		{"Server=db;Password=hunter2xyz;", "got hunter2xyz", "got (hidden)"},
		{"admin", "role: admin", "role: admin"},
		{"pw123", "got pw123", "got (hidden)"},
		{"100Mi", "memory: 100Mi", "memory: 100Mi"},
		{"5432", "port: 5432", "port: 5432"},
		{"837499", "18374990 837499", "18374990 (hidden)"},
		{"postgres", "postgres://db", "postgres://db"},
		{"hunter2xyz", "a hunter went", "a hunter went"},
	} {
		var s Set
		s.AddPublic([]byte("image: postgres"))
		s.Add(Value{Text: c.secret})
		if got := s.Hide(c.text, nil); got != c.want {
			t.Errorf("hiding %q in %q: got %q, want %q", c.secret, c.text, got, c.want)
		}
	}
}

func TestHideInCommand(t *testing.T) {
	var s Set
	s.Add(Value{Text: "abc", Path: data.PathOf("db", "word"), Given: true})
	s.Add(Value{Text: "default-1", Path: data.PathOf("db", "other")})
	const command = `check --set=db.word=abc --set-json 'db.word="abc"' --set name=abc,other=default-1`
	const want = `check --set=db.word=(hidden) --set-json 'db.word="(hidden)"' --set name=abc,other=default-1`
	if got := s.HideInCommand(command); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAddAddress(t *testing.T) {
	var s Set
	s.AddAddress("oci://t0ken-42:x-oauth-basic@host/a?sig=s3cret")
	if got, want := s.Hide(`invalid registry "t0ken-42:x-oauth-basic@host": t0ken-42 s3cret`, nil),
		`invalid registry "(hidden)@host": (hidden) (hidden)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAddress(t *testing.T) {
	for ref, want := range map[string]string{
		"https://me:word@host/a.tgz":       "https://(hidden)@host/a.tgz",
		"https://token@host/a.tgz":         "https://(hidden)@host/a.tgz",
		"https://me:wo/rd@host/a.tgz":      "https://(hidden)@host/a.tgz",
		"https://host/a.tgz?sig=a%2F&bare": "https://host/a.tgz?sig=(hidden)&(hidden)",
		"oci://host/a@sha256:12":           "oci://host/a@sha256:12",
		"repo/a@1.0.0":                     "repo/a@1.0.0",
	} {
		if got := Address(ref); got != want || Address(got) != want {
			t.Errorf("%s: got %s and then %s, want %s", ref, got, Address(got), want)
		}
	}
}
