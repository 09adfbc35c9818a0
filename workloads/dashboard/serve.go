package dashboard

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"nova.home.arpa/nova/internal/telemetry"
)

// Serve serves the dashboard until ctx ends, which also ends its streams.
func Serve(ctx context.Context, options Options, listener net.Listener) error {
	handler, err := New(options)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	if proxied := options.Tailscale; proxied != nil {
		group.Go(func() error { return serve(ctx, trustTailscale(handler, proxied.Addr().Network() == "unix"), proxied) })
	}
	group.Go(func() error { return serve(ctx, handler, listener) })
	return group.Wait()
}

func serve(ctx context.Context, handler http.Handler, listener net.Listener) error {
	server := &http.Server{
		Handler: telemetry.Requests(handler), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
