//go:build e2e

package spine_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
)

func TestSpine(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Spine", Label("spine"))
}

const kitchenLights = "light.kitchen_lights"

var homeAssistant *realhass.Instance

var _ = BeforeSuite(func(ctx SpecContext) {
	var err error
	homeAssistant, err = realhass.Start(ctx, GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(homeAssistant.Stop)
}, NodeTimeout(20*time.Minute))

// up starts Nova against the real Home Assistant. Later arguments override earlier ones.
func up(ctx context.Context, dataDir string, args ...string) *novaproc.Nova {
	GinkgoHelper()
	nova, err := novaproc.Start(ctx, dataDir, append([]string{"--home-assistant", homeAssistant.URL, "--token-file", homeAssistant.TokenFile}, args...)...)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(nova.Stop)
	return nova
}

func say(ctx context.Context, nova *novaproc.Nova, args ...string) *turnv1.Turn {
	GinkgoHelper()
	turn := &turnv1.Turn{}
	Expect(nova.Run(ctx, append([]string{"say", "--json"}, args...)...).Decode(turn)).To(Succeed())
	return turn
}

func verdicts(turn *turnv1.Turn) []housev1.Verdict {
	var all []housev1.Verdict
	for _, outcome := range turn.GetTrace().GetOutcomes() {
		all = append(all, outcome.GetVerdict())
	}
	return all
}

func stateOf(ctx context.Context, entityID string) string {
	GinkgoHelper()
	state, err := homeAssistant.State(ctx, entityID)
	Expect(err).NotTo(HaveOccurred())
	return state.State
}

// switchKitchen changes the lights behind Nova's back, and waits until Nova knows.
func switchKitchen(ctx context.Context, nova *novaproc.Nova, state string) {
	GinkgoHelper()
	Expect(homeAssistant.Call(ctx, "light", "turn_"+state, realhass.Fields{"entity_id": kitchenLights})).To(Succeed())
	Eventually(func() string { return say(ctx, nova, "are the kitchen lights "+state).GetReply() }).Should(HavePrefix("Yes"))
}

func write(path, content string) string {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
