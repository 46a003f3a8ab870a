// Package seeded has repeatable stand-ins for the template functions that depend on chance, the clock or map order.
//
// Goldens hold what these functions return, so their algorithms are a file format: they must never change.
// The values are predictable, and so never fit to be real secrets.
package seeded

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

// Method returns the method of Call that stands in for a template function, if there is one.
func Method(function string) (method string, found bool) {
	switch function {
	case "randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randInt", "randBytes", "uuidv4", "shuffle",
		"bcrypt", "htpasswd", "encryptAES", "genPrivateKey", "genCA", "genCAWithKey",
		"genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey",
		"now", "ago", "date", "dateInZone", "htmlDate", "htmlDateInZone", "durationRound", "toDate", "mustToDate",
		"keys", "values":
		return strings.ToUpper(function[:1]) + function[1:], true
	case "date_in_zone":
		return "DateInZone", true
	}
	return "", false
}

// A Cache keeps keys and password hashes, which take long to make, between renders.
// The zero Cache is ready, and safe for concurrent use.
type Cache struct{ results sync.Map }

// A Call is one call of a template function. Its methods have Sprig's signatures, and depend only on the seed
// and their arguments.
type Call struct {
	cache *Cache
	seed  string
	later bool
}

// An Occasion tells one render from another with the same seeds. Goldens hold what the zero Occasion gives.
type Occasion struct {
	// Later moves the clock on, and Redraw gives other random results.
	Later, Redraw bool
}

// CallOn is Call on an occasion.
func (c *Cache) CallOn(occasion Occasion, seed string) Call {
	if occasion.Redraw {
		seed += "\nagain"
	}
	return Call{cache: c, seed: seed, later: occasion.Later}
}

// Call returns the call with a seed.
func (c *Cache) Call(seed string) Call { return Call{cache: c, seed: seed} }

func remembered[V any](c Call, what string, compute func() V) V {
	once, _ := c.cache.results.LoadOrStore([2]string{c.seed, what}, sync.OnceValue(compute))
	return once.(func() V)()
}

// A stream is ChaCha8, whose output is fixed by its specification. Go's ways to draw from one are not.
type stream struct{ *rand.ChaCha8 }

func (c Call) stream(purpose string) stream {
	return stream{rand.NewChaCha8(sha256.Sum256([]byte(c.seed + "\x00" + purpose)))}
}

func (s stream) below(n int) int { return int(s.Uint64() % uint64(n)) }

func (s stream) bytes(n int) []byte {
	data := make([]byte, n)
	_, _ = s.Read(data)
	return data
}

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
	symbols = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
)

func (c Call) text(length int, alphabet string) string {
	s := c.stream("text")
	text := make([]byte, max(length, 0))
	for i := range text {
		text[i] = alphabet[s.below(len(alphabet))]
	}
	return string(text)
}

// RandAlphaNum stands in for randAlphaNum.
func (c Call) RandAlphaNum(length int) string { return c.text(length, letters+digits) }

// RandAlpha stands in for randAlpha.
func (c Call) RandAlpha(length int) string { return c.text(length, letters) }

// RandNumeric stands in for randNumeric.
func (c Call) RandNumeric(length int) string { return c.text(length, digits) }

// RandAscii stands in for randAscii.
func (c Call) RandAscii(length int) string { return c.text(length, letters+digits+symbols) }

// RandInt stands in for randInt.
func (c Call) RandInt(least, beyond int) (int, error) {
	if beyond-least <= 0 {
		return 0, errors.New("invalid argument to Intn")
	}
	return least + c.stream("int").below(beyond-least), nil
}

// RandBytes stands in for randBytes.
func (c Call) RandBytes(count int) string {
	return base64.StdEncoding.EncodeToString(c.stream("bytes").bytes(count))
}

// Uuidv4 stands in for uuidv4.
func (c Call) Uuidv4() string {
	id := c.stream("uuid").bytes(16)
	id[6] = id[6]&0x0f | 0x40
	id[8] = id[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// Shuffle stands in for shuffle.
func (c Call) Shuffle(text string) string {
	s, runes := c.stream("shuffle"), []rune(text)
	for i := len(runes) - 1; i > 0; i-- {
		j := s.below(i + 1)
		runes[i], runes[j] = runes[j], runes[i]
	}
	return string(runes)
}

// Keys stands in for keys. Each dict's keys are sorted.
func (Call) Keys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

// Values stands in for values, in the order of Keys.
func (c Call) Values(dict map[string]any) []any {
	values := []any{}
	for _, key := range c.Keys(dict) {
		values = append(values, dict[key])
	}
	return values
}
