package host

import (
	"context"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/outside"
)

// startOutside returns that workload's address. It fetches nothing until it is asked to.
func (h *Host) startOutside() string {
	listener := h.listen(anyLoopbackPort, "")
	options := outside.Options{Credentials: h.credentials(pki.Outside), SecretsDir: h.secretsDir()}
	if h.failure != nil {
		return ""
	}
	h.spawn(func(ctx context.Context) error { return outside.Serve(ctx, options, listener) })
	return dialable(listener)
}
