//go:build e2e

package rooms_test

import (
	"context"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/rooms/flat"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

func TestRooms(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Rooms", Label("rooms"))
}

var _ = Describe("Three satellites that hear one another", Ordered, ContinueOnFailure, func() {
	var f *flat.Flat
	var requests, talk []flat.Speech
	var stop flat.Speech

	BeforeAll(func(ctx SpecContext) {
		GinkgoT().Setenv("NOVA_BINARY", novaproc.Binary())
		host, err := hosted.NewHost(ctx, GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		said, err := flat.Piper(ctx, host, "en_US-john-medium", []string{"1"},
			"Okay Nova, turn on the kitchen lights.", "Okay Nova, what time is it?", "Okay Nova, turn off the kitchen lights.",
			"Stop.",
			"She walked through the house before dawn, and turned off the lights in every room.",
			"Then she opened the garage, and drove to the coast without telling anyone.")
		Expect(err).NotTo(HaveOccurred())
		requests, stop, talk = said[:3], said[3], said[4:]
		f, err = flat.Open(ctx, GinkgoT().TempDir(), flat.Options{Home: simhouse.Demo(), Satellites: flat.Adjoining, Profile: "{}", Log: func(format string, args ...any) {
			GinkgoWriter.Printf(format+"\n", args...)
		}})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(f.Close)
	}, NodeTimeout(20*time.Minute))

	It("do nothing about talk that is not for Nova", func() {
		story := talk[0].Then(time.Second/2, talk[1])
		f.Play(0, story.PCM, 0)
		Consistently(f.Answers, audio.Duration(story.PCM, audio.Rate)+3*time.Second, time.Second).Should(BeEmpty())
		Expect(f.Calls()).To(BeZero())
	})

	It("answer each request once, where it was said, and never answer a reply", func() {
		var exchanges []flat.Exchange
		for i, request := range slices.Repeat(requests, 2) {
			exchanges = append(exchanges, f.Say(i/2, request))
		}
		Expect(flat.Count(exchanges)).To(Equal(flat.Tally{Understood: len(exchanges), Replies: len(exchanges)}))
	})

	It("stop a long message when told to", func(ctx context.Context) {
		before := len(f.Answers())
		// Left alone, the message goes on for ten seconds more.
		Expect(f.Interrupt(ctx, 1, stop)).To(BeNumerically("<", 5*time.Second))
		Expect(f.Answers()).To(HaveLen(before))
	})
})
