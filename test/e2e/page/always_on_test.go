//go:build e2e

package page_test

import (
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	menu           = `[aria-label="Menu"]`
	alwaysOnSwitch = `[aria-label="Listen for “Nova”"]`
	openMicrophone = ".open-microphone"
)

var _ = Describe("Always on", func() {
	It("obeys the wake word with no tap on the orb, and again untouched after a reload", func(ctx SpecContext) {
		b := newBrowser(microphone(wakingCommand)...).enter(loginLink(ctx), "Bedroom")
		Expect(b.microphones()()).To(BeEmpty())
		b.tap(menu)
		b.tap(alwaysOnSwitch + "[aria-checked=false]")
		b.tap(`dialog [aria-label="Close"]`)
		Eventually(b.text(openMicrophone)).Should(ContainSubstring("Mic on"))
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("on"))
		Eventually(b.text(".heard")).Should(MatchRegexp("(?i)kitchen light"))
		Eventually(b.text(".reply")).Should(ContainSubstring(" on"))
		Eventually(b.presences()).Should(ContainElements("thinking", "speaking"))
		b.await("[data-presence=idle]")
		Expect(b.sounded()()).To(BeNumerically(">", 0.4))
		Expect(b.microphones()()).To(Equal([]string{"live"}))
		Expect(evaluate[bool](b, "seen.tracks[0].getSettings().echoCancellation")()).To(BeTrue())

		By("reloading")
		call(ctx, "light.turn_off", kitchenLights)
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("off"))
		b.do(chromedp.Reload())
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("on"))

		By("switching it off")
		b.await(openMicrophone)
		b.tap(menu)
		b.tap(alwaysOnSwitch + "[aria-checked=true]")
		Eventually(b.count(openMicrophone)).Should(BeZero())
		b.tap(`dialog [aria-label="Close"]`)
		call(ctx, "light.turn_off", kitchenLights)
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("off"))
		// The file plays again only if the microphone was really closed.
		b.tap("[data-presence=idle] " + orb)
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("on"))
	})
})
