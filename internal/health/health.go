// Package health answers a kubelet's or a service manager's probes.
package health

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Check returns what is wrong, which becomes the probe's answer. A nil Check always passes.
type Check func() error

// Serve answers /healthz with live and /readyz with ready, until ctx ends. With an empty address it
// only waits.
func Serve(ctx context.Context, address string, live, ready Check) error {
	if address == "" {
		<-ctx.Done()
		return nil
	}
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", live)
	routes.Handle("GET /readyz", ready)
	server := &http.Server{Addr: address, Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve health probes: %w", err)
	}
	return nil
}

func (c Check) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if c != nil {
		if err := c(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
	}
	fmt.Fprintln(w, "ok")
}
