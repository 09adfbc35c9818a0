// Package pkitest issues real certificates for tests.
package pkitest

import (
	"testing"
	"time"

	"nova.home.arpa/nova/internal/pki"
)

// Household is a certificate authority with one household under it.
type Household struct {
	t         testing.TB
	authority *pki.Authority
}

// New makes a household named "test".
func New(t testing.TB) *Household {
	t.Helper()
	authority, err := pki.NewAuthority(time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return &Household{t: t, authority: authority}
}

// Dir writes credentials for a role, and returns their directory.
func (h *Household) Dir(role pki.Role, name string) string {
	h.t.Helper()
	bundle, err := h.authority.Issue(pki.Identity{Household: "test", Role: role, Name: name}, time.Now())
	if err != nil {
		h.t.Fatal(err)
	}
	dir := h.t.TempDir()
	if err := pki.WriteBundle(dir, bundle); err != nil {
		h.t.Fatal(err)
	}
	return dir
}

// Credentials issues and opens credentials for a role.
func (h *Household) Credentials(role pki.Role, name string) *pki.Credentials {
	h.t.Helper()
	credentials, err := pki.Open(h.Dir(role, name))
	if err != nil {
		h.t.Fatal(err)
	}
	return credentials
}
