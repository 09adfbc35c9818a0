package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"nova.home.arpa/nova/cmd/nova/internal/adapters"
	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/internal/pki"
)

// hostAdapters runs the adapters that the manifests declare.
func (h *Host) hostAdapters(manifests *directory.Service) {
	if h.options.NoAdapters {
		return
	}
	supervisor := &adapters.Supervisor{SecretsDir: h.secretsDir(), Routes: &h.adapters, Certify: func(name string) (string, error) {
		return certifyAdapter(h.options.DataDir, name)
	}}
	h.spawn(func(ctx context.Context) error { return supervisor.Run(ctx, manifests.Objects()) })
}

func certifyAdapter(dataDir, name string) (dir string, err error) {
	authority, err := Authority(dataDir)
	if err != nil {
		return "", err
	}
	dir = filepath.Join(TLSDir(dataDir, pki.Adapter), name)
	return dir, issueIfDue(authority, pki.Identity{Household: HouseholdID, Role: pki.Adapter, Name: name}, dir)
}

// renewAdapters renews the certificates that adapters were given.
func renewAdapters(dataDir string) (err error) {
	given, _ := os.ReadDir(TLSDir(dataDir, pki.Adapter)) // There is no folder until one is declared.
	for _, entry := range given {
		if entry.IsDir() {
			_, failure := certifyAdapter(dataDir, entry.Name())
			err = errors.Join(err, failure)
		}
	}
	return err
}
