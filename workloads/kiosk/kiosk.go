// Package kiosk keeps the panel on a screen. It runs Chromium full-screen, pairs it, and starts it
// again whenever it fails.
package kiosk

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/chromedp/cdproto/network"
)

const (
	// A new browser is looked at more often, so that its steps follow one another quickly.
	lookInterval, firstLookInterval = 3 * time.Second, 300 * time.Millisecond
	// A browser that lasted steadyAfter is started again at once, and others ever later.
	firstPause, longestPause, steadyAfter = 500 * time.Millisecond, 30 * time.Second, 2 * time.Minute
	// maxFailedStarts in a row end the kiosk, so that whatever runs it shows the failure.
	maxFailedStarts = 5
	askTimeout      = 5 * time.Second
)

var errMoved = errors.New("the page has a new address")

// Options configure a kiosk.
type Options struct {
	// Locate gives the page's address. It is asked again and again, since Nova may not be running yet.
	Locate func() (*url.URL, error)
	// Link makes a token that pairs the browser as Panel. Without it, a person pairs the page by its code.
	Link  func(context.Context) (string, error)
	Panel string
	// Token is from a link that a person made, and is tried once if the browser is not paired.
	Token string
	// Program is Chromium, and Flags are added to its command line.
	Program string
	Flags   []string
	// Profile is the folder that keeps the browser's pairing and settings.
	Profile string
	// Patience is how long the browser may take to answer.
	Patience time.Duration
}

// Kiosk shows one panel.
type Kiosk struct {
	options Options
	// client asks Nova directly, as the browser does: through no proxy.
	client *http.Client
	// page is the last address known, and nil before there is one.
	page *url.URL
	// cookies pass to the next browser, because Chromium writes them to disk only every 30 s.
	cookies []*network.Cookie

	mu      sync.Mutex
	trouble error
}

// New returns a kiosk that is not running yet.
func New(options Options) *Kiosk {
	return &Kiosk{options: options, trouble: errStarting, client: &http.Client{
		Transport: &http.Transport{}, Timeout: askTimeout,
		// A page that moves to another address would be taken for another site.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

var errStarting = errors.New("the browser is starting")

// Trouble says why the panel is not on the screen, and is nil while it is.
func (k *Kiosk) Trouble() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.trouble
}

// report logs only changes.
func (k *Kiosk) report(trouble error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case fmt.Sprint(trouble) == fmt.Sprint(k.trouble):
	case trouble == nil:
		slog.Info("showing the panel", "page", k.page)
	default:
		slog.Info("the panel is not live", "reason", trouble)
	}
	k.trouble = trouble
}

// Run shows the panel until ctx ends, or the browser cannot be started.
func (k *Kiosk) Run(ctx context.Context) error {
	release, err := claimProfile(k.options.Profile)
	if err != nil {
		return err
	}
	defer release()
	k.page, _ = k.options.Locate() // The first look says what is wrong.

	pauses := &backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, MaxInterval: longestPause}
	for failedStarts := 0; ; {
		began := time.Now()
		b, err := launch(ctx, k.options, k.page, k.cookies)
		if err == nil {
			failedStarts = 0
			err = k.watch(ctx, b)
			b.close(ctx.Err() != nil || errors.Is(err, errMoved))
		} else if failedStarts++; failedStarts == maxFailedStarts {
			return err
		}
		if ctx.Err() != nil {
			return nil
		}
		if time.Since(began) > steadyAfter {
			pauses.Reset()
		}
		pause := pauses.NextBackOff()
		k.report(fmt.Errorf("%w; starting it again in %v", err, pause))
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

// watch returns the reason for which the browser must be started again.
func (k *Kiosk) watch(ctx context.Context, b *browser) error {
	judge := watchman{panel: k.options.Panel, pairs: k.options.Link != nil}
	for began := time.Now(); ; {
		away := k.reach(ctx)
		if errors.Is(away, errMoved) {
			return away
		}
		seen, err := b.look()
		if err != nil {
			return err
		}
		now := time.Now()
		next, trouble := judge.decide(seen, away, now)
		if err := k.take(ctx, b, &judge, next, trouble); err != nil {
			return err
		}
		pause := lookInterval
		if trouble != nil && now.Sub(began) < loadTime {
			pause = firstLookInterval
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-b.ended():
			return b.cause()
		case <-time.After(pause):
		}
	}
}

func (k *Kiosk) take(ctx context.Context, b *browser, judge *watchman, next step, trouble error) (err error) {
	switch next {
	case restart:
		return trouble
	case keep:
		var cookies []*network.Cookie
		if cookies, err = b.cookies(); err == nil {
			k.cookies = cookies
		}
	case wait:
		err = b.tell(trouble)
	case load:
		err = b.load("")
	case signOut:
		err = b.signOut()
	case leave:
		if errors.Is(trouble, errUnpaired) && k.options.Token != "" {
			slog.Info("pairing by the link")
			err, k.options.Token = b.load("login="+k.options.Token), ""
		}
	case pair:
		asking, cancel := context.WithTimeout(ctx, askTimeout)
		defer cancel()
		if token, refusal := k.options.Link(asking); refusal != nil {
			trouble = fmt.Errorf("pair as the Panel %q: %w", k.options.Panel, refusal)
			judge.refused(trouble)
		} else {
			slog.Info("pairing", "panel", k.options.Panel)
			err = b.load("login=" + token)
		}
	}
	if err == nil {
		k.report(trouble)
	}
	return err
}

// reach asks Nova itself, which tells a broken page from a Nova that is away.
func (k *Kiosk) reach(ctx context.Context) error {
	page, err := k.options.Locate()
	if err != nil {
		return err
	}
	if k.page == nil || page.String() != k.page.String() {
		k.page = page
		return errMoved
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, page.JoinPath("readyz").String(), nil)
	if err != nil {
		return err
	}
	response, err := k.client.Do(request)
	if err != nil {
		return fmt.Errorf("%s does not answer: %w", page, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if elsewhere, err := response.Location(); err == nil {
		return fmt.Errorf("%s leads to %s; give the page's own address with --url", request.URL, elsewhere)
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", request.URL, response.Status)
	}
	return nil
}
