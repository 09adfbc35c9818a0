//go:build e2e

package satellite_test

import (
	"context"
	"math"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/satellite/echo"
	"nova.home.arpa/nova/workloads/satellite/playback"
	"nova.home.arpa/nova/workloads/satellite/satellitetest"
)

// intoTheRoom names the sink that the microphone hears, which closes the loop.
var intoTheRoom = []string{"--output", "room"}

func decibelsAbove(louder, softer []int16) float64 {
	return 10 * math.Log10(echo.Power(louder)/echo.Power(softer))
}

func seconds(samples []int16, from, to int) []int16 { return samples[from*audio.Rate : to*audio.Rate] }

var _ = Describe("SpeexDSP in a simulated room", func() {
	const delay, length = 2000, 8 * time.Second
	reply := satellitetest.Voice(1, length)
	// reverberate adds the reply's direct sound and its reflections, which die away in 150 ms.
	reverberate := func(heard []int16, delay int) {
		satellitetest.Mix(heard, reply, delay, 0.7)
		for i, late := 1, 37; late < 2400; i, late = i+1, late+37*i {
			satellitetest.Mix(heard, reply, delay+late, 0.3*math.Pow(-0.7, float64(i)))
		}
	}
	clean := func(heard []int16) (cleaned []int16) {
		canceller, err := echo.New(playback.Rate)
		Expect(err).NotTo(HaveOccurred())
		defer canceller.Close()
		played := audio.Resample(audio.PCM(reply), audio.Rate, playback.Rate)
		for period := range slices.Chunk(played, audio.FrameBytes*playback.Rate/audio.Rate) {
			canceller.Played(period)
			cleaned = append(cleaned, audio.Samples(canceller.Clean(audio.PCM(heard[len(cleaned):][:audio.FrameBytes/2])))...)
		}
		return cleaned
	}

	It("removes the echo, and again after the delay has jumped", func() {
		heard, later := satellitetest.Noise(1, 10, length), satellitetest.Noise(2, 10, length)
		reverberate(heard, delay)
		reverberate(later, delay+5000)
		copy(seconds(heard, 5, 8), seconds(later, 5, 8))
		cleaned := clean(heard)
		before, after := decibelsAbove(seconds(heard, 3, 5), seconds(cleaned, 3, 5)), decibelsAbove(seconds(heard, 7, 8), seconds(cleaned, 7, 8))
		AddReportEntry("echo removed before and after the jump, in dB", []float64{before, after})
		Expect(min(before, after)).To(BeNumerically(">", 12))
	})

	It("keeps someone who talks over the reply", func() {
		heard, person := satellitetest.Noise(1, 10, length), satellitetest.Voice(2, 2*time.Second)
		reverberate(heard, delay)
		satellitetest.Mix(heard, person, 5*audio.Rate, 1)
		kept := seconds(clean(heard), 5, 7)
		match := echo.Locate(seconds(person, 0, 1), seconds(clean(heard), 4, 8))
		place, found := match.Best()
		Expect(found).To(BeTrue())
		Expect(place).To(BeNumerically("~", audio.Rate, 2))
		Expect(decibelsAbove(kept, person)).To(BeNumerically("~", 0, 1.5))
	})

	It("changes nothing where the microphone does not hear the loudspeaker", func() {
		person := satellitetest.Voice(2, length)
		Expect(slices.Equal(clean(person), person)).To(BeTrue())
	})
})

var _ = Describe("nova-satellite, hearing its own loudspeaker", func() {
	var r *room
	BeforeEach(func(ctx context.Context) { r = newRoom(ctx) })

	It("keeps its reply out of what it sends, and a person in", func(ctx context.Context) {
		r.startTurn()
		r.startSatellite(intoTheRoom...)
		Eventually(probe(r.probe, "/readyz")).Should(HavePrefix("200"))
		reply := satellitetest.Voice(1, 2*time.Minute)
		go func() { _ = r.turn.Play("story", audio.PCM(reply), audio.Rate) }()
		sentSince := func(frames int) (pcm []byte) {
			for _, frame := range r.turn.Record().Frames[frames:] {
				pcm = append(pcm, frame.GetPcm()...)
			}
			return pcm
		}
		Eventually(r.playback).Should(ContainElement("story STARTED"))

		// The tone holds the gate open, so that the echo beside it can be measured. A loaded machine
		// makes the sound server stumble, so one good attempt is enough.
		Eventually(func(g Gomega) {
			// The filter learns meanwhile, and the gate does not take the tone for the room's noise.
			time.Sleep(3 * time.Second)
			from := len(r.turn.Record().Frames)
			g.Expect(r.server.Say(ctx, tone(3000, audio.Rate, 2))).To(Succeed())
			var rest []int16
			for frame := range slices.Chunk(sentSince(from), audio.FrameBytes) {
				if samples := audio.Samples(frame); lengthOf(3000, frame) > 0 {
					// The tone repeats every 16 samples, so their difference holds only the rest.
					rest = append(rest, differences(samples)...)
				}
			}
			g.Expect(len(rest)).To(BeNumerically(">", audio.Rate), "the person was not sent")
			// The tone's own start and end are left out.
			removed := decibelsAbove(differences(reply), rest[audio.Rate/10:len(rest)-audio.Rate/10])
			AddReportEntry("echo removed, in dB", removed)
			g.Expect(removed).To(BeNumerically(">", 10))
		}).Should(Succeed())
	})

	It("passes the self-test, which fails when the loop is open", func() {
		open := start(program("nova-satellite", r.env, "self-test", "--output", "loudspeaker"))
		Eventually(open).Should(gexec.Exit(1))
		Expect(open.Err).To(gbytes.Say("pure silence: unmute it"))
		// A loaded machine can tear a hole in the sound.
		Eventually(func() *gexec.Session {
			return start(program("nova-satellite", r.env, append(intoTheRoom, "self-test")...)).Wait()
		}).Should(And(gexec.Exit(0), gbytes.Say(`Heard it after \d+ ms .*\nThe self-test passed`)))
	})
})

func differences(samples []int16) []int16 {
	const period = 16
	apart := make([]int16, len(samples)-period)
	for i := range apart {
		apart[i] = samples[i+period] - samples[i]
	}
	return apart
}
