package identity_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

const secret = "café by the river"

func (h home) setPassword(session, current, next string) error {
	return failure(h.SetPassword(h.as(session), &identityv1.SetPasswordRequest{CurrentPassword: current, Password: next}))
}

func (h home) guess(name, password, browser string) error {
	return failure(h.Login(h.t.Context(), &identityv1.LoginRequest{Name: name, Password: password, BrowserToken: browser}))
}

func withPassword(t *testing.T, dir string) (home, *identityv1.LoginResponse) {
	h := open(t, dir).with("sam", adultSam)
	sam := h.invite("sam")
	h.want(h.setPassword(sam.GetSessionToken(), "", secret), "")
	return h, sam
}

func (h home) lockOut(name string) {
	h.t.Helper()
	for range 4 {
		h.want(h.guess(name, "wrong", ""), "do not match")
	}
	h.want(h.guess(name, "wrong", ""), "try again in a minute")
}

func TestAPasswordWorksAsPeopleTypeIt(t *testing.T) {
	h, _ := withPassword(t, t.TempDir())
	h.want(h.guess("sam", secret, ""), "")
	h.want(h.guess(" Sam ", "cafe\u0301 by the river", ""), "")
	h.want(h.guess("SÁMUEL", secret, ""), "")
	h.want(h.guess("sam", strings.ToUpper(secret), ""), "do not match")
	h.want(h.guess("owner", "", ""), "do not match")
	var stored string
	h.want(h.db.QueryRow(`SELECT hash FROM identity_secrets`).Scan(&stored), "")
	if !strings.HasPrefix(stored, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Errorf("the password is stored as %q", stored)
	}
}

func TestALockOutGrowsEndsAndSurvivesARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		h, _ := withPassword(t, dir)
		h.lockOut("sam")
		h.db.Close()
		h = open(t, dir).with("sam", adultSam)
		h.want(h.guess("sam", secret, ""), "try again in a minute")
		for _, wait := range []string{"2", "4", "8", "16", "32", "60", "60"} {
			time.Sleep(time.Hour)
			h.want(h.guess("sam", "wrong", ""), "try again in "+wait+" minutes")
		}
		time.Sleep(time.Hour)
		h.want(h.guess("sam", secret, ""), "")
		h.want(h.guess("sam", "wrong", ""), "do not match")
	})
}

func TestAStrangerLearnsNoNamesAndLocksOutNoKnownBrowser(t *testing.T) {
	h, sam := withPassword(t, t.TempDir())
	h.lockOut("sam")
	h.lockOut("nobody")
	h.wantPerson(sam.GetSessionToken(), "sam")
	h.want(h.guess("sam", secret, h.invite("owner").GetBrowserToken()), "too many")
	h.want(h.guess("sam", secret, sam.GetBrowserToken()), "")
	h.wantPerson(h.invite("sam").GetSessionToken(), "sam")

	h.want(failure(h.Unlock(h.as(h.signIn()), &identityv1.UnlockRequest{Person: "sam"})), "")
	h.want(h.guess("sam", secret, ""), "")
}

func TestGuessesAtOnceAreAllCounted(t *testing.T) {
	h, _ := withPassword(t, t.TempDir())
	var answered atomic.Int32
	var guessers sync.WaitGroup
	for range 40 {
		guessers.Go(func() {
			if status.Code(h.guess("sam", "wrong", "")) != codes.ResourceExhausted {
				answered.Add(1)
			}
		})
	}
	guessers.Wait()
	if answered.Load() != 4 {
		t.Errorf("%d guesses were answered before the lock-out, want 4", answered.Load())
	}
}

func TestChangingAPasswordTakesTheOldOneOrAFreshLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, sam := withPassword(t, t.TempDir())
		old := sam.GetSessionToken()
		time.Sleep(time.Hour)
		h.want(h.setPassword(old, secret, "short"), "8 to 256")
		h.want(h.setPassword(old, "", "a second password"), "not your present password")
		h.want(h.setPassword(old, secret, "a second password"), "")
		h.want(h.setPassword(h.invite("sam").GetSessionToken(), "", "a third password"), "")
		h.wantPerson(old, "")
		h.want(h.guess("sam", "a second password", ""), "do not match")
		h.want(h.guess("sam", "a third password", ""), "")

		h.want(failure(h.ForgetSecrets(h.as(h.signIn()), &identityv1.ForgetSecretsRequest{Person: "sam"})), "")
		h.want(h.guess("sam", "a third password", ""), "do not match")
	})
}
