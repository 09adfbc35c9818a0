// Package pairing gives certificates to the satellites of a Nova on one host, for a one-time code.
package pairing

import (
	"context"
	"crypto/tls"
	"log/slog"
	"maps"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	pairingv1 "nova.home.arpa/nova/api/proto/nova/pairing/v1"
	"nova.home.arpa/nova/internal/paircode"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	codeLifetime = 10 * time.Minute
	// Anyone on the network may call, so a connection gets little memory and little time.
	maxRequestBytes = 1 << 10
	maxCalls        = 4
	connectionLimit = 30 * time.Second
)

// Service keeps its codes in memory, so a restart cancels them.
type Service struct {
	pairingv1.UnimplementedPairingServiceServer
	// Credentials are turn's, whose port the service shares.
	Credentials *pki.Credentials
	Authority   *pki.Authority
	// Dir has a file for each name, with the serial numbers of the certificates that hold it.
	Dir string
	// Declared reports whether a paired Satellite has that name.
	Declared func(name string) bool

	mu sync.Mutex
	// offers are by Satellite.
	offers map[string]offer
}

type offer struct {
	code    paircode.Code
	expires time.Time
}

// Serve serves until ctx ends. Unlike other servers it admits strangers, so each method checks its caller.
func (s *Service) Serve(ctx context.Context, listener net.Listener) error {
	config := s.Credentials.ServerConfig()
	mutual := config.GetConfigForClient
	config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		optional, err := mutual(hello)
		if err == nil {
			optional.ClientAuth = tls.VerifyClientCertIfGiven
		}
		return optional, err
	}
	server := grpc.NewServer(
		grpc.Creds(credentials.NewTLS(config)), grpc.WaitForHandlers(true),
		grpc.MaxRecvMsgSize(maxRequestBytes), grpc.MaxHeaderListSize(8*maxRequestBytes), grpc.MaxConcurrentStreams(maxCalls),
		grpc.ConnectionTimeout(connectionLimit),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionAge: connectionLimit, MaxConnectionAgeGrace: connectionLimit}),
	)
	pairingv1.RegisterPairingServiceServer(server, s)
	return rpc.Serve(ctx, server, listener)
}

// CreateCode implements PairingService.
func (s *Service) CreateCode(ctx context.Context, request *pairingv1.CreateCodeRequest) (*pairingv1.CreateCodeResponse, error) {
	if rpc.Caller(ctx).Role != pki.CLI {
		return nil, status.Error(codes.PermissionDenied, "only nova pair may make a code")
	}
	name := request.GetSatellite()
	if !s.Declared(name) {
		return nil, undeclared(name)
	}
	made := offer{paircode.New(), time.Now().Add(codeLifetime)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.offers == nil {
		s.offers = map[string]offer{}
	}
	s.offers[name] = made
	return &pairingv1.CreateCodeResponse{Code: made.code.String(), ExpiresAt: timestamppb.New(made.expires)}, nil
}

// Pair implements PairingService.
func (s *Service) Pair(ctx context.Context, request *pairingv1.PairRequest) (*pairingv1.PairResponse, error) {
	connection := connectionOf(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	name, code, found := s.spend(request.GetProof(), connection)
	if !found {
		return nil, status.Errorf(codes.Unauthenticated, "the code is wrong, used or over %.0f minutes old, or Nova has restarted; check it, or run nova pair again", codeLifetime.Minutes())
	}
	proof, err := code.Proof(paircode.Nova, connection)
	if err != nil {
		return nil, err
	}
	issued, err := s.issue(name)
	if err != nil {
		return nil, err
	}
	slog.Info("a satellite has paired", "satellite", name)
	return &pairingv1.PairResponse{Proof: proof, Satellite: name, Credentials: issued}, nil
}

// spend removes the code that a proof was made with. A wrong proof costs no code, or anyone could
// keep a satellite from pairing.
func (s *Service) spend(proof []byte, connection tls.ConnectionState) (name string, code paircode.Code, found bool) {
	maps.DeleteFunc(s.offers, func(_ string, o offer) bool { return time.Now().After(o.expires) })
	for name, o := range s.offers {
		if o.code.Proves(proof, paircode.Satellite, connection) {
			delete(s.offers, name)
			return name, o.code, true
		}
	}
	return "", "", false
}

// Renew implements PairingService.
func (s *Service) Renew(ctx context.Context, _ *pairingv1.RenewRequest) (*pairingv1.RenewResponse, error) {
	caller := rpc.Caller(ctx)
	if caller.Role != pki.Satellite {
		return nil, status.Error(codes.PermissionDenied, "only a paired satellite may renew; run nova pair")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	serial, err := s.holder(ctx)
	if err != nil {
		return nil, err
	}
	// The old certificate stays good, in case the new one never arrives.
	issued, err := s.issue(caller.Name, serial)
	return &pairingv1.RenewResponse{Credentials: issued}, err
}

func undeclared(name string) error {
	return status.Errorf(codes.FailedPrecondition, "no Satellite %q is declared with 'paired: {}'; run nova pair", name)
}
