package identity_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/store"
)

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
	must(h.serve()(pki.Dashboard).Logout(rpc.ForVisitor(t.Context(), h.visitor(session)), &identityv1.LogoutRequest{}))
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

	must(dashboard.Logout(rpc.ForVisitor(ctx, h.visitor(phone)), &identityv1.LogoutRequest{}))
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

func TestOnlyTheCLIAndKiosksMakeLinksUnasked(t *testing.T) {
	as := open(t, t.TempDir()).serve()
	for role, want := range map[pki.Role][2]codes.Code{
		pki.CLI:       {codes.OK, codes.OK},
		pki.Kiosk:     {codes.PermissionDenied, codes.OK},
		pki.Dashboard: {codes.Unauthenticated, codes.PermissionDenied},
		pki.Turn:      {codes.PermissionDenied, codes.PermissionDenied},
		pki.Satellite: {codes.PermissionDenied, codes.PermissionDenied},
	} {
		_, personErr := as(role).CreateLoginLink(t.Context(), &identityv1.CreateLoginLinkRequest{})
		_, panelErr := as(role).CreatePanelLink(t.Context(), &identityv1.CreatePanelLinkRequest{Panel: "hall"})
		if got := [2]codes.Code{status.Code(personErr), status.Code(panelErr)}; got != want {
			t.Errorf("%s got %v, want %v", role, got, want)
		}
	}
}

func TestAKioskPairsOnlyAsItsOwnPanel(t *testing.T) {
	h := open(t, t.TempDir())
	link := must(h.serve()(pki.Kiosk).CreatePanelLink(t.Context(), &identityv1.CreatePanelLinkRequest{Panel: "another"}))
	session, _ := h.login(link.GetToken())
	if got := h.session(session); got.GetPanel() != certificateName || got.GetPerson() != "" || len(got.GetRights()) != 2 {
		t.Errorf("got {%v}, want the panel %s with ordinary rights", got, certificateName)
	}
}

func TestSessionsOfTheFirstSchemaStaySignedIn(t *testing.T) {
	dir := t.TempDir()
	db := must(store.Open(t.Context(), filepath.Join(dir, "nova.db")))
	first := fstest.MapFS{"00001_sessions.sql": {Data: must(os.ReadFile("migrations/00001_sessions.sql"))}}
	if err := store.Migrate(t.Context(), db, "identity", first); err != nil {
		t.Fatal(err)
	}
	digest := sha256.Sum256([]byte("old"))
	must(db.Exec(`INSERT INTO identity_sessions VALUES (?, 'owner', 0, ?)`, digest[:], time.Now().Add(day).Unix()))
	db.Close()
	open(t, dir).wantPerson("old", rpc.Owner)
}
