package host

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/cmd/nova/internal/machine"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
)

// examiner serves the checks that a cluster's operator would.
func (h *Host) examiner(manifests *directory.Service) doctor.Examiner {
	return doctor.Examiner{Checks: func(ctx context.Context) []*doctor.Check {
		return append(Examine(ctx, h.options.DataDir), machine.Machine{}.Cards(ctx).Check(manifests.Objects().Now()))
	}}
}

// Examine runs the checks that need only the data directory, and no running Nova.
func Examine(ctx context.Context, dataDir string) []*doctor.Check {
	checks := append(examineCertificates(dataDir), doctor.RuntimeClass.Whole().Unused("Only a cluster has one."))
	addresses, err := Find(dataDir)
	if err != nil {
		return checks
	}
	page := doctor.Page{URL: cmp.Or(addresses.PublicPage, addresses.Page), Mend: "Look at Nova's log, and restart it."}
	if addresses.PublicPage != "" {
		page.Mend = "Check that its name resolves, and that the proxy runs and leads to " + addresses.Page + "; or correct --public-url."
	}
	if page.URL == "" {
		return append(checks, doctor.Ingress.Whole().Unused("No page is served."))
	}
	return append(checks, page.Check(ctx, doctor.Ingress.Whole()))
}

func examineCertificates(dataDir string) []*doctor.Check {
	root, bundles := filepath.Join(dataDir, "tls"), map[string]pki.Bundle{}
	if _, err := os.ReadDir(root); err != nil {
		return []*doctor.Check{doctor.Certificates.Whole().Failed("They cannot be read (%v).", err).Remedy("Run the doctor as the user that runs Nova, or start nova up, which issues them.")}
	}
	names, _ := fs.Glob(os.DirFS(root), path.Join(string(pki.Adapter), "*")) // The pattern is sound.
	for _, role := range roles {
		names = append(names, string(role))
	}
	for _, name := range names {
		bundles[name], _ = pki.ReadBundle(filepath.Join(root, name)) // An empty one is reported.
	}
	return doctor.CheckCertificates(bundles, time.Now(), "Restart nova up, which issues it anew in "+root+".")
}
