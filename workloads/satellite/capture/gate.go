package capture

import (
	"math"
	"slices"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
)

const (
	preRollFrames = int(400 * time.Millisecond / audio.FrameDuration)
	tailFrames    = int(800 * time.Millisecond / audio.FrameDuration)
	// activeRun loud frames in a row are activity. Fewer are a click or a clock's tick.
	activeRun = 3

	// A loud frame is marginDB above the room's noise floor, and above quietestDB of full scale.
	marginDB   = 6
	quietestDB = -60
	// The floor is a low percentile of the last few seconds: speech dips to it between words, while
	// a fan that starts soon becomes it.
	floorFrames = int(5 * time.Second / audio.FrameDuration)
	floorRank   = floorFrames / 8

	// The level is taken between about 200 Hz and 2 kHz, where a voice is strong, so that hum, hiss
	// and a cheap microphone's offset count for little. These are the two filters' poles. The audio
	// itself is not filtered.
	highPass = 0.925
	lowPass  = 0.46
)

// gate passes the frames around activity and withholds the rest. Its zero value takes the room for
// silent, so that it errs towards sending until it has learnt the floor.
type gate struct {
	in, high, band float64
	powers         [floorFrames]float64
	next           int

	loudRun  int
	tailLeft int
	withheld []*satellitev1.Frame
}

// pass returns the frames to send now, oldest first.
func (g *gate) pass(frame *satellitev1.Frame) []*satellitev1.Frame {
	if g.loud(g.power(frame.GetPcm())) {
		g.loudRun++
	} else {
		g.loudRun = 0
	}
	frames := append(g.withheld, frame) //nolint:gocritic // Each case below says what stays withheld.
	switch {
	case g.loudRun >= activeRun:
		g.tailLeft = tailFrames
	case g.tailLeft > 0:
		g.tailLeft--
	default:
		g.withheld = frames[max(0, len(frames)-preRollFrames-activeRun+1):]
		return nil
	}
	g.withheld = nil
	return frames
}

// power is the frame's mean square in the voice's band, where full scale is 1.
func (g *gate) power(pcm []byte) float64 {
	samples := audio.Samples(pcm)
	var sum float64
	for _, sample := range samples {
		in := float64(sample) / math.MaxInt16
		g.in, g.high = in, highPass*(g.high+in-g.in)
		g.band = lowPass*g.band + (1-lowPass)*g.high
		sum += g.band * g.band
	}
	return sum / float64(len(samples))
}

func (g *gate) loud(power float64) bool {
	g.powers[g.next] = power
	g.next = (g.next + 1) % floorFrames
	sorted := g.powers
	slices.Sort(sorted[:])
	return decibels(power) > max(quietestDB, decibels(sorted[floorRank])+marginDB)
}

func decibels(power float64) float64 { return 10 * math.Log10(power) }
