package identity_test

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/identity"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	day             = 24 * time.Hour
	certificateName = "porch"
)

var adultSam = v1.PersonSpec{Role: v1.RoleAdult, DisplayName: "Sámuel"}

type home struct {
	*identity.Service
	t        *testing.T
	db       *sql.DB
	compiled *latest.Value[*config.Compiled]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open has not read its manifests yet.
func open(t *testing.T, dir string) home {
	db := must(store.Open(t.Context(), filepath.Join(dir, "nova.db")))
	t.Cleanup(func() { db.Close() })
	compiled := new(latest.Value[*config.Compiled])
	return home{must(identity.New(t.Context(), db, compiled)), t, db, compiled}
}

// with replaces the household's people by one.
func (h home) with(name string, spec v1.PersonSpec) home {
	h.compiled.Set(&config.Compiled{Spec: &config.Spec{People: []v1.Person{{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}}}})
	return h
}

func (h home) link() string { return must(h.CreateLoginLink(h.t.Context(), nil)).GetToken() }

func (h home) login(link string) (string, codes.Code) {
	started, err := h.Login(h.t.Context(), &identityv1.LoginRequest{LinkToken: link})
	return started.GetSessionToken(), status.Code(err)
}

func (h home) signIn() string { return h.invite(rpc.Owner).GetSessionToken() }

func (h home) invite(person string) *identityv1.LoginResponse {
	link := must(h.CreateLoginLink(h.t.Context(), &identityv1.CreateLoginLinkRequest{Person: person}))
	return must(h.Login(h.t.Context(), &identityv1.LoginRequest{LinkToken: link.GetToken()}))
}

func (h home) session(token string) *identityv1.Session {
	return must(h.GetSession(h.t.Context(), &identityv1.GetSessionRequest{SessionToken: token})).GetSession()
}

// wantPerson takes an empty person for a refusal.
func (h home) wantPerson(session, want string) {
	h.t.Helper()
	found, err := h.GetSession(h.t.Context(), &identityv1.GetSessionRequest{SessionToken: session})
	if got := found.GetSession().GetPerson(); got != want || want == "" && status.Code(err) != codes.Unauthenticated {
		h.t.Errorf("session is of %q (%v), want %q", got, err, want)
	}
}

// want takes empty words for a success.
func (h home) want(err error, words string) {
	h.t.Helper()
	if (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) {
		h.t.Errorf("got %v, want %q", err, words)
	}
}

func failure[T any](_ T, err error) error { return err }

func (h home) visitor(token string) *accessv1.Visitor {
	found := h.session(token)
	return &accessv1.Visitor{
		Person: cmp.Or(found.GetPerson(), found.GetLentBy().GetPerson()), Panel: found.GetPanel(), SessionId: found.GetId(), Rights: found.GetRights(),
	}
}

// as is the context of a call from the dashboard, made without a socket, which would stall synctest's clock.
func (h home) as(token string) context.Context {
	told, _ := metadata.FromOutgoingContext(rpc.ForVisitor(h.t.Context(), h.visitor(token)))
	dashboard := &x509.Certificate{URIs: []*url.URL{must(url.Parse(pki.Identity{Household: "home", Role: pki.Dashboard}.String()))}}
	return peer.NewContext(metadata.NewIncomingContext(h.t.Context(), told),
		&peer.Peer{AuthInfo: credentials.TLSInfo{State: tls.ConnectionState{VerifiedChains: [][]*x509.Certificate{{dashboard}}}}})
}

func (h home) serve() func(pki.Role) identityv1.IdentityServiceClient {
	household := pkitest.New(h.t)
	server := rpc.NewServer(household.Credentials(pki.Home, ""), identity.Callers)
	h.Register(server)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener) }()
	h.t.Cleanup(server.Stop)
	return func(role pki.Role) identityv1.IdentityServiceClient {
		conn := must(rpc.Dial(listener.Addr().String(), household.Credentials(role, certificateName), pki.Home))
		h.t.Cleanup(func() { conn.Close() })
		return identityv1.NewIdentityServiceClient(conn)
	}
}
