package rpc_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	peerv1 "nova.home.arpa/nova/api/proto/nova/peer/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// dialPlainly connects as another release's program would, or someone else's.
func dialPlainly(t *testing.T, address string, own *pki.Credentials, server pki.Role) *grpc.ClientConn {
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithNoProxy(), grpc.WithTransportCredentials(credentials.NewTLS(own.ClientConfig(server))))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func listen(t *testing.T, server *grpc.Server) string {
	listener, err := rpc.Listen("127.0.0.1:0", "--listen")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(listener) //nolint:errcheck // It ends at Stop.
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func namesBoth(err error, own, peer pki.Role) bool {
	return err != nil && strings.Contains(err.Error(), fmt.Sprintf("%s speaks protocol %d (Nova dev) and %s speaks protocol %d (Nova 9.0.0)", own, rpc.Protocol, peer, rpc.Protocol+1))
}

func TestAWorkloadOfAnotherProtocolIsRefusedButGreeted(t *testing.T) {
	now := time.Now()
	authority, _ := pki.NewAuthority(now)
	address := serve(t, issue(t, authority, t.TempDir(), "one", pki.Home, now), new(string))
	conn := dialPlainly(t, address, issue(t, authority, t.TempDir(), "one", pki.Turn, now), pki.Home)
	later := metadata.AppendToOutgoingContext(t.Context(), "nova-protocol", fmt.Sprint(rpc.Protocol+1), "nova-release", "9.0.0")

	client := grpc_health_v1.NewHealthClient(conn)
	if _, err := client.Check(later, &grpc_health_v1.HealthCheckRequest{}); status.Code(err) != codes.FailedPrecondition || !namesBoth(err, pki.Home, pki.Turn) {
		t.Errorf("a call gave %v, want both versions", err)
	}
	stream, err := client.Watch(later, &grpc_health_v1.HealthCheckRequest{})
	if err == nil {
		_, err = stream.Recv()
	}
	if !namesBoth(err, pki.Home, pki.Turn) {
		t.Errorf("a stream gave %v, want both versions", err)
	}
	if _, err := client.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{}); status.Code(err) != codes.FailedPrecondition {
		t.Errorf("a call without a version gave %v", err)
	}
	if greeting, err := peerv1.NewPeerServiceClient(conn).Greet(later, &peerv1.GreetRequest{}); greeting.GetProtocol() != rpc.Protocol {
		t.Errorf("the greeting was %v, %v", greeting, err)
	}
}

func TestASatelliteNeedsNoProtocolOfTheWorkloads(t *testing.T) {
	now := time.Now()
	authority, _ := pki.NewAuthority(now)
	server := rpc.NewServer(issue(t, authority, t.TempDir(), "one", pki.Turn, now), rpc.Callers{satellitev1.SatelliteService_Connect_FullMethodName: {pki.Satellite}})
	satellitev1.RegisterSatelliteServiceServer(server, satellitev1.UnimplementedSatelliteServiceServer{})
	conn := dialPlainly(t, listen(t, server), issue(t, authority, t.TempDir(), "one", pki.Satellite, now), pki.Turn)
	stream, err := satellitev1.NewSatelliteServiceClient(conn).Connect(t.Context())
	if err == nil {
		_, err = stream.Recv()
	}
	if status.Code(err) != codes.Unimplemented {
		t.Errorf("got %v, want the service's own answer", err)
	}
}

type laterRelease struct {
	peerv1.UnimplementedPeerServiceServer
}

func (laterRelease) Greet(context.Context, *peerv1.GreetRequest) (*peerv1.GreetResponse, error) {
	return &peerv1.GreetResponse{Release: "9.0.0", Protocol: rpc.Protocol + 1}, nil
}

func TestAWorkloadIsNotReadyBesideAnotherProtocol(t *testing.T) {
	now := time.Now()
	authority, _ := pki.NewAuthority(now)
	home, turn := issue(t, authority, t.TempDir(), "one", pki.Home, now), issue(t, authority, t.TempDir(), "one", pki.Turn, now)
	if err := rpc.InStep(pki.Turn, pki.Home, dialPlainly(t, serve(t, home, new(string)), turn, pki.Home))(); err != nil {
		t.Errorf("beside its own release: %v", err)
	}
	later := grpc.NewServer(grpc.Creds(credentials.NewTLS(home.ServerConfig())))
	peerv1.RegisterPeerServiceServer(later, laterRelease{})
	ready := rpc.InStep(pki.Turn, pki.Home, dialPlainly(t, listen(t, later), turn, pki.Home))
	if err := ready(); !namesBoth(err, pki.Turn, pki.Home) {
		t.Errorf("got %v, want both versions", err)
	}
	later.Stop()
	if err := ready(); err != nil {
		t.Errorf("with its peer away: %v", err)
	}
}
