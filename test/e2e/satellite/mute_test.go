//go:build e2e

package satellite_test

import (
	"context"
	"os"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/workloads/satellite/echo"
)

var _ = Describe("a muted satellite", func() {
	It("holds no stream of the sound server's through restarts and replugs, and still plays", func(ctx context.Context) {
		data, address := GinkgoT().TempDir(), freeAddress()
		startNova := func(flags ...string) *novaproc.Nova {
			nova, err := novaproc.Start(ctx, data, append(flags, "--demo", "--satellite-listen", address)...)
			Expect(err).NotTo(HaveOccurred())
			Expect(nova.AwaitHouse(ctx)).To(Succeed())
			return nova
		}
		nova := startNova()
		DeferCleanup(func() { Expect(nova.Stop()).To(Succeed()) })
		r, home := newRoom(ctx), publicDir()
		Expect(os.Chmod(home, 0o777)).To(Succeed())
		env := append(r.env, "HOME="+home)
		printed := strings.Fields(nova.Run(ctx, "pair", "shelf", "--zone", "Kitchen").Stdout)
		Expect(start(program(printed[0], env, printed[1:]...)).Wait("1m")).To(gexec.Exit(0))
		startSatellite := func() *gexec.Session {
			return start(program("nova-satellite", env, "--night", "none", "--health-listen", r.probe))
		}
		recorders := func() (int, error) { return r.server.Recorders(ctx) }
		say := func(words string) string { return nova.Run(ctx, "say", "--zone", "kitchen", words).Stdout }
		expectMuted := func() {
			GinkgoHelper()
			Eventually(probe(r.probe, "/readyz")).Should(HavePrefix("200"))
			Eventually(say).WithArguments("is the microphone muted").Should(ContainSubstring("The microphones in the Kitchen are muted until an adult"))
			Consistently(recorders, "2s", "200ms").Should(BeZero())
		}
		satellite := startSatellite()
		Eventually(recorders).Should(Equal(1))

		By("muting it by voice, and hearing the answer")
		Expect(nova.AwaitSpeech(ctx)).To(Succeed())
		request := synthesise(ctx, "Nova, mute the microphone.")
		played, stop := r.record()
		// A loaded machine can tear holes in the speech, and then a person would say it again.
		Eventually(func(g Gomega) {
			g.Expect(r.server.Say(ctx, request)).To(Succeed())
			g.Eventually(say, "20s", "500ms").WithArguments("is the microphone muted").Should(ContainSubstring("are muted"))
		}, "2m").Should(Succeed())
		Eventually(func() time.Duration { return spoken(played.Contents()) }).Should(BeNumerically(">", 300*time.Millisecond))
		stop()
		expectMuted()

		By("killing it, stopping Nova, and starting it first")
		satellite.Kill().Wait()
		Expect(nova.Stop()).To(Succeed())
		satellite = startSatellite()
		Eventually(satellite.Err).Should(gbytes.Say("Nova cannot be reached"))
		Consistently(recorders, "2s", "200ms").Should(BeZero())
		nova = startNova("--no-speech")
		expectMuted()

		By("replugging its devices")
		Expect(r.server.Unplug(ctx)).To(Succeed())
		Eventually(satellite.Err).Should(gbytes.Say("is not working.*kind=loudspeaker"))
		Expect(r.server.Plug(ctx)).To(Succeed())
		Eventually(satellite.Err).Should(gbytes.Say("is open kind=loudspeaker name=loudspeaker"))
		expectMuted()
		Expect(string(satellite.Err.Contents())).NotTo(ContainSubstring("kind=microphone"))

		By("ringing a timer")
		played, stop = r.record()
		say("set a timer for one second")
		Eventually(func() float64 { return echo.Power(audio.Samples(played.Contents())) }).Should(BeNumerically(">", 0))
		stop()

		By("unmuting it")
		conn, err := nova.Dial(pki.Home)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(conn.Close)
		Expect(mutev1.NewMuteServiceClient(conn).Unmute(ctx, &mutev1.UnmuteRequest{Zone: "kitchen"})).Error().NotTo(HaveOccurred())
		Eventually(recorders).Should(Equal(1))
	}, SpecTimeout(15*time.Minute))
})
