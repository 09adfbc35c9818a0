package identity_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

const pin = "7391"

func (h home) panel() string {
	session, _ := h.login(must(h.CreatePanelLink(h.t.Context(), &identityv1.CreatePanelLinkRequest{Panel: "hall"})).GetToken())
	return session
}

func (h home) setPIN(person, digits string) error {
	return failure(h.SetPin(h.as(h.invite(person).GetSessionToken()), &identityv1.SetPinRequest{Pin: digits}))
}

func (h home) borrow(panel, person, digits string) error {
	return failure(h.Borrow(h.as(panel), &identityv1.BorrowRequest{Person: person, Pin: digits}))
}

func TestACodePairsOneScreenOnceApproved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t, t.TempDir())
		approve := func(code, panel string) error {
			return failure(h.ApprovePairing(t.Context(), &identityv1.ApprovePairingRequest{Code: code, Panel: panel}))
		}
		screen, late := must(h.StartPairing(t.Context(), nil)), must(h.StartPairing(t.Context(), nil))
		if _, code := h.login(screen.GetToken()); code != codes.Unauthenticated {
			t.Errorf("before approval got %v, want Unauthenticated", code)
		}
		typed := strings.ToLower(strings.ReplaceAll(screen.GetCode()[:3]+" "+screen.GetCode()[3:], "O", "0"))
		h.want(approve(typed, "Front Hall"), "cannot name a panel")
		h.want(approve(typed, "front-hall"), "")
		h.want(approve(typed, "porch"), "no screen")
		for token, want := range map[string]bool{screen.GetToken(): true, late.GetToken(): false} {
			if got := must(h.CheckPairing(t.Context(), &identityv1.CheckPairingRequest{Token: token})).GetApproved(); got != want {
				t.Errorf("approved is %v, want %v", got, want)
			}
		}
		if session, _ := h.login(screen.GetToken()); h.session(session).GetDisplayName() != "Front hall" {
			t.Errorf("got {%v}, want the front hall's panel", h.session(session))
		}
		time.Sleep(10 * time.Minute)
		h.want(approve(late.GetCode(), "porch"), "no screen")
	})
}

func TestAPINLendsOnePanelAnAdultsRightsForFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := open(t, t.TempDir())
		h.want(h.setPIN("owner", pin), "")
		hall, other, began := h.panel(), h.panel(), time.Now()
		h.want(h.borrow(hall, "owner", pin), "")
		watched := h.watch(hall)
		if got := (<-watched).GetRights(); !slices.Equal(got, accessv1.Role_ROLE_ADULT.Rights()) || h.session(other).GetLentBy() != nil {
			t.Errorf("the owner's PIN lent %v, want an adult's rights on that panel alone", got)
		}
		if got := (<-watched).GetRights(); !slices.Equal(got, accessv1.OrdinaryRights()) || time.Since(began) != 5*time.Minute {
			t.Errorf("after %v the panel has %v, want ordinary rights after 5m", time.Since(began), got)
		}
	})
}

func TestALoanEndsWithItsLendersStanding(t *testing.T) {
	for name, change := range map[string]func(home){
		"demoted":     func(h home) { h.with("sam", v1.PersonSpec{Role: v1.RoleChild}) },
		"removed":     func(h home) { h.with("robin", adultSam) },
		"PIN changed": func(h home) { h.want(h.setPIN("sam", "2580"), "") },
		"signed out everywhere": func(h home) {
			must(h.RevokeAll(h.as(h.signIn()), &identityv1.RevokeAllRequest{Person: "sam"}))
		},
	} {
		h := open(t, t.TempDir()).with("sam", adultSam)
		hall := h.panel()
		h.want(h.setPIN("sam", pin), "")
		h.want(h.borrow(hall, "sam", pin), "")
		change(h)
		if got := h.session(hall).GetRights(); !slices.Equal(got, accessv1.OrdinaryRights()) {
			t.Errorf("%s: the panel still has %v", name, got)
		}
	}
}

func TestWrongPINsLockEveryPanelUntilANewOneIsSet(t *testing.T) {
	h := open(t, t.TempDir()).with("sam", adultSam)
	for digits, words := range map[string]string{"123": "4 to 8", "12a4": "4 to 8", "0000": "anyone would try", "1234": "anyone would try", "987654": "anyone would try"} {
		h.want(h.setPIN("sam", digits), words)
	}
	h.want(h.borrow(h.panel(), "sam", ""), "not an adult with a PIN")
	h.want(h.setPIN("sam", pin), "")
	for range 4 {
		h.want(h.borrow(h.panel(), "sam", "2580"), "not the PIN")
	}
	h.want(h.borrow(h.panel(), "sam", "2580"), "too many wrong PINs")
	h.want(h.borrow(h.panel(), "sam", pin), "too many wrong PINs")
	h.want(h.setPIN("sam", pin), "")
	h.want(h.borrow(h.panel(), "sam", pin), "")
}

func TestAnUnpairedKioskStaysOutUntilAPersonPairsIt(t *testing.T) {
	h := open(t, t.TempDir())
	pod := h.serve()(pki.Kiosk)
	request := &identityv1.CreatePanelLinkRequest{Panel: certificateName}
	pair := func() string {
		session, _ := h.login(must(pod.CreatePanelLink(t.Context(), request)).GetToken())
		return session
	}
	wantKeptOut := func() {
		t.Helper()
		h.want(failure(pod.CreatePanelLink(t.Context(), request)), "nova login-link --panel porch")
		h.want(failure(h.CreatePanelLink(t.Context(), &identityv1.CreatePanelLinkRequest{Panel: certificateName, Unattended: true})), "unpaired")
		h.want(failure(h.CreatePanelLink(t.Context(), &identityv1.CreatePanelLinkRequest{Panel: "hall", Unattended: true})), "")
	}
	h.want(h.setPIN("owner", pin), "")

	// Without a PIN, signing out is no adult's decision.
	must(h.Logout(h.as(pair()), nil))
	session, spare := pair(), must(pod.CreatePanelLink(t.Context(), request)).GetToken()

	must(h.Revoke(h.as(h.signIn()), &identityv1.RevokeRequest{Id: h.session(session).GetId()}))
	wantKeptOut()
	if _, code := h.login(spare); code != codes.Unauthenticated {
		t.Errorf("a link from before the unpairing gave %v, want Unauthenticated", code)
	}
	must(h.CreatePanelLink(t.Context(), request))
	session = pair()

	h.want(h.borrow(session, "owner", pin), "")
	must(h.Logout(h.as(session), nil))
	wantKeptOut()
	must(h.ApprovePairing(t.Context(), &identityv1.ApprovePairingRequest{Code: must(h.StartPairing(t.Context(), nil)).GetCode(), Panel: certificateName}))
	h.want(failure(pod.CreatePanelLink(t.Context(), request)), "")
}
