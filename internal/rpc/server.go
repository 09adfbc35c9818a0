// Package rpc is how workloads call one another: gRPC over mutual TLS, with named callers.
package rpc

import (
	"context"
	"net"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	peerv1 "nova.home.arpa/nova/api/proto/nova/peer/v1"
	"nova.home.arpa/nova/internal/pki"
)

const (
	// maxMessageBytes fits the largest house that Nova accepts in one message.
	maxMessageBytes = 64 << 20
	// A link that was cut without closing is noticed within pingInterval + pingTimeout.
	pingInterval = 10 * time.Second
	pingTimeout  = 5 * time.Second
	// drainTime lets calls finish at shutdown; watches never would.
	drainTime = time.Second
)

// Callers lists the roles that may call each method, by its full name. Nobody may call a method
// that is not listed.
type Callers map[string][]pki.Role

// NewServer returns a server that admits only the listed callers from its own household and protocol, and
// from the dashboard, or a command line that acts as a token, only the visitors that a method's options name.
func NewServer(own *pki.Credentials, callers Callers, options ...grpc.ServerOption) *grpc.Server {
	admit := func(ctx context.Context, method string) error {
		caller := Caller(ctx)
		if own.Identity().Knows(caller) {
			if method == peerv1.PeerService_Greet_FullMethodName {
				return nil
			}
			if err := admitProtocol(ctx, own.Identity().Role, method); err != nil {
				return err
			}
		}
		if !own.Identity().Knows(caller) || !slices.Contains(callers[method], caller.Role) {
			return status.Errorf(codes.PermissionDenied, "%s may not call %s", caller, method)
		}
		if caller.Role == pki.Dashboard || caller.Role == pki.CLI && Visitor(ctx).GetToken() != "" {
			return admitVisitor(Visitor(ctx), method)
		}
		return admitOutsideText(ctx, method)
	}
	if observe := observer.Load(); observe != nil {
		options = append(slices.Clip(options), grpc.StatsHandler((*observe)(own.Identity().Role, true)))
	}
	server := grpc.NewServer(append([]grpc.ServerOption{
		grpc.Creds(credentials.NewTLS(own.ServerConfig())),
		grpc.MaxRecvMsgSize(maxMessageBytes),
		grpc.WaitForHandlers(true),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: pingInterval, Timeout: pingTimeout}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingInterval / 2, PermitWithoutStream: true}),
		grpc.ChainUnaryInterceptor(func(ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			if err := admit(ctx, info.FullMethod); err != nil {
				return nil, err
			}
			return next(ctx, request)
		}),
		grpc.ChainStreamInterceptor(func(server any, stream grpc.ServerStream, info *grpc.StreamServerInfo, next grpc.StreamHandler) error {
			if err := admit(stream.Context(), info.FullMethod); err != nil {
				return err
			}
			return next(server, stream)
		}),
	}, options...)...)
	peerv1.RegisterPeerServiceServer(server, greeter{})
	return server
}

// Caller is the identity in the calling peer's certificate, or the zero Identity.
func Caller(ctx context.Context) pki.Identity {
	from, known := peer.FromContext(ctx)
	if !known {
		return pki.Identity{}
	}
	info, secured := from.AuthInfo.(credentials.TLSInfo)
	if !secured || len(info.State.VerifiedChains) == 0 {
		return pki.Identity{}
	}
	identity, _ := pki.IdentityOf(info.State.VerifiedChains[0][0])
	return identity
}

// Serve serves until ctx ends, and returns after every handler has.
func Serve(ctx context.Context, server *grpc.Server, listener net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		server.Stop()
		return err
	case <-ctx.Done():
		impatience := time.AfterFunc(drainTime, server.Stop)
		defer impatience.Stop()
		server.GracefulStop()
		<-failed
		return nil
	}
}
