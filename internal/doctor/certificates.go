package doctor

import (
	"crypto/tls"
	"crypto/x509"
	"maps"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/pki"
)

// renewalGrace is longer than the wait between two looks at a certificate.
const renewalGrace = 3 * 24 * time.Hour

// CheckCertificates has a finding for each that is amiss, by its name, or else one for them all.
// Reissue says how to have them made anew.
func CheckCertificates(bundles map[string]pki.Bundle, now time.Time, reissue string) (checks []*Check) {
	var first time.Time
	for _, name := range slices.Sorted(maps.Keys(bundles)) {
		about, bundle := Certificates.Of(name), bundles[name]
		pair, err := tls.X509KeyPair(bundle.Cert, bundle.Key)
		if err != nil {
			checks = append(checks, about.Failed("It cannot be read (%v).", err).Remedy("%s", reissue))
			continue
		}
		leaf, roots := pair.Leaf, x509.NewCertPool()
		roots.AppendCertsFromPEM(bundle.Authority)
		_, err = leaf.Verify(x509.VerifyOptions{Roots: roots, CurrentTime: now})
		switch end := leaf.NotAfter.Format(time.DateOnly); {
		case now.After(leaf.NotAfter):
			checks = append(checks, about.Failed("It expired on %s.", end).Remedy("Check the date. %s", reissue))
		case now.Before(leaf.NotBefore):
			checks = append(checks, about.Failed("It is not valid until %s, and the clock says %s.", leaf.NotBefore.Format(time.DateOnly), now.Format(time.DateOnly)).
				Remedy("Set the clock right: timedatectl set-ntp true. If it is right, delete the certificate. %s", reissue))
		case err != nil:
			checks = append(checks, about.Failed("Its authority does not vouch for it (%v).", err).Remedy("Delete it. %s", reissue))
		case now.After(bundle.RenewAt().Add(renewalGrace)):
			checks = append(checks, about.Warning("It expires on %s, and should have been renewed by now.", end).Remedy("%s", reissue))
		case first.IsZero() || leaf.NotAfter.Before(first):
			first = leaf.NotAfter
		}
	}
	switch {
	case len(bundles) == 0:
		return []*Check{Certificates.Whole().Failed("There are none.").Remedy("%s", reissue)}
	case len(checks) == 0:
		return []*Check{Certificates.Whole().Passed("All %d are valid, and are renewed before the first expires on %s.", len(bundles), first.Format(time.DateOnly))}
	default:
		return checks
	}
}
