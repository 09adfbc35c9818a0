package pki

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
)

// Credentials is one program's own certificate. It is read again for every handshake, so a renewal
// needs no restart.
type Credentials struct {
	identity Identity
	source   func() (Bundle, error)

	mu   sync.Mutex
	last material
}

type material struct {
	pair  tls.Certificate
	roots *x509.CertPool
}

// Open reads credentials from a directory, such as a mounted Secret.
func Open(dir string) (*Credentials, error) {
	return FromSource(func() (Bundle, error) { return ReadBundle(dir) })
}

// FromSource makes credentials that ask source for the current bundle.
func FromSource(source func() (Bundle, error)) (*Credentials, error) {
	first, err := load(source)
	if err != nil {
		return nil, err
	}
	identity, err := IdentityOf(first.pair.Leaf)
	if err != nil {
		return nil, err
	}
	return &Credentials{identity: identity, source: source, last: first}, nil
}

// Identity is who the certificate says its holder is.
func (c *Credentials) Identity() Identity { return c.identity }

// Bundle reads the certificate as it is now.
func (c *Credentials) Bundle() (Bundle, error) { return c.source() }

// ServerConfig demands a client certificate from the same authority.
func (c *Credentials) ServerConfig() *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS13,
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			now := c.current()
			return &tls.Config{
				MinVersion:   tls.VersionTLS13,
				Certificates: []tls.Certificate{now.pair},
				ClientCAs:    now.roots,
				ClientAuth:   tls.RequireAndVerifyClientCert,
			}, nil
		},
	}
}

// ClientConfig accepts only a server of that role in this household, whatever its address.
func (c *Credentials) ClientConfig(server Role) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS13,
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return new(c.current().pair), nil
		},
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection checks the chain and the identity in place of a host name.
		VerifyConnection: func(state tls.ConnectionState) error {
			leaf := state.PeerCertificates[0]
			if _, err := leaf.Verify(x509.VerifyOptions{Roots: c.current().roots}); err != nil {
				return fmt.Errorf("verify %s: %w", server, err)
			}
			peer, err := IdentityOf(leaf)
			if err == nil && (peer.Role != server || !c.identity.Knows(peer)) {
				err = fmt.Errorf("expected this household's %s, but reached %s", server, peer)
			}
			return err
		},
	}
}

// current falls back on the last good material while a renewal is half written.
func (c *Credentials) current() material {
	c.mu.Lock()
	defer c.mu.Unlock()
	if fresh, err := load(c.source); err == nil {
		c.last = fresh
	}
	return c.last
}

func load(source func() (Bundle, error)) (material, error) {
	bundle, err := source()
	if err != nil {
		return material{}, err
	}
	pair, err := tls.X509KeyPair(bundle.Cert, bundle.Key)
	if err != nil {
		return material{}, fmt.Errorf("read %s and %s: %w", CertFile, KeyFile, err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(bundle.Authority) {
		return material{}, errors.New(AuthorityFile + " holds no certificate")
	}
	return material{pair: pair, roots: roots}, nil
}

// ReadBundle reads a credentials directory.
func ReadBundle(dir string) (Bundle, error) {
	files := Bundle{}.Files()
	for name := range files {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return Bundle{}, fmt.Errorf("read credentials: %w", err)
		}
		files[name] = content
	}
	return BundleOf(files), nil
}

// WriteBundle writes a credentials directory that only its owner can read.
func WriteBundle(dir string, bundle Bundle) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("write credentials: %w", err)
	}
	for name, content := range bundle.Files() {
		if err := renameio.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return fmt.Errorf("write credentials: %w", err)
		}
	}
	return nil
}
