// Package pki issues and loads the certificates by which Nova's workloads know one another.
package pki

import (
	"crypto/x509"
	"errors"
	"net/url"
	"path"
	"strings"
)

// Role is the kind of program that holds a certificate.
type Role string

// The roles. Operator is whatever serves Resources, which on one host is the directory.
const (
	Operator  Role = "operator"
	Home      Role = "home"
	Turn      Role = "turn"
	Dashboard Role = "dashboard"
	Engine    Role = "engine"
	Satellite Role = "satellite"
	Kiosk     Role = "kiosk"
	Outside   Role = "outside"
	Camera    Role = "camera"
	Trainer   Role = "trainer"
	Adapter   Role = "adapter"
	Backup    Role = "backup"
	CLI       Role = "cli"
	// Doctor may ask for a diagnosis, and nothing else.
	Doctor Role = "doctor"
)

const scheme = "nova"

// Identity is written into a certificate as the URI nova://HOUSEHOLD/ROLE or nova://HOUSEHOLD/ROLE/NAME.
type Identity struct {
	// Household is the namespace in a cluster. It is empty only for an operator, which serves them all.
	Household string
	Role      Role
	// Name tells apart satellites, kiosks, engines and adapters.
	Name string
}

func (id Identity) url() *url.URL {
	return &url.URL{Scheme: scheme, Host: id.Household, Path: path.Join("/", string(id.Role), id.Name)}
}

func (id Identity) String() string { return id.url().String() }

// Knows reports whether the two may talk at all: households are strangers to one another.
func (id Identity) Knows(peer Identity) bool {
	return id.Household == peer.Household || id.Role == Operator || peer.Role == Operator
}

// IdentityOf reads the identity in a certificate, without checking who signed it.
func IdentityOf(certificate *x509.Certificate) (Identity, error) {
	for _, uri := range certificate.URIs {
		if uri.Scheme == scheme {
			role, name, _ := strings.Cut(strings.TrimPrefix(uri.Path, "/"), "/")
			return Identity{Household: uri.Host, Role: Role(role), Name: name}, nil
		}
	}
	return Identity{}, errors.New("the certificate names no Nova identity")
}
