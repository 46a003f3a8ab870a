package seeded

import (
	"crypto"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net"
	"reflect"
)

// A Certificate is a certificate and its private key, in PEM.
type Certificate struct{ Cert, Key string }

// A request is the arguments of one of the six functions that make a certificate.
type request struct {
	name       string
	ips, hosts []any
	days       int
	isCA       bool
	// key is the subject's key in PEM. Without one, a key is made.
	key *string
	// issuer signs the certificate. Without one, it signs itself.
	issuer *Certificate
}

// GenCA stands in for genCA.
func (c Call) GenCA(name string, days int) (Certificate, error) {
	return c.issue(request{name: name, days: days, isCA: true})
}

// GenCAWithKey stands in for genCAWithKey.
func (c Call) GenCAWithKey(name string, days int, key string) (Certificate, error) {
	return c.issue(request{name: name, days: days, isCA: true, key: &key})
}

// GenSelfSignedCert stands in for genSelfSignedCert.
func (c Call) GenSelfSignedCert(name string, ips, hosts []any, days int) (Certificate, error) {
	return c.issue(request{name: name, ips: ips, hosts: hosts, days: days})
}

// GenSelfSignedCertWithKey stands in for genSelfSignedCertWithKey.
func (c Call) GenSelfSignedCertWithKey(name string, ips, hosts []any, days int, key string) (Certificate, error) {
	return c.issue(request{name: name, ips: ips, hosts: hosts, days: days, key: &key})
}

// GenSignedCert stands in for genSignedCert.
func (c Call) GenSignedCert(name string, ips, hosts []any, days int, ca any) (Certificate, error) {
	return c.issueBy(ca, request{name: name, ips: ips, hosts: hosts, days: days})
}

// GenSignedCertWithKey stands in for genSignedCertWithKey.
func (c Call) GenSignedCertWithKey(name string, ips, hosts []any, days int, ca any, key string) (Certificate, error) {
	return c.issueBy(ca, request{name: name, ips: ips, hosts: hosts, days: days, key: &key})
}

// issueBy takes our Certificate, or Sprig's unexported twin, which buildCustomCert returns.
func (c Call) issueBy(ca any, r request) (Certificate, error) {
	value, want := reflect.ValueOf(ca), reflect.TypeFor[Certificate]()
	if ca == nil || !value.CanConvert(want) {
		return Certificate{}, fmt.Errorf("wrong type for value; expected a certificate; got %T", ca)
	}
	r.issuer = new(value.Convert(want).Interface().(Certificate))
	return c.issue(r)
}

func (c Call) issue(r request) (Certificate, error) {
	subject, err := c.describe(r)
	if err != nil {
		return Certificate{}, err
	}
	var key crypto.Signer
	if r.key == nil {
		key = c.rsaKey(2048)
	} else if key, err = decodeKey(*r.key); err != nil {
		return Certificate{}, err
	}
	if r.isCA {
		// Go would derive this identifier itself, in a way that has changed between its releases.
		public, err := x509.MarshalPKIXPublicKey(key.Public())
		if err != nil {
			return Certificate{}, err
		}
		sum := sha256.Sum256(public)
		subject.SubjectKeyId = sum[:20]
	}
	parent, signer := subject, key
	if r.issuer != nil {
		if parent, signer, err = r.issuer.decode(); err != nil {
			return Certificate{}, err
		}
	}
	der, err := x509.CreateCertificate(c.stream("signature"), subject, parent, key.Public(), repeatableSigner{signer})
	if err != nil {
		return Certificate{}, fmt.Errorf("error creating certificate: %w", err)
	}
	keyText, err := encodeKey(key)
	return Certificate{Cert: encodePEM("CERTIFICATE", der), Key: keyText}, err
}

func (c Call) describe(r request) (*x509.Certificate, error) {
	subject := &x509.Certificate{
		Subject:               pkix.Name{CommonName: r.name},
		SerialNumber:          new(big.Int).SetBytes(c.stream("serial").bytes(16)),
		NotBefore:             c.Now(),
		NotAfter:              c.Now().AddDate(0, 0, r.days),
		IsCA:                  r.isCA,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	if r.isCA {
		subject.KeyUsage |= x509.KeyUsageCertSign
	}
	for _, item := range r.ips {
		text, _ := item.(string)
		ip := net.ParseIP(text)
		if ip == nil {
			return nil, fmt.Errorf("error parsing ip: %v", item)
		}
		subject.IPAddresses = append(subject.IPAddresses, ip)
	}
	for _, item := range r.hosts {
		host, isText := item.(string)
		if !isText {
			return nil, fmt.Errorf("the host name %v is not a string", item)
		}
		subject.DNSNames = append(subject.DNSNames, host)
	}
	return subject, nil
}

func (c Certificate) decode() (*x509.Certificate, crypto.Signer, error) {
	block, _ := pem.Decode([]byte(c.Cert))
	if block == nil {
		return nil, nil, errors.New("unable to decode certificate")
	}
	parsed, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return nil, nil, err
	}
	key, err := decodeKey(c.Key)
	return parsed, key, err
}

// A repeatableSigner signs without randomness, which makes ECDSA follow RFC 6979.
type repeatableSigner struct{ crypto.Signer }

func (s repeatableSigner) Sign(_ io.Reader, digest []byte, opts crypto.SignerOpts) ([]byte, error) {
	return s.Signer.Sign(nil, digest, opts)
}
