package seeded

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"sync"
)

// Go's key generators ignore the reader that they are given, so keys are built here from their numbers.

// GenPrivateKey stands in for genPrivateKey, with the sizes that Sprig uses.
func (c Call) GenPrivateKey(kind string) (string, error) {
	switch kind {
	case "", "rsa":
		return encodeKey(c.rsaKey(4096))
	case "ecdsa":
		scalar := c.stream(kind).bytes(32)
		scalar[0] &= 0x7f // Below the order of the curve.
		key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar)
		if err != nil {
			return "", err
		}
		return encodeKey(key)
	case "ed25519":
		return encodeKey(ed25519.NewKeyFromSeed(c.stream(kind).bytes(ed25519.SeedSize)))
	case "dsa":
		der, err := asn1.Marshal(remembered(c, kind, c.stream(kind).dsaKey))
		return encodePEM("DSA PRIVATE KEY", der), err
	}
	return "Unknown type " + kind, nil
}

func (c Call) rsaKey(bits int) *rsa.PrivateKey {
	purpose := "rsa" + strconv.Itoa(bits)
	return remembered(c, purpose, func() *rsa.PrivateKey {
		const exponent = 65537
		s, one, two := c.stream(purpose), big.NewInt(1), big.NewInt(2)
		for {
			p, q := s.prime(bits/2, two), s.prime(bits/2, two)
			totient := new(big.Int).Mul(new(big.Int).Sub(p, one), new(big.Int).Sub(q, one))
			if d := new(big.Int).ModInverse(big.NewInt(exponent), totient); d != nil {
				key := &rsa.PrivateKey{PublicKey: rsa.PublicKey{N: new(big.Int).Mul(p, q), E: exponent}, D: d, Primes: []*big.Int{p, q}}
				key.Precompute()
				return key
			}
		}
	})
}

// A dsaKey has OpenSSL's layout.
type dsaKey struct {
	Version       int
	P, Q, G, Y, X *big.Int
}

func (s stream) dsaKey() dsaKey {
	two := big.NewInt(2)
	q := s.prime(256, two)
	p := s.prime(2048, new(big.Int).Mul(q, two))
	g := new(big.Int).Exp(two, new(big.Int).Div(p, q), p)
	x := new(big.Int).SetBytes(s.bytes(31))
	return dsaKey{P: p, Q: q, G: g, Y: new(big.Int).Exp(g, x, p), X: x}
}

// prime returns a prime of so many bits that is one more than a multiple of step.
func (s stream) prime(bits int, step *big.Int) *big.Int {
	start := s.bytes(bits / 8)
	start[0] |= 0xc0 // The product of two such numbers has twice the bits.
	n := new(big.Int).SetBytes(start)
	n.Sub(n, new(big.Int).Mod(n, step)).Add(n, big.NewInt(1))
	for divisor := new(big.Int); divisor.GCD(nil, nil, n, smallPrimes()).BitLen() > 1 || !n.ProbablyPrime(0); {
		n.Add(n, step)
	}
	return n
}

// smallPrimes is a product that rules out most candidates far sooner than a primality test does.
var smallPrimes = sync.OnceValue(func() *big.Int {
	product := big.NewInt(1)
	for n := int64(3); n < 1024; n += 2 {
		if candidate := big.NewInt(n); new(big.Int).GCD(nil, nil, candidate, product).BitLen() == 1 {
			product.Mul(product, candidate)
		}
	}
	return product
})

func encodeKey(key crypto.Signer) (string, error) {
	switch key := key.(type) {
	case *rsa.PrivateKey:
		return encodePEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key)), nil
	case *ecdsa.PrivateKey:
		der, err := x509.MarshalECPrivateKey(key)
		return encodePEM("EC PRIVATE KEY", der), err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return encodePEM("PRIVATE KEY", der), err
}

func encodePEM(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

func decodeKey(text string) (crypto.Signer, error) {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil, errors.New("parsing private key: no PEM data in input")
	}
	var key any
	var err error
	switch block.Type {
	case "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	case "EC PRIVATE KEY":
		key, err = x509.ParseECPrivateKey(block.Bytes)
	case "PRIVATE KEY":
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	}
	if err != nil {
		return nil, fmt.Errorf("parsing private key: %w", err)
	}
	signer, canSign := key.(crypto.Signer)
	if !canSign {
		return nil, fmt.Errorf("a %s cannot sign certificates", block.Type)
	}
	return signer, nil
}
