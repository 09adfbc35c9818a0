//go:build e2e

package satellite_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/cmplx"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/test/e2e/satellite/soundserver"
	"nova.home.arpa/nova/workloads/satellite/satellitetest"
)

const (
	peak      = 8000
	replyRate = 22050
	second    = audio.Rate * 2
)

func tone(hertz float64, rate, seconds int) []byte {
	samples := make([]int16, rate*seconds)
	for i := range samples {
		samples[i] = int16(peak * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return audio.PCM(samples)
}

// lengthOf is for how long 16 kHz audio holds that tone, at about its full strength.
func lengthOf(hertz float64, pcm []byte) (length time.Duration) {
	for frame := range slices.Chunk(pcm, audio.FrameBytes) {
		var sum complex128
		for i, sample := range audio.Samples(frame) {
			sum += cmplx.Rect(float64(sample), 2*math.Pi*hertz*float64(i)/audio.Rate)
		}
		if 2*cmplx.Abs(sum)/(audio.FrameBytes/2) > 0.7*peak {
			length += audio.FrameDuration
		}
	}
	return length
}

// room is the real program between a real sound server and a stand-in for turn.
type room struct {
	server         *soundserver.Server
	turn           satellitetest.Turn
	household      *pkitest.Household
	address, probe string
	env            []string
	stopTurn       func()
	satellite      *gexec.Session
	// hertz differs for each sound, so that none can pass for another.
	hertz float64
}

func newRoom(ctx context.Context) *room {
	r := &room{household: pkitest.New(GinkgoTB()), address: freeAddress(), probe: freeAddress(), hertz: 400}
	dir := publicDir()
	var err error
	r.server, err = soundserver.Start(ctx, dir)
	DeferCleanup(r.server.Stop)
	Expect(err).NotTo(HaveOccurred())
	// ALSA gets no device but this one, whatever cards the machine has.
	config := filepath.Join(dir, "asound.conf")
	Expect(os.WriteFile(config, fmt.Appendf(nil, `
		defaults.namehint.showall on
		pcm.default { type asym
			capture.pcm { type pulse server %[1]q device %[2]q }
			playback.pcm { type pulse server %[1]q device %[3]q }
		}`, r.server.Address(), soundserver.Microphone, soundserver.Loudspeaker), 0o644)).To(Succeed())
	r.env = []string{"PULSE_SERVER=" + r.server.Address(), "ALSA_CONFIG_PATH=" + config}
	return r
}

func (r *room) startTurn() {
	listener, err := net.Listen("tcp", r.address)
	Expect(err).NotTo(HaveOccurred())
	own := r.household.Credentials(pki.Turn, "")
	r.stopTurn = background(func(ctx context.Context) error { return r.turn.Serve(ctx, own, listener) })
}

func (r *room) startSatellite(flags ...string) {
	bundle, err := pki.ReadBundle(r.household.Dir(pki.Satellite, "kitchen"))
	Expect(err).NotTo(HaveOccurred())
	dir := publicDir()
	for name, content := range bundle.Files() {
		Expect(os.WriteFile(filepath.Join(dir, name), content, 0o444)).To(Succeed())
	}
	r.satellite = start(program("nova-satellite", r.env, append(flags, "--turn", r.address, "--tls-dir", dir, "--health-listen", r.probe)...))
}

func (r *room) problem() string { return r.turn.Record().Problem() }

func (r *room) playback() []string { return r.turn.Record().Playback }

// record returns what the loudspeaker has played since.
func (r *room) record() (played *gbytes.Buffer, stop func()) {
	played = gbytes.NewBuffer()
	stop = background(func(ctx context.Context) error { return r.server.Record(ctx, played) })
	Eventually(played.Contents).ShouldNot(BeEmpty())
	return played, stop
}

// A loaded machine starves the sound server, so only half of each sound is demanded.
func (r *room) expectToHearAndAnswer(ctx context.Context) {
	GinkgoHelper()
	Eventually(probe(r.probe, "/readyz")).Should(HavePrefix("200"))
	Eventually(r.problem).Should(BeEmpty())

	r.hertz += 150
	Expect(r.server.Say(ctx, tone(r.hertz, audio.Rate, 1))).To(Succeed())
	Eventually(func() time.Duration {
		var heard []byte
		for _, frame := range r.turn.Record().Frames {
			heard = append(heard, frame.GetPcm()...)
		}
		return lengthOf(r.hertz, heard)
	}).Should(BeNumerically("~", time.Second, time.Second/2))

	r.hertz += 150
	played, stop := r.record()
	defer stop()
	id := fmt.Sprint(r.hertz)
	Expect(r.turn.Play(id, tone(r.hertz, replyRate, 1), replyRate)).To(Succeed())
	Eventually(r.playback).Should(ContainElements(id+" STARTED", id+" FINISHED"))
	Eventually(func() time.Duration { return lengthOf(r.hertz, played.Contents()) }).Should(BeNumerically("~", time.Second, time.Second/2))
}

var _ = Describe("nova-satellite", func() {
	var r *room
	BeforeEach(func(ctx context.Context) { r = newRoom(ctx) })

	DescribeTable("hears and answers through every upset", func(ctx context.Context, flags ...string) {
		By("starting with neither devices nor Nova")
		Expect(r.server.Unplug(ctx)).To(Succeed())
		r.startSatellite(flags...)
		Eventually(probe(r.probe, "/readyz")).Should(And(HavePrefix("503"), ContainSubstring("Nova cannot be reached")))
		r.startTurn()
		Eventually(r.problem).Should(And(ContainSubstring("microphone"), ContainSubstring("nova-satellite devices")))
		Expect(probe(r.probe, "/healthz")()).To(HavePrefix("200"))
		Expect(r.server.Plug(ctx)).To(Succeed())
		r.expectToHearAndAnswer(ctx)

		// The server would move ALSA's streams unnoticed, so there its death stands for the unplugging.
		if !slices.Contains(flags, "alsa") {
			By("replugging the devices")
			Expect(r.server.Unplug(ctx)).To(Succeed())
			Eventually(r.problem).Should(And(ContainSubstring("microphone"), ContainSubstring("loudspeaker")))
			Expect(r.server.Plug(ctx)).To(Succeed())
			r.expectToHearAndAnswer(ctx)
		}

		By("killing the sound server")
		r.server.Stop()
		Eventually(probe(r.probe, "/readyz")).Should(MatchRegexp(`^503 .+\n.+\n$`))
		Expect(r.server.Restart(ctx)).To(Succeed())
		r.expectToHearAndAnswer(ctx)

		By("restarting Nova")
		r.stopTurn()
		r.startTurn()
		Eventually(func() int { return r.turn.Record().Stream }).Should(BeNumerically(">", 1))
		r.expectToHearAndAnswer(ctx)

		Eventually(r.satellite.Terminate()).Should(gexec.Exit(0))
		Expect(string(r.satellite.Err.Contents())).NotTo(MatchRegexp("cookie|ALSA lib"), "the libraries' own lines would fill the log")
	},
		Entry("through PulseAudio", "--output", soundserver.Loudspeaker),
		Entry("through ALSA", "--backend", "alsa"),
	)

	It("returns to the default loudspeaker after another stood in for it", func(ctx context.Context) {
		Expect(r.server.Unplug(ctx)).To(Succeed())
		r.startTurn()
		r.startSatellite()
		Eventually(r.satellite.Err).Should(gbytes.Say("is open kind=loudspeaker name=room"))
		Expect(r.server.Plug(ctx)).To(Succeed())
		Eventually(r.satellite.Err).Should(gbytes.Say("is open kind=loudspeaker name=loudspeaker"))
		r.expectToHearAndAnswer(ctx)
	})

	It("stops a reply", func(ctx context.Context) {
		r.startTurn()
		r.startSatellite("--backend", "pulse", "--input", soundserver.Microphone)
		r.expectToHearAndAnswer(ctx)
		played, _ := r.record()
		Expect(r.turn.Play("story", tone(2000, replyRate, 100), replyRate)).To(Succeed())
		Eventually(func() time.Duration { return lengthOf(2000, played.Contents()) }).Should(BeNumerically(">", 0))
		Expect(r.turn.Stop("story")).To(Succeed())
		Eventually(r.playback).Should(ContainElement("story CANCELLED"))
		from := len(played.Contents()) + 2*second
		Eventually(func() int { return len(played.Contents()) }).Should(BeNumerically(">", from+second))
		Expect(lengthOf(2000, played.Contents()[from:])).To(BeZero())
	})

	It("lists the devices", func() {
		var devices []map[string]any
		Expect(json.Unmarshal(start(program("nova-satellite", r.env, "devices", "--json")).Wait().Out.Contents(), &devices)).To(Succeed())
		for kind, name := range map[string]string{"microphone": soundserver.Microphone, "loudspeaker": soundserver.Loudspeaker} {
			Expect(devices).To(ContainElement(And(HaveKeyWithValue("kind", kind), HaveKeyWithValue("name", name), HaveKeyWithValue("default", true))))
		}
		Expect(start(program("nova-satellite", r.env, "devices", "--backend", "alsa")).Wait()).To(gbytes.Say(`microphone +default`))
	})

	DescribeTable("says what is wrong with a call", func(status int, message string, args ...string) {
		r.server.Stop()
		session := start(program("nova-satellite", r.env, args...))
		Eventually(session).Should(gexec.Exit(status))
		Expect(session.Err).To(gbytes.Say(message))
	},
		Entry("no sound server", 1, "start PulseAudio", "devices"),
		Entry("no certificate", 1, "tls.crt, tls.key and ca.crt", "--turn", "127.0.0.1:1", "--tls-dir", "/nonexistent"),
		Entry("no pairing", 1, "holds no pairing: run nova pair"),
		Entry("half a code", 2, "all 16 letters", "pair", "127.0.0.1:1", "AAAA-BBBB"),
		Entry("no devices to test", 1, "start PulseAudio", "self-test"),
		Entry("no port", 2, "HOST:PORT", "--turn", "127.0.0.1", "--tls-dir", "/nonexistent"),
		Entry("an unknown backend", 2, "use alsa, or pulse", "devices", "--backend", "jack"),
	)
})
