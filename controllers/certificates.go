package controllers

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

// AuthoritySecret holds the certificate authority, in the operator's namespace. It has no owner,
// so it outlives the release.
const AuthoritySecret = "nova-authority"

// renewalCheck is how often certificates are looked at. One is due four months before it expires.
const renewalCheck = time.Hour

func loadAuthority(ctx context.Context, live client.Reader, writer client.Writer, namespace string, now time.Time) (*pki.Authority, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: AuthoritySecret}, Type: corev1.SecretTypeTLS}
	err := live.Get(ctx, client.ObjectKeyFromObject(secret), secret)
	if apierrors.IsNotFound(err) {
		var fresh *pki.Authority
		if fresh, err = pki.NewAuthority(now); err == nil {
			secret.Data = fresh.Bundle().Files()
			err = writer.Create(ctx, secret)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("keep the Secret %s/%s: %w", namespace, AuthoritySecret, err)
	}
	authority, err := pki.LoadAuthority(pki.BundleOf(secret.Data))
	if err != nil {
		return nil, fmt.Errorf("%w; restore the Secret %s/%s, or delete it to have every certificate issued anew", err, namespace, AuthoritySecret)
	}
	return authority, nil
}

type certificates struct {
	authority    *pki.Authority
	clock        clock.PassiveClock
	cached, live client.Reader

	mu       sync.Mutex
	operator pki.Bundle
}

func (c *certificates) current(bundle pki.Bundle) bool {
	return bytes.Equal(bundle.Authority, c.authority.Bundle().Cert) && c.clock.Now().Before(bundle.RenewAt())
}

// own is the operator's certificate, which is never stored.
func (c *certificates) own() (bundle pki.Bundle, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.current(c.operator) {
		c.operator, err = c.authority.Issue(pki.Identity{Role: pki.Operator}, c.clock.Now())
	}
	return c.operator, err
}

// secret is a workload's certificate as it should be: the stored one, unless that is due, damaged
// or from another authority.
func (c *certificates) secret(ctx context.Context, name string, id pki.Identity) (runtime.ApplyConfiguration, error) {
	// The cache may not have seen the one issued a moment ago.
	for _, reader := range []client.Reader{c.cached, c.live} {
		var stored corev1.Secret
		err := reader.Get(ctx, client.ObjectKey{Namespace: id.Household, Name: workload.CertificateName(name)}, &stored)
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("read the certificate of %s: %w", name, err)
		}
		if bundle := pki.BundleOf(stored.Data); c.current(bundle) {
			return workload.Certificate(name, id.Household, bundle), nil
		}
	}
	bundle, err := c.authority.Issue(id, c.clock.Now())
	return workload.Certificate(name, id.Household, bundle), err
}
