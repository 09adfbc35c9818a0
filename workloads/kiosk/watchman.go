package kiosk

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const (
	// loadTime is what a page gets to draw itself, or to spend a link, before it is loaded again.
	loadTime = 20 * time.Second
	// silenceLimit is six missed heartbeats. The page itself reconnects after two.
	silenceLimit = 30 * time.Second
	// maxRemedies of one kind that change nothing call for a new browser.
	maxRemedies = 3
)

// sight is what look.js sees in the browser.
type sight struct {
	// Ours is false for an error page, the waiting page and any other site.
	Ours  bool `json:"ours"`
	Drawn bool `json:"drawn"`
	// Status answers the page's request for its session, and is 0 when nothing did.
	Status int `json:"status"`
	// Panel is empty for a person's session.
	Panel string `json:"panel"`
	// Heard is when the page's event stream last spoke, in milliseconds of Unix time.
	Heard int64 `json:"heard"`
	// Hidden pages close their stream on purpose.
	Hidden bool `json:"hidden"`
}

type step int

const (
	leave step = iota
	// keep is leave, for a browser whose pairing is worth keeping.
	keep
	wait
	load
	pair
	signOut
	restart
)

var (
	errNoPage     = errors.New("the page is not loaded")
	errBlank      = errors.New("the page is blank")
	errCutOff     = errors.New("the page does not reach Nova, though Nova answers")
	errUnpaired   = errors.New("the browser is not paired")
	errConnecting = errors.New("the page is connecting")
	errSilent     = errors.New("the page's event stream is silent, though Nova answers")
)

// watchman decides what one browser needs.
type watchman struct {
	// panel is the one that the kiosk pairs itself as, if it pairs.
	panel string
	pairs bool

	// heard is the page's last word on its stream, and quietSince is when that last changed or was excused.
	heard      int64
	quietSince time.Time
	// tried holds when each remedy was tried, since the panel last worked.
	tried map[step][]time.Time
	// refusal is why Nova last gave no link, while the browser is still not paired.
	refusal error
}

// refused notes that the last try at pairing got no link. A new browser would not help, and would
// take away a code that someone is reading.
func (w *watchman) refused(why error) {
	tries := w.tried[pair]
	w.tried[pair], w.refusal = tries[len(tries)-1:], why
}

// decide also says why the panel is not shown, if it is not. Away is why Nova does not answer.
func (w *watchman) decide(seen sight, away error, now time.Time) (step, error) {
	spoke := seen.Heard != 0 && seen.Heard != w.heard
	if w.heard = seen.Heard; spoke || away != nil || seen.Hidden || w.quietSince.IsZero() {
		w.quietSince = now
	}
	if seen.Status == http.StatusOK {
		w.refusal = nil
	}
	if away != nil {
		w.tried = nil
		if seen.Ours && seen.Drawn {
			// Its last readings, marked stale, are worth more than a waiting page.
			return leave, away
		}
		return wait, away
	}

	switch {
	case !seen.Ours:
		return w.try(load, errNoPage, now)
	case seen.Status == http.StatusOK && seen.Panel == "":
		return w.try(signOut, errors.New("the browser is signed in as a person, whose rights a wall must not have"), now)
	case seen.Status == http.StatusOK && w.pairs && seen.Panel != w.panel:
		return w.try(signOut, fmt.Errorf("the browser is paired as the Panel %q", seen.Panel), now)
	case seen.Status == http.StatusUnauthorized && w.pairs:
		return w.try(pair, cmp.Or(w.refusal, errUnpaired), now)
	case !seen.Drawn:
		return w.try(load, errBlank, now)
	case seen.Status == http.StatusUnauthorized:
		w.tried, w.quietSince = nil, now
		return leave, fmt.Errorf("%w; pair it on its screen, or with --link-file", errUnpaired)
	case now.Sub(w.quietSince) > silenceLimit && seen.Status != http.StatusOK:
		return w.try(load, errCutOff, now)
	case now.Sub(w.quietSince) > silenceLimit:
		return w.try(load, errSilent, now)
	case seen.Status != http.StatusOK:
		return leave, errCutOff
	case seen.Heard == 0:
		return keep, errConnecting
	}
	if spoke {
		w.tried = nil
	}
	return keep, nil
}

// try gives a remedy time to work before it is repeated. Each loads the page, so load waits for all.
func (w *watchman) try(remedy step, trouble error, now time.Time) (step, error) {
	for earlier, times := range w.tried {
		if (remedy == earlier || remedy == load) && now.Sub(times[len(times)-1]) < loadTime {
			return leave, trouble
		}
	}
	if len(w.tried[remedy]) == maxRemedies {
		return restart, trouble
	}
	if w.tried == nil {
		w.tried = map[step][]time.Time{}
	}
	w.tried[remedy], w.quietSince = append(w.tried[remedy], now), now
	return remedy, trouble
}
