package pairing

import (
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"

	pairingv1 "nova.home.arpa/nova/api/proto/nova/pairing/v1"
	"nova.home.arpa/nova/internal/paircode"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/satellite/paired"
)

// due is when a certificate issued now needs renewing.
func due() time.Time { return time.Now().Add(pki.Lifetime * 3 / 4) }

type nova struct {
	*Service
	t       *testing.T
	address string
	deleted atomic.Bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T) *nova {
	n := &nova{t: t, Service: &Service{Authority: must(pki.NewAuthority(time.Now())), Dir: t.TempDir()}}
	n.Credentials = n.credentials(pki.Turn)
	n.Declared = func(name string) bool { return name == "kitchen" && !n.deleted.Load() }
	n.address = serve(t, n.Serve)
	return n
}

func serve(t *testing.T, server func(context.Context, net.Listener) error) (address string) {
	port := Share(must(net.Listen("tcp", "127.0.0.1:0")))
	var running sync.WaitGroup
	running.Go(func() { _ = port.Run(t.Context()) })
	running.Go(func() { _ = server(t.Context(), port.Pairing) })
	t.Cleanup(running.Wait)
	return port.Pairing.Addr().String()
}

func (n *nova) credentials(role pki.Role) *pki.Credentials {
	bundle := must(n.Authority.Issue(pki.Identity{Household: "local", Role: role}, time.Now()))
	return must(pki.FromSource(func() (pki.Bundle, error) { return bundle, nil }))
}

func (n *nova) client(conn *grpc.ClientConn, err error) pairingv1.PairingServiceClient {
	n.t.Cleanup(func() { must(conn, err).Close() })
	return pairingv1.NewPairingServiceClient(conn)
}

func (n *nova) code() paircode.Code {
	owner := n.client(paircode.Dial(n.address, n.credentials(pki.CLI)))
	return must(paircode.Parse(must(owner.CreateCode(n.t.Context(), &pairingv1.CreateCodeRequest{Satellite: "kitchen"})).GetCode()))
}

func (n *nova) pair(code paircode.Code) (dir string, err error) {
	dir = n.t.TempDir()
	_, err = paired.Pair(n.t.Context(), dir, n.address, code)
	return dir, err
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestACodeWorksOnceAndSurvivesMistakes(t *testing.T) {
	n := start(t)
	code := n.code()
	_, err := n.pair(paircode.New())
	wantError(t, err, "the code is wrong")
	_, err = paired.Pair(t.Context(), filepath.Join(os.DevNull, "state"), n.address, code)
	wantError(t, err, "--state")

	dir := must(n.pair(code))
	if got := must(paired.Credentials(dir)).Identity().String(); got != "nova://local/satellite/kitchen" {
		t.Errorf("got the identity %s, want the kitchen's", got)
	}
	_, err = paired.Pair(t.Context(), dir, n.address, code)
	wantError(t, err, "used")
	if files := must(os.ReadDir(dir)); len(files) != 1 || must(files[0].Info()).Mode() != 0o600 || must(paired.Load(dir)).Address != n.address {
		t.Errorf("got the files %v, want the first pairing alone, and private", files)
	}
}

func TestACodeEndsWithItsTimeItsSuccessorOrItsSatellite(t *testing.T) {
	n := start(t)
	first, second := n.code(), n.code()
	_, err := n.pair(first)
	wantError(t, err, "nova pair again")

	n.mu.Lock()
	n.offers["kitchen"] = offer{second, n.offers["kitchen"].expires.Add(-codeLifetime - time.Second)}
	n.mu.Unlock()
	_, err = n.pair(second)
	wantError(t, err, "10 minutes old")

	third := n.code()
	n.deleted.Store(true)
	_, err = n.pair(third)
	wantError(t, err, `no Satellite "kitchen"`)
}

// stranger is not the household's Nova. It passes a satellite's proof on to the real one, and hands it back as its own.
type stranger struct {
	pairingv1.UnimplementedPairingServiceServer
	nova    pairingv1.PairingServiceClient
	relayed chan error
}

func (s stranger) Pair(ctx context.Context, request *pairingv1.PairRequest) (*pairingv1.PairResponse, error) {
	_, err := s.nova.Pair(ctx, request)
	s.relayed <- err
	return &pairingv1.PairResponse{Proof: request.GetProof(), Satellite: "kitchen"}, nil
}

func (n *nova) anonymous() pairingv1.PairingServiceClient {
	unchecked := credentials.NewTLS(&tls.Config{InsecureSkipVerify: true})
	return n.client(grpc.NewClient("passthrough:///"+n.address, grpc.WithTransportCredentials(unchecked), grpc.WithContextDialer(paircode.Connect)))
}

func TestAServerWithoutTheCodeIsNotBelievedAndGainsNothing(t *testing.T) {
	n := start(t)
	between := stranger{nova: n.anonymous(), relayed: make(chan error, 1)}
	own := must(pki.NewAuthority(time.Now())).Bundle()
	address := serve(t, func(ctx context.Context, listener net.Listener) error {
		server := grpc.NewServer(grpc.Creds(credentials.NewServerTLSFromCert(new(must(tls.X509KeyPair(own.Cert, own.Key))))))
		pairingv1.RegisterPairingServiceServer(server, between)
		context.AfterFunc(ctx, server.Stop)
		return server.Serve(listener)
	})
	dir, code := t.TempDir(), n.code()
	_, err := paired.Pair(t.Context(), dir, address, code)
	wantError(t, err, "not your Nova")
	if err := <-between.relayed; status.Code(err) != codes.Unauthenticated {
		t.Errorf("the relayed proof got %v, want a refusal", err)
	}
	_, err = paired.Load(dir)
	wantError(t, err, "holds no pairing")
	must(n.pair(code))
}

func TestOnlyTheOwnerMakesCodesAndOnlySatellitesRenew(t *testing.T) {
	n := start(t)
	satellite := n.client(paircode.Dial(n.address, must(paired.Credentials(must(n.pair(n.code()))))))
	for _, caller := range []pairingv1.PairingServiceClient{n.anonymous(), satellite} {
		_, err := caller.CreateCode(t.Context(), &pairingv1.CreateCodeRequest{Satellite: "kitchen"})
		wantError(t, err, "only nova pair")
	}
	_, err := n.anonymous().Renew(t.Context(), &pairingv1.RenewRequest{})
	wantError(t, err, "only a paired satellite")
}

func TestASatelliteRenewsWhenDueForAsLongAsItHoldsItsName(t *testing.T) {
	n := start(t)
	dir := must(n.pair(n.code()))
	renews := func(now time.Time) (bool, error) {
		before := must(paired.Load(dir)).Credentials.Cert
		err := paired.RenewIfDue(t.Context(), dir, n.address, now)
		return !bytes.Equal(before, must(paired.Load(dir)).Credentials.Cert), err
	}
	if must(renews(time.Now())) {
		t.Error("a new certificate was renewed")
	}
	// This renewal never reaches the satellite's disk.
	must(n.client(paircode.Dial(n.address, must(paired.Credentials(dir)))).Renew(t.Context(), &pairingv1.RenewRequest{}))
	for range 2 {
		if !must(renews(due())) {
			t.Error("a certificate that was due was not renewed")
		}
	}
	_, err := renews(time.Now().Add(2 * pki.Lifetime))
	wantError(t, err, "expired")

	n.deleted.Store(true)
	_, err = renews(due())
	wantError(t, err, `no Satellite "kitchen"`)
	n.deleted.Store(false)
	must(n.pair(n.code()))
	_, err = renews(due())
	wantError(t, err, "another satellite")
}
