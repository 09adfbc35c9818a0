//go:build e2e

// Package page_test drives the page in Chromium, against nova up and a real Home Assistant.
package page_test

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
)

const (
	patience = time.Minute

	kitchenLights = "light.kitchen_lights"
	frontDoor     = "lock.front_door"
)

var (
	hass *realhass.Instance
	nova *novaproc.Nova
)

func TestPage(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Page", Label("spine", "page"))
}

var _ = BeforeSuite(func(ctx SpecContext) {
	var err error
	hass, err = realhass.Start(ctx, GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(hass.Stop)
	Expect(hass.Expose(ctx, true, frontDoor)).To(Succeed())

	nova, err = novaproc.Start(ctx, GinkgoT().TempDir(), "--home-assistant", hass.URL, "--token-file", hass.TokenFile)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(nova.Stop)
	Expect(nova.AwaitSpeech(ctx)).To(Succeed())
	recordCommands(ctx)
}, NodeTimeout(20*time.Minute))

var _ = BeforeEach(func(ctx SpecContext) {
	Expect(nova.AwaitHouse(ctx)).To(Succeed())
	call(ctx, "light.turn_off", kitchenLights)
}, NodeTimeout(patience))

func call(ctx context.Context, service, entity string) {
	GinkgoHelper()
	domain, name, _ := strings.Cut(service, ".")
	Expect(hass.Call(ctx, domain, name, realhass.Fields{"entity_id": entity})).To(Succeed())
}

func stateOf(ctx context.Context, entity string) func() (string, error) {
	return func() (string, error) {
		state, err := hass.State(ctx, entity)
		return state.State, err
	}
}

func loginLink(ctx context.Context, flags ...string) string {
	GinkgoHelper()
	result := nova.Run(ctx, append([]string{"login-link"}, flags...)...)
	Expect(result.Code).To(BeZero(), result.Stderr)
	return strings.TrimSpace(result.Stdout)
}
