//go:build e2e

package hass_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/test/e2e/realhass"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/hass/hasstest"
)

func TestHomeAssistant(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Home Assistant", Label("hass"))
}

// patient gathers the errors that a clause reports, some from goroutines, and fails at its end.
type patient struct {
	testing.TB
	mu     sync.Mutex
	errors []string
}

func (p *patient) Errorf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.errors = append(p.errors, fmt.Sprintf(format, args...))
}

var _ = Describe("A real Home Assistant", Ordered, ContinueOnFailure, func() {
	const alarm = "alarm_control_panel.security"
	var instance *realhass.Instance
	var home *hasstest.House

	connect := func() *hasstest.Watcher {
		return hasstest.Connect(GinkgoTB(), hass.Config{URL: instance.URL, Token: hasstest.Token(instance.Token)})
	}

	BeforeAll(func(ctx context.Context) {
		var err error
		instance, err = realhass.Start(ctx, GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(instance.Stop)
		userToken, err := instance.UserToken(ctx)
		Expect(err).NotTo(HaveOccurred())
		home = &hasstest.House{
			URL: instance.URL, AdminToken: instance.Token, UserToken: userToken,
			Lamp: "light.kitchen_lights", Plug: "switch.porch_plug", Group: "light.night_lights", Garage: "cover.garage_door",
			Scene: "scene.reading", List: "todo.shopping_list", Thermostat: "climate.hvac", Player: "media_player.walkman",
			Unswept: []string{
				"lock.poorly_installed_door",                                           // always jams
				"input_boolean.porch_plug_reachable", "input_boolean.porch_plug_relay", // work the plug
				"climate.hvac target_temperature_low", "climate.hvac target_temperature_high", // has no mode that keeps a range
			},
			// No demo player can both search and play.
			Lacks: []string{"media_player play_media"},
			SetPlugReachable: func(reachable bool) {
				service := map[bool]string{true: "turn_on", false: "turn_off"}[reachable]
				data := realhass.Fields{"entity_id": "input_boolean.porch_plug_reachable"}
				Expect(instance.Call(context.Background(), "input_boolean", service, data)).To(Succeed())
			},
			Stop:  instance.Stop,
			Start: func() { Expect(instance.Restart(context.Background())).To(Succeed()) },
		}
	})

	It("refuses to arm an alarm until it has been given the code", func(ctx context.Context) {
		w := connect()
		Expect(w.Do(alarm, house.Alarm, house.Text("armed_home"))).To(And(BeAssignableToTypeOf(&hass.RefusedError{}), MatchError(ContainSubstring("code"))))
		Expect(instance.Command(ctx, "config/entity_registry/update", realhass.Fields{
			"entity_id": alarm, "options_domain": "alarm_control_panel", "options": realhass.Fields{"default_code": "1234"},
		}, nil)).To(Succeed())
		Expect(w.Do(alarm, house.Alarm, house.Text("armed_home"))).To(Succeed())
		w.AwaitDevice(GinkgoTB(), alarm, "to be arming", (*housev1.Device).GetMoving)
	})

	It("tells the client's own changes, and its script's, from others made with its token", func(ctx context.Context) {
		const lamp, mode = "light.bed_light", "input_select.house_mode"
		for token, shared := range map[string]bool{home.AdminToken: true, home.UserToken: false} {
			config := hass.Config{URL: instance.URL, Token: hasstest.Token(token)}
			nova, thief := hasstest.Connect(GinkgoTB(), config), hasstest.Connect(GinkgoTB(), config)
			Expect(nova.Do(lamp, house.Power, house.On(false))).To(Succeed())
			Expect(nova.Do(mode, house.Option, house.Text("Day"))).To(Succeed())
			Expect(nova.Do("script.good_night", house.Activate, nil)).To(Succeed())
			nova.AwaitDevice(GinkgoTB(), mode, "to be set by the script", func(d *housev1.Device) bool {
				return house.Holds(house.Capability(d, house.Option), house.Text("Night"))
			})
			Expect(thief.Do(lamp, house.Power, house.On(true))).To(Succeed())
			Expect(nova.Sync(ctx)).To(Succeed())
			foreign, isShared := nova.TakeForeign(time.Now())
			Expect(foreign).To(ContainElement(HaveField("EntityID", lamp)))
			Expect(foreign).NotTo(ContainElement(HaveField("EntityID", BeElementOf(mode, "script.good_night"))))
			Expect(isShared).To(Equal(shared))
		}
	})

	for _, clause := range hasstest.Contract {
		It(clause.Name, func() {
			t := &patient{TB: GinkgoTB()}
			clause.Check(t, home)
			Expect(t.errors).To(BeEmpty())
		})
	}

	It("tells anyone whether a sensor repeats its value or is silent", func(ctx context.Context) {
		const sensor = "sensor.steady"
		w := hasstest.Connect(GinkgoTB(), hass.Config{URL: instance.URL, Token: hasstest.Token(home.UserToken)})
		silence := func() (time.Duration, error) { return w.Silence(ctx, sensor) }
		Expect(instance.SetState(ctx, sensor, realhass.State{State: "20", Attributes: realhass.Fields{}})).To(Succeed())
		Eventually(silence, 10*time.Second, 200*time.Millisecond).Should(BeNumerically(">", 2*time.Second))
		Expect(instance.SetState(ctx, sensor, realhass.State{State: "20", Attributes: realhass.Fields{}})).To(Succeed())
		Expect(silence()).To(BeNumerically("<", 2*time.Second))
	})

	It("reads a jammed lock as neither locked nor unlocked", func() {
		const lock = "lock.poorly_installed_door"
		w := connect()
		Expect(w.Do(lock, house.Locked, house.On(true))).To(Succeed())
		w.AwaitDevice(GinkgoTB(), lock, "to jam", func(d *housev1.Device) bool {
			return !d.GetMoving() && house.Capability(d, house.Locked).GetValue() == nil
		})
	})

	It("finds media by name, and asks to play the result", func(ctx context.Context) {
		// The player is made to claim that it can play, and Home Assistant then says that it cannot.
		const player, searchAndPlay = "media_player.search", 4194304 | 512
		Expect(instance.SetState(ctx, player, realhass.State{State: "idle", Attributes: realhass.Fields{"supported_features": searchAndPlay}})).To(Succeed())
		Expect(connect().Do(player, house.PlayMedia, house.Text("anything"))).To(MatchError(ContainSubstring("does not support action media_player.play_media")))
	})
})
