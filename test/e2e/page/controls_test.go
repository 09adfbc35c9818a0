//go:build e2e

package page_test

import (
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/test/e2e/realhass"
)

var (
	lightsSwitch = card("Kitchen Lights") + " [role=switch]"
	doorSwitch   = card("Front Door") + " [role=switch]"
)

var _ = Describe("The controls", func() {
	It("change a light, show it verified, and follow Home Assistant", func(ctx SpecContext) {
		b := newBrowser().enter(loginLink(ctx), "Kitchen")
		b.tap(lightsSwitch + "[aria-checked=false]")
		Eventually(b.reports()).Should(Equal([]string{"Sending…", "Verified"}))
		Expect(stateOf(ctx, kitchenLights)()).To(Equal("on"))

		By("tapping the middle of the brightness bar")
		b.tap(card("Kitchen Lights") + " [role=slider]")
		Eventually(func() (any, error) {
			state, err := hass.State(ctx, kitchenLights)
			return state.Attributes["brightness"], err
		}).Should(BeNumerically("~", 128, 5))

		By("changing it elsewhere")
		b.await(card("Kitchen Lights") + " .report:not([data-phase=pending])")
		call(ctx, "light.turn_off", kitchenLights)
		b.await(lightsSwitch + "[aria-checked=false]")

		By("switching the whole zone")
		b.tap(`[aria-label="Lights on"]`)
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("on"))
	})

	It("unlock a door only after a confirming tap, by touch or by words", func(ctx SpecContext) {
		lock := func() {
			call(ctx, "lock.lock", frontDoor)
			Eventually(stateOf(ctx, frontDoor)).Should(Equal("locked"))
		}
		lock()
		b := newBrowser()
		b.do(chromedp.Navigate(loginLink(ctx)))
		b.tap(doorSwitch + "[aria-checked=true]")
		Eventually(b.text("dialog h2")).Should(Equal("Unlock Front Door?"))
		Expect(stateOf(ctx, frontDoor)()).To(Equal("locked"))
		b.tap("dialog .primary")
		Eventually(stateOf(ctx, frontDoor)).Should(Equal("unlocked"))

		b.await(card("Front Door") + " .report:not([data-phase])")
		lock()
		b.await(doorSwitch + "[aria-checked=true]")
		b.say("unlock the front door")
		Eventually(b.text(".offer button")).Should(Equal("Unlock Front Door"))
		Expect(stateOf(ctx, frontDoor)()).To(Equal("locked"))
		b.tap(".offer button")
		Eventually(stateOf(ctx, frontDoor)).Should(Equal("unlocked"))
	})

	It("keep a name that looks like markup as text", func(ctx SpecContext) {
		const name = `<img src=x onerror="console.error('ran')">`
		b := newBrowser().enter(loginLink(ctx), "Bedroom")
		Expect(hass.Command(ctx, "config/entity_registry/update",
			realhass.Fields{"entity_id": "light.bed_light", "name": name, "area_id": "bedroom"}, nil)).To(Succeed())
		Eventually(b.text(".name")).Should(ContainSubstring(name))
		Expect(b.count("img")()).To(BeZero())
	})

	It("keep stale readings through a silent network, and recover untouched", func(ctx SpecContext) {
		network := newCable(address(nova))
		b := newBrowser().enter(loginLink(ctx, "--url", network.url), "Kitchen")
		b.await(lightsSwitch + "[aria-checked=false]:enabled")
		network.pull()
		call(ctx, "light.turn_on", kitchenLights)
		Eventually(b.text(".notices")).Should(ContainSubstring("stale"))
		b.await(lightsSwitch + "[aria-checked=false]:disabled")
		network.plugIn()
		b.await(lightsSwitch + "[aria-checked=true]:enabled")
		b.await("[data-presence=idle]")
		Eventually(b.text(".notices")).Should(BeEmpty())
	})

	It("say that Home Assistant is away, and recover untouched", func(ctx SpecContext) {
		b := newBrowser().enter(loginLink(ctx), "Kitchen")
		hass.Stop()
		Eventually(b.text(".notices")).Should(And(ContainSubstring("stale"), ContainSubstring("Home Assistant")))
		b.await(lightsSwitch + ":disabled")
		Expect(hass.Restart(ctx)).To(Succeed())
		b.await(lightsSwitch + ":enabled")
	})
})

var _ = Describe("The text box", func() {
	It("acts in the zone on show, and rings a timer there", func(ctx SpecContext) {
		b := newBrowser().enter(loginLink(ctx), "Kitchen")
		b.say("turn on the lights")
		Eventually(b.text(".reply")).Should(ContainSubstring(" on"))
		Expect(stateOf(ctx, kitchenLights)()).To(Equal("on"))

		b.say("set an egg timer for 2 seconds")
		Eventually(b.sounded()).Should(BeNumerically(">", 0))
		Eventually(b.text(".exchange:last-child:not(:has(.heard))")).Should(MatchRegexp("(?i)egg"))
		Expect(b.microphones()()).To(BeEmpty())

		By("stopping it with the orb")
		b.tap("[data-presence=speaking] .orb")
		Eventually(b.count("[data-presence=idle]")).Should(Equal(1))
		rung, err := b.sounded()()
		Expect(err).NotTo(HaveOccurred())
		Consistently(b.sounded(), "5s").Should(Equal(rung))
	})
})
