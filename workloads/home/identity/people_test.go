package identity_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// watcher holds what WatchSession last said.
type watcher struct {
	grpc.ServerStream
	home
	last chan *identityv1.Session
}

func (w watcher) Context() context.Context { return w.t.Context() }

func (w watcher) Send(update *identityv1.WatchSessionResponse) error {
	w.last <- update.GetSession()
	return nil
}

// watch gives each state of a session, and nil once it has ended.
func (h home) watch(token string) <-chan *identityv1.Session {
	w := watcher{home: h, last: make(chan *identityv1.Session, 16)}
	go func() {
		defer close(w.last)
		_ = h.WatchSession(&identityv1.WatchSessionRequest{SessionToken: token}, w)
	}()
	return w.last
}

func TestAGuestIsSignedOutWhenTheirTimeIsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		until := time.Now().Add(50 * time.Hour)
		h := open(t, t.TempDir()).with("robin", v1.PersonSpec{Until: &metav1.Time{Time: until}})
		for session := range h.watch(h.invite("robin").GetSessionToken()) {
			if session.GetRole() != accessv1.Role_ROLE_GUEST {
				t.Errorf("got %v, want a guest", session.GetRole())
			}
		}
		if !time.Now().Equal(until) {
			t.Errorf("the session ended at %v, want %v", time.Now(), until)
		}
		h.want(failure(h.CreateLoginLink(t.Context(), &identityv1.CreateLoginLinkRequest{Person: "robin"})), "their time is up")
	})
}

func TestNoManifestLocksTheOwnerOut(t *testing.T) {
	h := open(t, t.TempDir()).with("owner", v1.PersonSpec{Role: v1.RoleGuest, DisplayName: "Robin", Until: &metav1.Time{Time: time.Unix(1, 0)}})
	if got := h.session(h.signIn()); got.GetRole() != accessv1.Role_ROLE_OWNER || got.GetDisplayName() != "Robin" {
		t.Errorf("got {%v}, want Robin as the owner", got)
	}
}

func TestNobodyIsSignedOutBeforeTheManifestsAreRead(t *testing.T) {
	dir := t.TempDir()
	h := open(t, dir).with("sam", adultSam)
	sam := h.invite("sam").GetSessionToken()
	h.db.Close()
	h = open(t, dir)
	h.want(failure(h.GetSession(t.Context(), &identityv1.GetSessionRequest{SessionToken: sam})), "Unavailable")
	h.with("sam", adultSam).wantPerson(sam, "sam")
}

func TestANamesakeInheritsNothingButAMistakeLosesNoPassword(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, sam := withPassword(t, t.TempDir())
		go func() { _ = h.Run(t.Context()) }()
		for _, absence := range []struct {
			time  time.Duration
			words string
		}{{50 * time.Minute, ""}, {50 * time.Minute, ""}, {71 * time.Minute, "do not match"}} {
			h.with("robin", adultSam)
			time.Sleep(absence.time)
			h.with("sam", adultSam)
			synctest.Wait()
			h.wantPerson(sam.GetSessionToken(), "")
			h.want(h.guess("sam", secret, ""), absence.words)
		}
	})
}

func TestATokenKeepsToItsScopeAndItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t, t.TempDir()).with("sam", adultSam)
		sam := h.invite("sam").GetSessionToken()
		scope := []accessv1.Right{accessv1.Right_RIGHT_VIEW, accessv1.Right_RIGHT_SENSITIVE}
		for words, request := range map[string]*identityv1.CreateTokenRequest{
			"a name":             {Name: " ", Rights: scope},
			"one line":           {Name: "two\nlines", Rights: scope},
			"at least one right": {Name: "Phone"},
			"expired already":    {Name: "Phone", Rights: scope, ExpiresAt: timestamppb.Now()},
			`right "administer"`: {Name: "Phone", Rights: []accessv1.Right{accessv1.Right_RIGHT_ADMINISTER}},
			`right "-1"`:         {Name: "Phone", Rights: []accessv1.Right{-1}},
		} {
			h.want(failure(h.CreateToken(h.as(sam), request)), words)
		}
		create := func(end *timestamppb.Timestamp) string {
			return must(h.CreateToken(h.as(sam), &identityv1.CreateTokenRequest{Name: "Phone", Rights: scope, ExpiresAt: end})).GetToken()
		}
		wantRights := func(token string, want ...accessv1.Right) {
			t.Helper()
			found, err := h.GetSession(t.Context(), &identityv1.GetSessionRequest{SessionToken: token, Bearer: true})
			if got := found.GetSession().GetRights(); !slices.Equal(got, want) {
				t.Errorf("the token has %v (%v), want %v", got, err, want)
			}
		}
		brief, lasting := create(timestamppb.New(time.Now().Add(3*day))), create(nil)
		h.wantPerson(lasting, "")
		wantRights(sam)
		time.Sleep(2 * day)
		wantRights(brief, scope...)
		time.Sleep(day)
		wantRights(brief)
		time.Sleep(400 * day)
		h.with("sam", v1.PersonSpec{Role: v1.RoleChild})
		wantRights(lasting, accessv1.Right_RIGHT_VIEW)
		h.with("sam", v1.PersonSpec{Role: v1.RoleGuest})
		wantRights(lasting)
	})
}
