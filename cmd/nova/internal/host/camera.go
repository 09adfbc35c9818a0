package host

import (
	"context"
	"path/filepath"

	"google.golang.org/grpc"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/camera"
)

// serveCamera starts that workload, and returns the dashboard's connection to it.
func (h *Host) serveCamera() grpc.ClientConnInterface {
	listener := h.listen(anyLoopbackPort, "")
	options := camera.Options{
		Credentials: h.credentials(pki.Camera), Home: h.dial(pki.Camera, pki.Home, h.Addresses.Home),
		FootageDir: filepath.Join(h.options.DataDir, "footage"), SecretsDir: h.secretsDir(),
	}
	if h.failure != nil {
		return nil
	}
	h.spawn(func(ctx context.Context) error { return camera.New(options).Run(ctx, listener) })
	return h.dial(pki.Dashboard, pki.Camera, dialable(listener))
}
