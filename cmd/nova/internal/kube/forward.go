package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	forwardProtocol = "portforward.k8s.io"
	// grpcPort is the same in every pod.
	grpcPort = "7443"
)

// Dial returns a lazy connection to the pod of that role. It opens no port on this machine, and is
// mutual TLS from end to end.
func (h *Household) Dial(role pki.Role) (*grpc.ClientConn, error) {
	return rpc.Dial(string(role), h.Credentials, role,
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return h.forward(ctx, role) }),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: 2 * requestTimeout}))
}

// Check says why the pod of that role cannot be reached, in words without gRPC's around them.
func (h *Household) Check(ctx context.Context, role pki.Role) error {
	conn, err := h.forward(ctx, role)
	if err != nil {
		return err
	}
	return conn.Close()
}

func (h *Household) forward(ctx context.Context, role pki.Role) (net.Conn, error) {
	p, err := h.findPod(ctx, role)
	if err != nil {
		return nil, err
	}
	tunnel, err := h.openTunnel(ctx, p)
	if err != nil {
		return nil, fmt.Errorf("forward a port of %s: %w", p.Metadata.Name, err)
	}
	stream, err := openStream(tunnel)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("forward a port of %s: %w", p.Metadata.Name, err), tunnel.Close())
	}
	// The pipe adds the deadlines that a stream lacks. Either direction's end closes both.
	near, far := net.Pipe()
	carry := func(to io.Writer, from io.Reader) {
		_, _ = io.Copy(to, from)
		_, _ = far.Close(), tunnel.Close()
	}
	go carry(stream, far)
	go carry(far, stream)
	return near, nil
}

func (h *Household) openTunnel(ctx context.Context, p pod) (httpstream.Connection, error) {
	transport, upgrader, err := spdy.RoundTripperFor(h.config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.core(p.Metadata.Namespace, "pods", p.Metadata.Name, "portforward").String(), nil)
	if err != nil {
		return nil, err
	}
	tunnel, _, err := spdy.NegotiateStreaming(upgrader, &http.Client{Transport: transport}, request, forwardProtocol)
	return tunnel, err
}

// openStream makes the pair of streams that the kubelet waits for before it connects to the port.
func openStream(tunnel httpstream.Connection) (httpstream.Stream, error) {
	open := func(kind string) (httpstream.Stream, error) {
		return tunnel.CreateStream(http.Header{"Streamtype": {kind}, "Port": {grpcPort}, "Requestid": {"0"}})
	}
	failures, err := open("error")
	if err != nil {
		return nil, err
	}
	go func() {
		if reason, _ := io.ReadAll(failures); len(reason) > 0 {
			_ = tunnel.Close()
		}
	}()
	return open("data")
}
