//go:build e2e

package page_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// insecureHost leads to loopback, but the browser does not know that.
const insecureHost = "nova.test"

// harmless are the console's messages that specs provoke. An exception or a breach of the content policy is a fault.
var harmless = regexp.MustCompile(`Failed to load resource|WebSocket (connection|is closed)|AudioContext was not allowed to start`)

// browser is a Chromium of its own, with a wall panel's touch screen and no cookies.
type browser struct {
	ctx context.Context
}

func newBrowser(flags ...chromedp.ExecAllocatorOption) browser {
	GinkgoHelper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("NOVA_CHROMIUM"), "chromium"))
	Expect(err).NotTo(HaveOccurred(), "install Chromium, or set NOVA_CHROMIUM")
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], flags, []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.StartTimeout(patience),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("force-prefers-reduced-motion", true),
		chromedp.Flag("host-resolver-rules", "MAP "+insecureHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		// Hides the machine's own sound devices.
		chromedp.Env("PULSE_SERVER=unix:"+os.DevNull, "ALSA_CONFIG_PATH="+os.DevNull),
	})
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	console := chromedp.Console(ctx)
	var faults []string
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range console {
			if text := fmt.Sprint(message); err == nil && !harmless.MatchString(text) {
				faults = append(faults, text)
			}
		}
	})
	b := browser{ctx}
	DeferCleanup(func() {
		if CurrentSpecReport().Failed() {
			page, _ := b.text("body")()
			AddReportEntry("the page", page)
		}
		stop()
		reading.Wait()
		Expect(faults).To(BeEmpty(), "the browser's console")
	})
	b.do(chromedp.EmulateViewport(800, 480, chromedp.EmulateTouch))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	Expect(chromedp.Do(ctx, steps...)).To(Succeed())
}

func evaluate[T any](b browser, expression string) func() (T, error) {
	return func() (T, error) {
		ctx, cancel := context.WithTimeout(b.ctx, patience)
		defer cancel()
		return chromedp.Run(ctx, chromedp.Evaluate[T](expression))
	}
}

// text gives the words on show in everything that matches, for Eventually.
func (b browser) text(selector string) func() (string, error) {
	return evaluate[string](b, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter((it) => it.checkVisibility()).map((it) => it.innerText).join("\n")`, selector))
}

func (b browser) count(selector string) func() (int, error) {
	return evaluate[int](b, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

func (b browser) await(selector string) {
	GinkgoHelper()
	Eventually(b.count(selector)).ShouldNot(BeZero(), "elements that match %s", selector)
}

func (b browser) tap(selector string) {
	GinkgoHelper()
	b.await(selector + ":not(:disabled)")
	b.do(chromedp.Tap(chromedp.CSS(selector)))
}

func (b browser) say(words string) {
	GinkgoHelper()
	b.do(chromedp.SendKeys(chromedp.CSS(`[aria-label="Message"]`), words+"\n"))
}

// enter opens a link, and then a zone by its tile.
func (b browser) enter(link, zone string) browser {
	GinkgoHelper()
	b.do(chromedp.Navigate(link))
	b.tap(card(zone) + " .heading")
	Eventually(b.text("h1")).Should(Equal(zone))
	b.do(chromedp.Evaluate[chromedp.Void](witness))
	return b
}

func card(name string) string { return fmt.Sprintf("article[aria-label=%q]", name) }

// witness records what passes too quickly to poll for on a busy machine, and changes nothing.
const witness = `{
	window.seen = { reports: [], presences: [], soundedSeconds: 0, tracks: [] };
	const note = (list, now) => now && now !== list.at(-1) && list.push(now);
	new MutationObserver(() => {
		note(seen.reports, [...document.querySelectorAll(".report[data-phase]")].at(-1)?.textContent);
		note(seen.presences, document.querySelector(".talk")?.dataset.presence);
	}).observe(document.body, { subtree: true, attributes: true, childList: true, characterData: true });

	const start = AudioBufferSourceNode.prototype.start;
	AudioBufferSourceNode.prototype.start = function (at) {
		this.addEventListener("ended", () => {
			const whole = this.context.currentTime >= at + this.buffer.duration - 0.05;
			if (whole && this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.05)) seen.soundedSeconds += this.buffer.duration;
		});
		start.call(this, at);
	};
	const capture = AudioContext.prototype.createMediaStreamSource;
	AudioContext.prototype.createMediaStreamSource = function (stream) {
		seen.tracks.push(...stream.getTracks());
		return capture.call(this, stream);
	};
}`

func (b browser) reports() func() ([]string, error) { return evaluate[[]string](b, "seen.reports") }

func (b browser) presences() func() ([]string, error) { return evaluate[[]string](b, "seen.presences") }

func (b browser) microphones() func() ([]string, error) {
	return evaluate[[]string](b, "seen.tracks.map((track) => track.readyState)")
}

func (b browser) sounded() func() (float64, error) {
	return evaluate[float64](b, "seen.soundedSeconds")
}
