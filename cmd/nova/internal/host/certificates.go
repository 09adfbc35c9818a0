package host

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"nova.home.arpa/nova/internal/pki"
)

// HouseholdID stands where a cluster has a namespace.
const HouseholdID = "local"

var roles = []pki.Role{pki.Operator, pki.Home, pki.Turn, pki.Dashboard, pki.Engine, pki.Outside, pki.Camera, pki.Trainer, pki.Backup, pki.CLI}

// TLSDir is where a role's credentials are kept.
func TLSDir(dataDir string, role pki.Role) string { return filepath.Join(dataDir, "tls", string(role)) }

// Authority loads the host's certificate authority, making it on first use.
func Authority(dataDir string) (*pki.Authority, error) {
	dir := TLSDir(dataDir, "authority")
	bundle, err := pki.ReadBundle(dir)
	if err == nil {
		return pki.LoadAuthority(bundle)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	authority, err := pki.NewAuthority(time.Now())
	if err != nil {
		return nil, err
	}
	return authority, pki.WriteBundle(dir, authority.Bundle())
}

// issueCertificates gives every role a certificate, unless it has one with life left.
func issueCertificates(dataDir string) error {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return errors.Join(err, errors.New("choose a data directory that you can write to, with --data"))
	}
	authority, err := Authority(dataDir)
	if err != nil {
		return err
	}
	for _, role := range roles {
		if err := issueIfDue(authority, pki.Identity{Household: HouseholdID, Role: role}, TLSDir(dataDir, role)); err != nil {
			return err
		}
	}
	return renewAdapters(dataDir)
}

func issueIfDue(authority *pki.Authority, id pki.Identity, dir string) error {
	current, _ := pki.ReadBundle(dir) // One that cannot be read is due for renewal.
	if time.Now().Before(current.RenewAt()) && bytes.Equal(current.Authority, authority.Bundle().Cert) {
		return nil
	}
	bundle, err := authority.Issue(id, time.Now())
	if err != nil {
		return err
	}
	return pki.WriteBundle(dir, bundle)
}

func (h *Host) renewCertificates(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(24 * time.Hour):
			if err := issueCertificates(h.options.DataDir); err != nil {
				slog.Error("certificates were not renewed; trying again tomorrow", "error", err)
			}
		}
	}
}
