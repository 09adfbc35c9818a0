package kiosk

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"
)

var errAway = errors.New("nova is away")

type action struct {
	second int
	step   step
}

// follow looks once a second for ten minutes, or until a restart, and lists what was done.
func follow(w watchman, at func(second int) (sight, error)) (done []action) {
	for second := range 600 {
		seen, away := at(second)
		next, _ := w.decide(seen, away, time.Unix(int64(1+second), 0))
		if next != leave && next != keep {
			done = append(done, action{second, next})
		}
		if next == restart {
			break
		}
	}
	return done
}

func live(second int) sight {
	return sight{Ours: true, Drawn: true, Status: http.StatusOK, Panel: "hall", Heard: int64(1 + second/5)}
}

func always(seen sight) func(int) (sight, error) {
	return func(int) (sight, error) { return seen, nil }
}

func TestEachFaultGetsItsRemedyAndThenANewBrowser(t *testing.T) {
	pairing, unaided := watchman{panel: "hall", pairs: true}, watchman{}
	thrice := func(remedy step) []action { return []action{{0, remedy}, {20, remedy}, {40, remedy}, {60, restart}} }
	afterSilence := []action{{31, load}, {62, load}, {93, load}, {124, restart}}
	for name, c := range map[string]struct {
		watchman
		at   func(int) (sight, error)
		want []action
	}{
		"a live panel":                         {pairing, func(s int) (sight, error) { return live(s), nil }, nil},
		"an error page":                        {pairing, always(sight{}), thrice(load)},
		"a blank page":                         {pairing, always(sight{Ours: true, Status: http.StatusOK, Panel: "hall"}), thrice(load)},
		"a stream that died without closing":   {pairing, always(live(0)), afterSilence},
		"a page that cannot reach Nova":        {pairing, always(sight{Ours: true, Drawn: true}), afterSilence},
		"a hidden page, which has no stream":   {pairing, always(sight{Ours: true, Drawn: true, Status: http.StatusOK, Panel: "hall", Hidden: true}), nil},
		"no session":                           {pairing, always(sight{Ours: true, Drawn: true, Status: http.StatusUnauthorized}), thrice(pair)},
		"a pairing code, waiting for a person": {unaided, always(sight{Ours: true, Drawn: true, Status: http.StatusUnauthorized}), nil},
		"a person's session":                   {unaided, always(sight{Ours: true, Drawn: true, Status: http.StatusOK}), thrice(signOut)},
		"another Panel's session":              {watchman{panel: "study", pairs: true}, always(live(0)), thrice(signOut)},
		"the Panel that a person chose":        {unaided, func(s int) (sight, error) { return live(s), nil }, nil},
		"an outage, with the last readings on show": {pairing, func(s int) (sight, error) {
			if s < 300 {
				return live(0), errAway
			}
			// The page takes a while to notice that Nova is back.
			return live(max(0, s-310)), nil
		}, nil},
		"faults that a reload mends, far apart": {pairing, func(s int) (sight, error) {
			if s%120 == 0 {
				return sight{}, nil
			}
			return live(s), nil
		}, []action{{0, load}, {120, load}, {240, load}, {360, load}, {480, load}}},
	} {
		if got := follow(c.watchman, c.at); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAnErrorPageGivesWayToTheWaitingPageWhileNovaIsAway(t *testing.T) {
	var w watchman
	if next, trouble := w.decide(sight{}, errAway, time.Now()); next != wait || !errors.Is(trouble, errAway) {
		t.Errorf("got step %v because %v, want to wait for Nova", next, trouble)
	}
	if next, _ := w.decide(sight{}, nil, time.Now()); next != load {
		t.Errorf("once Nova is back: got step %v, want to load the page", next)
	}
}

func TestAKioskThatIsRefusedKeepsItsBrowserAndAsksAgain(t *testing.T) {
	w, refusal, asked := watchman{panel: "hall", pairs: true}, errors.New("an adult unpaired this panel"), 0
	for second := range 200 {
		switch next, trouble := w.decide(sight{Ours: true, Drawn: true, Status: http.StatusUnauthorized}, nil, time.Unix(int64(1+second), 0)); {
		case next == pair:
			asked++
			w.refused(refusal)
		case next != leave || !errors.Is(trouble, refusal):
			t.Fatalf("after %d s got step %v because %v, want the browser left and Nova's reason", second, next, trouble)
		}
	}
	if asked != 10 {
		t.Errorf("asked %d times in 200 s, want 10", asked)
	}
}
