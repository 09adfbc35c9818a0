package identity_test

import (
	"bytes"
	"context"
	"database/sql"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/identity"
	"nova.home.arpa/nova/workloads/home/store"
)

const day = 24 * time.Hour

type home struct {
	*identity.Service
	t  *testing.T
	db *sql.DB
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, dir string) home {
	db := must(store.Open(t.Context(), filepath.Join(dir, "nova.db")))
	t.Cleanup(func() { db.Close() })
	return home{must(identity.New(t.Context(), db, new(latest.Value[*config.Compiled]))), t, db}
}

func (h home) link() string {
	return must(h.CreateLoginLink(h.t.Context(), nil)).GetToken()
}

func (h home) login(link string) (string, codes.Code) {
	started, err := h.Login(h.t.Context(), &identityv1.LoginRequest{LinkToken: link})
	return started.GetSessionToken(), status.Code(err)
}

func (h home) signIn() string {
	return must(h.Login(h.t.Context(), &identityv1.LoginRequest{LinkToken: h.link()})).GetSessionToken()
}

// wantPerson takes an empty person for a refusal.
func (h home) wantPerson(session, want string) {
	h.t.Helper()
	found, err := h.GetSession(h.t.Context(), &identityv1.GetSessionRequest{SessionToken: session})
	if got := found.GetSession().GetPerson(); got != want || want == "" && status.Code(err) != codes.Unauthenticated {
		h.t.Errorf("session is of %q (%v), want %q", got, err, want)
	}
}

func (h home) as(session string) context.Context {
	found := must(h.GetSession(h.t.Context(), &identityv1.GetSessionRequest{SessionToken: session})).GetSession()
	return rpc.ForVisitor(h.t.Context(), &accessv1.Visitor{Person: found.GetPerson(), SessionId: found.GetId(), Rights: found.GetRights()})
}

func (h home) serve() func(pki.Role) identityv1.IdentityServiceClient {
	household := pkitest.New(h.t)
	server := rpc.NewServer(household.Credentials(pki.Home, ""), identity.Callers)
	h.Register(server)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener) }()
	h.t.Cleanup(server.Stop)
	return func(role pki.Role) identityv1.IdentityServiceClient {
		conn := must(rpc.Dial(listener.Addr().String(), household.Credentials(role, ""), pki.Home))
		h.t.Cleanup(func() { conn.Close() })
		return identityv1.NewIdentityServiceClient(conn)
	}
}

func TestLinkSignsInOnceAmongRacingBrowsers(t *testing.T) {
	h := open(t, t.TempDir())
	link := h.link()
	var wins atomic.Int32
	var browsers sync.WaitGroup
	for range 8 {
		browsers.Go(func() {
			if session, code := h.login(link); code == codes.OK {
				wins.Add(1)
				h.wantPerson(session, rpc.Owner)
			} else if code != codes.Unauthenticated {
				t.Errorf("a late browser got %v, want Unauthenticated", code)
			}
		})
	}
	browsers.Wait()
	if wins.Load() != 1 {
		t.Errorf("the link signed in %d browsers, want 1", wins.Load())
	}
}

func TestLinksAndSessionsAreNotInterchangeable(t *testing.T) {
	h := open(t, t.TempDir())
	h.wantPerson(h.link(), "")
	h.wantPerson("", "")
	if _, code := h.login(h.signIn()); code != codes.Unauthenticated {
		t.Errorf("a session's token as a link gave %v, want Unauthenticated", code)
	}
}

func TestLinkExpiresAfterAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t, t.TempDir())
		early, late := h.link(), h.link()
		time.Sleep(59 * time.Minute)
		if _, code := h.login(early); code != codes.OK {
			t.Errorf("after 59 minutes got %v, want OK", code)
		}
		time.Sleep(time.Minute)
		if _, code := h.login(late); code != codes.Unauthenticated {
			t.Errorf("after an hour got %v, want Unauthenticated", code)
		}
	})
}

func TestSessionLastsWhileItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t, t.TempDir())
		used, forgotten := h.signIn(), h.signIn()
		for range 3 {
			time.Sleep(80 * day)
			h.wantPerson(used, rpc.Owner)
		}
		h.wantPerson(forgotten, "")
	})
}

func TestSessionWorksWhenNothingCanBeWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t, t.TempDir())
		session := h.signIn()
		must(h.db.Exec("PRAGMA query_only = ON"))
		time.Sleep(2 * day)
		h.wantPerson(session, rpc.Owner)
	})
}

func TestSessionSurvivesARestartAndNoTokenIsOnDisk(t *testing.T) {
	dir := t.TempDir()
	h := open(t, dir)
	session, link := h.signIn(), h.link()
	h.db.Close()
	for _, file := range must(filepath.Glob(filepath.Join(dir, "*"))) {
		if data := must(os.ReadFile(file)); bytes.Contains(data, []byte(session)) || bytes.Contains(data, []byte(link)) {
			t.Errorf("%s holds a token", file)
		}
	}
	open(t, dir).wantPerson(session, rpc.Owner)
}

func TestSignInsAreRememberedAfterSigningOut(t *testing.T) {
	h := open(t, t.TempDir())
	want := func(ever bool, active uint32) {
		t.Helper()
		if got := must(h.GetSignIns(t.Context(), nil)); got.GetEver() != ever || got.GetActive() != active {
			t.Errorf("got {%v}, want ever %v and %d active", got, ever, active)
		}
	}
	h.link()
	want(false, 0)
	session := h.signIn()
	want(true, 1)
	must(h.serve()(pki.Dashboard).Logout(h.as(session), &identityv1.LogoutRequest{}))
	want(true, 0)
}

func TestRevokingEndsWatchesAndLinks(t *testing.T) {
	h := open(t, t.TempDir())
	as := h.serve()
	dashboard := as(pki.Dashboard)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	watch := func(session string) (wantEnd func()) {
		stream := must(dashboard.WatchSession(ctx, &identityv1.WatchSessionRequest{SessionToken: session}))
		must(stream.Recv())
		return func() {
			t.Helper()
			if _, err := stream.Recv(); status.Code(err) != codes.Unauthenticated {
				t.Errorf("the watch ended with %v, want Unauthenticated", err)
			}
		}
	}
	phone, wall, link := h.signIn(), h.signIn(), h.link()
	wantPhoneEnd, wantWallEnd := watch(phone), watch(wall)

	must(dashboard.Logout(h.as(phone), &identityv1.LogoutRequest{}))
	wantPhoneEnd()
	h.wantPerson(wall, rpc.Owner)

	if got := must(as(pki.CLI).RevokeAll(ctx, &identityv1.RevokeAllRequest{})).GetSessions(); got != 1 {
		t.Errorf("revoked %d sessions, want 1", got)
	}
	wantWallEnd()
	if _, code := h.login(link); code != codes.Unauthenticated {
		t.Errorf("an unspent link gave %v after revoking, want Unauthenticated", code)
	}
}

func TestOnlyTheCLIMakesLinks(t *testing.T) {
	as := open(t, t.TempDir()).serve()
	for role, want := range map[pki.Role]codes.Code{
		pki.CLI: codes.OK, pki.Dashboard: codes.Unauthenticated, pki.Turn: codes.PermissionDenied, pki.Satellite: codes.PermissionDenied,
	} {
		if _, err := as(role).CreateLoginLink(t.Context(), &identityv1.CreateLoginLinkRequest{}); status.Code(err) != want {
			t.Errorf("%s got %v, want %v", role, err, want)
		}
	}
}
