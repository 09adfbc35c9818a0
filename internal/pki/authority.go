package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net/url"
	"time"
)

// The files of a credentials directory, which are also the keys of a Kubernetes TLS Secret.
const (
	CertFile      = "tls.crt"
	KeyFile       = "tls.key"
	AuthorityFile = "ca.crt"
)

const (
	// Lifetime is how long a workload's certificate is valid.
	Lifetime          = 365 * 24 * time.Hour
	authorityLifetime = 30 * Lifetime
	// backdating covers hosts whose clocks are behind, such as a board without a battery.
	backdating = 24 * time.Hour
)

// Bundle is a certificate, its key and the authority to trust, each as PEM.
type Bundle struct {
	Cert, Key, Authority []byte
}

// Files returns the bundle by file name.
func (b Bundle) Files() map[string][]byte {
	return map[string][]byte{CertFile: b.Cert, KeyFile: b.Key, AuthorityFile: b.Authority}
}

// BundleOf is the inverse of Files.
func BundleOf(files map[string][]byte) Bundle {
	return Bundle{Cert: files[CertFile], Key: files[KeyFile], Authority: files[AuthorityFile]}
}

// RenewAt is when two thirds of the certificate's life have passed. It is the zero time for a
// bundle that cannot be read.
func (b Bundle) RenewAt() time.Time {
	pair, err := tls.X509KeyPair(b.Cert, b.Key)
	if err != nil {
		return time.Time{}
	}
	return pair.Leaf.NotAfter.Add(-pair.Leaf.NotAfter.Sub(pair.Leaf.NotBefore) / 3)
}

// Authority signs certificates.
type Authority struct {
	bundle Bundle
	pair   tls.Certificate
}

// NewAuthority makes a self-signed authority.
func NewAuthority(now time.Time) (*Authority, error) {
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Nova"},
		NotBefore:             now.Add(-backdating),
		NotAfter:              now.Add(authorityLifetime),
		KeyUsage:              x509.KeyUsageCertSign,
		IsCA:                  true,
		MaxPathLenZero:        true,
		BasicConstraintsValid: true,
	}
	bundle, err := sign(template, nil)
	if err != nil {
		return nil, err
	}
	bundle.Authority = bundle.Cert
	return LoadAuthority(bundle)
}

// LoadAuthority restores an authority from its Bundle.
func LoadAuthority(bundle Bundle) (*Authority, error) {
	pair, err := tls.X509KeyPair(bundle.Cert, bundle.Key)
	if err != nil {
		return nil, fmt.Errorf("read the certificate authority: %w", err)
	}
	return &Authority{bundle: bundle, pair: pair}, nil
}

// Bundle is the authority's own certificate and key, for storing.
func (a *Authority) Bundle() Bundle { return a.bundle }

// Issue makes a certificate that serves both as a client's and as a server's.
func (a *Authority) Issue(id Identity, now time.Time) (Bundle, error) {
	bundle, err := sign(&x509.Certificate{
		Subject:     pkix.Name{CommonName: string(id.Role)},
		URIs:        []*url.URL{id.url()},
		NotBefore:   now.Add(-backdating),
		NotAfter:    now.Add(Lifetime),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
	}, &a.pair)
	bundle.Authority = a.bundle.Cert
	return bundle, err
}

// sign makes a new key and certifies it; without a parent, it signs itself.
func sign(template *x509.Certificate, parent *tls.Certificate) (Bundle, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Bundle{}, fmt.Errorf("generate a key: %w", err)
	}
	if parent == nil {
		parent = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, parent.Leaf, key.Public(), parent.PrivateKey)
	if err != nil {
		return Bundle{}, fmt.Errorf("sign a certificate for %s: %w", template.Subject.CommonName, err)
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return Bundle{}, fmt.Errorf("encode a key: %w", err)
	}
	return Bundle{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}, nil
}
