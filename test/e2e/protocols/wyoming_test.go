//go:build e2e

package protocols_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"nova.home.arpa/nova/internal/audio"
)

// addressOf is where a peer says that it listens.
func addressOf(session *gexec.Session) string {
	GinkgoHelper()
	Eventually(session).Should(gbytes.Say(`^port \d+\n`))
	return "127.0.0.1:" + strings.Fields(string(session.Out.Contents()))[1]
}

var _ = DescribeTable("A satellite made of the wyoming package is answered in its own room", func(ctx SpecContext, stage, request string) {
	nova.say(ctx, "turn off the bedroom lights")
	reply := filepath.Join(GinkgoT().TempDir(), "reply.wav")
	satellite := peer("wyoming_satellite.py", stage, nova.write("request.wav", string(audio.WAV(speak(ctx, request), audio.Rate))), reply)
	nova.declare("Satellite", "pi-"+stage, "{zone: bedroom, wyoming: {address: '"+addressOf(satellite)+"'}}")
	Eventually(nova.verdict(ctx, "Satellite", "pi-"+stage)).Should(Equal("Ready"))

	Eventually(satellite).Should(gbytes.Say(`(?i)transcript turn on the lights.*\nplayed\nreply .+\n`))
	Expect(nova.say(ctx, "are the bedroom lights on").GetReply()).To(HavePrefix("Yes"))
	sound, err := os.ReadFile(reply)
	Expect(err).NotTo(HaveOccurred())
	Expect(nova.hear(ctx, sound)).To(MatchRegexp(`\bon\b`))
},
	Entry("when it has a wake word of its own", "asr", "Turn on the lights."),
	Entry("when it leaves the wake word to Nova", "wake", "Hey Nova, turn on the lights."),
)
