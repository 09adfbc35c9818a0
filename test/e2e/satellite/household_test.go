//go:build e2e

package satellite_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
	"nova.home.arpa/nova/workloads/satellite/echo"
)

// synthesise says a text, the same way each time.
func synthesise(ctx context.Context, text string) []byte {
	GinkgoT().Setenv("NOVA_BINARY", novaproc.Binary())
	host, err := hosted.NewHost(ctx, GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	voice, err := host.Start(ctx, runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel)
	Expect(err).NotTo(HaveOccurred())
	defer voice.Stop()
	pcm, err := voice.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"variation": "0"}})
	Expect(err).NotTo(HaveOccurred())
	return pcm
}

// spoken is how much of a recording is louder than a chime.
func spoken(pcm []byte) (length time.Duration) {
	for frame := range slices.Chunk(pcm, audio.FrameBytes) {
		if echo.Power(audio.Samples(frame)) > 0.004 {
			length += audio.FrameDuration
		}
	}
	return length
}

var _ = Describe("a satellite of nova up", func() {
	It("pairs, carries out a spoken command, and says so when Nova is gone", func(ctx context.Context) {
		nova, err := novaproc.Start(ctx, GinkgoT().TempDir(), "--demo", "--satellite-listen", freeAddress())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() {
			Expect(nova.Stop()).To(Succeed())
			GinkgoWriter.Print(nova.Output())
		})
		r, home := newRoom(ctx), publicDir()
		Expect(os.Chmod(home, 0o777)).To(Succeed())
		env := append(r.env, "HOME="+home)
		Expect(nova.AwaitHouse(ctx)).To(Succeed())

		By("running what nova pair prints, which works once")
		printed := strings.Fields(nova.Run(ctx, "pair", "shelf", "--zone", "Kitchen").Stdout)
		Expect(printed).To(HaveLen(4))
		Expect(start(program(printed[0], env, printed[1:]...)).Wait()).To(And(gexec.Exit(0), gbytes.Say("Paired as shelf")))
		Expect(start(program(printed[0], env, printed[1:]...)).Wait()).To(gexec.Exit(1))
		satellite := start(program("nova-satellite", env, "--night", "none", "--health-listen", r.probe))
		Eventually(probe(r.probe, "/readyz")).Should(HavePrefix("200"))
		Expect(nova.AwaitSpeech(ctx)).To(Succeed())

		By("speaking to it")
		Expect(nova.Run(ctx, "say", "turn off the kitchen lights").Code).To(BeZero())
		request := synthesise(ctx, "Nova, turn on the kitchen lights.")
		played, _ := r.record()
		// A loaded machine can tear holes in the speech, and then a person would say it again.
		Eventually(func(g Gomega) {
			g.Expect(r.server.Say(ctx, request)).To(Succeed())
			g.Eventually(func() string { return nova.Run(ctx, "why", "--json").Stdout }, "20s", "500ms").
				Should(And(ContainSubstring(`"shelf"`), ContainSubstring("light.kitchen-ceiling"), ContainSubstring("VERIFIED")))
		}, "2m").Should(Succeed())
		Eventually(func() time.Duration { return spoken(played.Contents()) }).Should(BeNumerically(">", 300*time.Millisecond))

		By("speaking to it after Nova has stopped")
		file := filepath.Join(home, ".local", "state", "nova-satellite", "notice.wav")
		Eventually(file).Should(BeARegularFile())
		Expect(nova.Stop()).To(Succeed())
		Eventually(satellite.Err).Should(gbytes.Say("Nova cannot be reached"))
		wav, err := os.ReadFile(file)
		Expect(err).NotTo(HaveOccurred())
		notice, err := audio.Decode(bytes.NewReader(wav))
		Expect(err).NotTo(HaveOccurred())
		played, _ = r.record()
		Eventually(func(g Gomega) {
			g.Expect(r.server.Say(ctx, request)).To(Succeed())
			g.Eventually(func() bool {
				silence := make([]byte, len(notice))
				_, found := echo.Locate(audio.Samples(notice), audio.Samples(slices.Concat(played.Contents(), silence))).Best()
				return found
			}, "8s", "500ms").Should(BeTrue())
		}).Should(Succeed())
	}, SpecTimeout(15*time.Minute))

	It("has systemd units that systemd accepts", func() {
		home := publicDir()
		bin := filepath.Join(home, ".local", "bin")
		Expect(os.MkdirAll(bin, 0o755)).To(Succeed())
		Expect(os.Symlink(novaproc.Binary(), filepath.Join(bin, "nova"))).To(Succeed())
		Expect(os.Symlink(filepath.Join(programs, "nova-satellite"), filepath.Join(bin, "nova-satellite"))).To(Succeed())
		verify := exec.Command("systemd-analyze", "--user", "verify", "../../../config/systemd/nova.service", "../../../config/systemd/nova-satellite.service")
		verify.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home}
		output, err := verify.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
		// A mistake in a unit is only a warning.
		Expect(string(output)).NotTo(ContainSubstring("nova"))
	})
})
