package rpc

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"nova.home.arpa/nova/internal/pki"
)

// Dial returns a connection to a server of that role. It connects lazily and reconnects by itself.
func Dial(address string, own *pki.Credentials, server pki.Role, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	if observe := observer.Load(); observe != nil {
		options = append(slices.Clip(options), grpc.WithStatsHandler((*observe)(own.Identity().Role, false)))
	}
	// Passthrough resolves the name at each attempt; gRPC's DNS resolver waits 30 s between lookups.
	conn, err := grpc.NewClient("passthrough:///"+address, append([]grpc.DialOption{
		grpc.WithTransportCredentials(credentials.NewTLS(own.ClientConfig(server))),
		grpc.WithNoProxy(),
		grpc.WithPerRPCCredentials(stamp{}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval, Timeout: pingTimeout, PermitWithoutStream: true}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.5, Jitter: 0.2, MaxDelay: time.Second},
			MinConnectTimeout: 3 * time.Second,
		}),
	}, options...)...)
	if err != nil {
		return nil, fmt.Errorf("dial %s at %s: %w", server, address, err)
	}
	return conn, nil
}

// reopenDelay keeps a stream that fails at once from spinning.
const reopenDelay = 200 * time.Millisecond

// Follow keeps a server stream open until ctx ends. It passes each message to receive, and each
// break to lost before it opens the stream again.
func Follow[T any](ctx context.Context, open func(context.Context) (grpc.ServerStreamingClient[T], error), receive func(*T), lost func(error)) {
	for {
		stream, err := open(ctx)
		for err == nil {
			var message *T
			if message, err = stream.Recv(); err == nil {
				receive(message)
			}
		}
		if ctx.Err() != nil {
			return
		}
		lost(err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(reopenDelay):
		}
	}
}
