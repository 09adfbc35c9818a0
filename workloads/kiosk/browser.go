package kiosk

import (
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// closeTimeout is what a browser gets to write its profile.
const closeTimeout = 5 * time.Second

var (
	//go:embed look.js
	lookScript string
	//go:embed listen.js
	listenScript string
	//go:embed waiting.html
	waitingPage string

	errEnded   = errors.New("the browser ended")
	errCrashed = errors.New("the browser's tab crashed")
)

// browser is one run of Chromium, with one tab. Any error from it calls for another.
type browser struct {
	// tab outlives the context that launch was given, so that close can be gentle.
	tab      context.Context
	kill     func()
	page     *url.URL
	patience time.Duration
	// told is the reason that the waiting page gives, while that is on show.
	told string
}

func launch(ctx context.Context, options Options, address *url.URL, cookies []*network.Cookie) (*browser, error) {
	allocator, kill := chromedp.NewExecAllocator(context.WithoutCancel(ctx), launcher(options, address)...)
	life, end := context.WithCancelCause(allocator)
	tab, _ := chromedp.NewContext(life, chromedp.WithRuntimeDisabled(), chromedp.WithErrorf(func(string, ...any) {}),
		chromedp.WithListener(func(event any) {
			if _, crashed := event.(*inspector.EventTargetCrashed); crashed {
				end(errCrashed)
			}
		}))
	b := &browser{tab: tab, kill: kill, page: address, patience: options.Patience}

	starting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer context.AfterFunc(starting, kill)()
	err := chromedp.Do(tab)
	if err == nil {
		err = b.prepare(cookies)
	}
	if err != nil {
		kill()
		return nil, fmt.Errorf("start %s: %w", options.Program, err)
	}
	return b, nil
}

func (b *browser) prepare(cookies []*network.Cookie) error {
	// The library turns these on, and they would record and report all that the page does, for months.
	for _, off := range []cdp.Command[cdp.Empty, cdp.Empty]{css.Disable, dom.Disable, network.Disable, log.Disable} {
		if _, err := chromedp.Call(b.tab, off, cdp.Empty{}); err != nil {
			return err
		}
	}
	if err := b.within(fillScreen); err != nil || b.page == nil {
		return err
	}
	restored := []*network.CookieParam{}
	for _, c := range cookies {
		restored = append(restored, &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
			SameSite: c.SameSite, Expires: cdp.TimeSinceEpoch(c.Expires),
		})
	}
	_, err := chromedp.CallBrowser(b.tab, storage.SetCookies, storage.SetCookiesParams{Cookies: restored})
	for _, name := range []string{"microphone", "screen-wake-lock"} {
		_, refusal := chromedp.CallBrowser(b.tab, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: cdpbrowser.PermissionSettingGranted, Origin: origin(b.page),
		})
		err = errors.Join(err, refusal)
	}
	_, scriptErr := chromedp.Call(b.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: listenScript})
	return errors.Join(err, scriptErr)
}

// fillScreen sizes the window itself, for an X server with no window manager to do it.
func fillScreen(ctx context.Context) error {
	screen, err := evaluate[cdpbrowser.Bounds](ctx, "({left: screen.availLeft, top: screen.availTop, width: screen.width, height: screen.height})")
	if err != nil {
		return err
	}
	window, err := chromedp.Call(ctx, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
	if err != nil || covers(*window.Bounds, screen) {
		return err
	}
	// Chromium takes a pixel off a window that is exactly the screen's size.
	screen.Height++
	for _, bounds := range []*cdpbrowser.Bounds{{WindowState: cdpbrowser.WindowStateNormal}, &screen, {WindowState: cdpbrowser.WindowStateFullscreen}} {
		if _, err := chromedp.CallBrowser(ctx, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: bounds}); err != nil {
			return err
		}
	}
	return nil
}

func covers(window, screen cdpbrowser.Bounds) bool {
	return *window.Left <= *screen.Left && *window.Top <= *screen.Top && window.Width >= screen.Width && window.Height >= screen.Height
}

func (b *browser) ended() <-chan struct{} { return b.tab.Done() }

// cause is why it ended.
func (b *browser) cause() error {
	if errors.Is(context.Cause(b.tab), errCrashed) {
		return errCrashed
	}
	return errEnded
}

// close returns once the browser has gone.
func (b *browser) close(gently bool) {
	if gently {
		closing, cancel := context.WithTimeout(b.tab, closeTimeout)
		defer cancel()
		_ = chromedp.Cancel(closing) // It is killed anyway.
	}
	_ = killGroup(chromedp.FromContext(b.tab).Browser.Process()) // The group may be empty already.
	b.kill()
}

// within gives the browser its time to answer.
func (b *browser) within(do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(b.tab, b.patience)
	defer cancel()
	switch err := do(ctx); {
	case err == nil:
		return nil
	case b.tab.Err() != nil:
		return b.cause()
	case ctx.Err() != nil:
		return fmt.Errorf("the browser did not answer for %v", b.patience)
	default:
		return fmt.Errorf("the browser failed: %w", err)
	}
}

// evaluate tries again when a navigation takes the page from under the script.
func evaluate[T any](ctx context.Context, script string) (T, error) {
	for {
		result, err := chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
		if _, refused := errors.AsType[*cdproto.Error](err); !refused {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, err
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// look also closes any other tab or window, from which nobody could get back.
func (b *browser) look() (seen sight, err error) {
	address := "none:"
	if b.page != nil {
		address = b.page.String()
	}
	err = b.within(func(ctx context.Context) error {
		targets, err := chromedp.Targets(ctx)
		if err != nil {
			return err
		}
		for _, other := range targets {
			if other.Type == "page" && other.TargetID != chromedp.FromContext(ctx).Target.TargetID {
				_, _ = chromedp.CallBrowser(ctx, target.CloseTarget, target.CloseTargetParams{TargetID: other.TargetID}) // It may have closed by itself.
			}
		}
		seen, err = evaluate[sight](ctx, "("+strings.TrimRight(lookScript, ";\n")+")("+strconv.Quote(address)+")")
		return err
	})
	return seen, err
}

func (b *browser) navigate(address string) error {
	b.told = ""
	return b.within(func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: address})
		return err
	})
}

// load loads the page anew, with that fragment.
func (b *browser) load(fragment string) error {
	address := *b.page
	if address.Fragment = fragment; fragment != "" {
		// A change of the fragment alone loads nothing.
		if err := b.navigate("about:blank"); err != nil {
			return err
		}
	}
	return b.navigate(address.String())
}

// tell shows the waiting page.
func (b *browser) tell(reason error) error {
	if b.told == reason.Error() {
		return nil
	}
	// html/template would make the linker keep every method of every type in nova.
	text := strings.Replace(waitingPage, "{{.}}", html.EscapeString(reason.Error()), 1)
	err := b.navigate("data:text/html;base64," + base64.StdEncoding.EncodeToString([]byte(text)))
	b.told = reason.Error()
	return err
}

// signOut ends the session in Nova too.
func (b *browser) signOut() error {
	const logout = `fetch("api/v1/logout", {method: "POST", headers: {"Content-Type": "application/json"}, body: "{}"}).then(() => true, () => false)`
	if err := b.within(func(ctx context.Context) error {
		_, err := evaluate[bool](ctx, logout)
		return err
	}); err != nil {
		return err
	}
	return b.load("")
}

func (b *browser) cookies() (cookies []*network.Cookie, err error) {
	err = b.within(func(ctx context.Context) error {
		result, err := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{})
		cookies = result.Cookies
		return err
	})
	return cookies, err
}
