// Package echo takes what the loudspeaker played out of what the microphone hears.
//
// The two devices are separate streams, with a delay between them that nobody reports and that jumps
// whenever one stumbles. So the delay is found in the audio, and the filter only learns the room.
package echo

import (
	"slices"
	"sync"

	"nova.home.arpa/nova/internal/audio"
)

// Lengths are in samples.
const (
	frame = audio.FrameBytes / 2
	// taps is the reverberation that is cancelled, and lead the part of it kept for sound that arrives
	// before the strongest.
	taps = 10 * frame
	lead = frame / 2
	// The last probe of the microphone is sought in the last memory of the loudspeaker, which allows a
	// delay of a second, every seekFrames while something plays.
	probe      = 20 * frame
	memory     = 100 * frame
	seekFrames = 10
	// holdShare of the best score keeps a known delay, which two reflections would otherwise fight over.
	holdShare = 0.7
	sameDelay = 2
	// After a delay is found, the last rehearsed of sound is learnt again at each of so many seeks.
	rehearsed  = 50 * frame
	rehearsals = 30
	// worthRehearsing is a power above a chime's, over which people talk.
	worthRehearsing = 1e-3
	// The filter is proved when it leaves less than provedShare of the power, which fades by
	// fading with each frame.
	provedShare = 0.4
	fading      = 0.95
)

// Canceller leaves the microphone's audio untouched unless it has found the loudspeaker in it, and
// something has just played. Played and Clean may each have a goroutine.
type Canceller struct {
	speex speex

	mu     sync.Mutex
	played tape

	heard tape
	// A sample heard at n is the echo of the one played at n+offset.
	offset int64
	found  bool
	// rival is the last other offset that scored better, and rivalSince where it first did.
	rival, rivalSince int64
	// rehearsals is how many are left for this offset.
	rehearsals int
	// Two voices can match by chance, so the filter is used only once it has proved to remove
	// something. before and after are the recent power on each side of it.
	proved        bool
	before, after float64
}

// New makes a canceller for a loudspeaker at that rate, which is at least the microphone's.
func New(playedRate int) (*Canceller, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	return &Canceller{speex: newSpeex(playedRate)}, nil
}

// Close comes after the last use.
func (c *Canceller) Close() { c.speex.free() }

// Played takes all that goes to the loudspeaker, silence too.
func (c *Canceller) Played(pcm []byte) {
	samples := c.speex.downsample(audio.Samples(pcm))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.played.add(samples)
}

// Clean takes the microphone's next frame, and returns it without the echo.
func (c *Canceller) Clean(pcm []byte) []byte {
	c.heard.add(audio.Samples(pcm))
	if c.heard.end/frame%seekFrames == 0 {
		if c.seek() {
			c.rehearsals = rehearsals
		}
		c.rehearse()
	}
	if !c.found || silent(c.source(c.heard.end, taps+2*frame)) {
		return pcm
	}
	cleaned := c.subtract(c.heard.end)
	if c.proved = c.proved || c.after < provedShare*c.before; !c.proved {
		return pcm
	}
	return audio.PCM(cleaned)
}

// rehearse goes over the latest sound again. Left to itself, the filter takes several replies to
// learn a room.
func (c *Canceller) rehearse() {
	if c.rehearsals == 0 || Power(c.source(c.heard.end, probe)) < worthRehearsing {
		return
	}
	c.rehearsals--
	for end := c.heard.end - rehearsed + frame; end < c.heard.end; end += frame {
		c.subtract(end)
	}
}

// subtract filters the frame that was heard up to end.
func (c *Canceller) subtract(end int64) []int16 {
	heard := c.heard.before(end, frame)
	cleaned := c.speex.subtract(heard, c.source(end, frame))
	c.before, c.after = fading*c.before+Power(heard), fading*c.after+Power(cleaned)
	return cleaned
}

// source is what was played for the audio heard up to end.
func (c *Canceller) source(end, length int64) []int16 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.played.before(end+c.offset+lead, length)
}

// seek reports whether it found a new delay.
func (c *Canceller) seek() bool {
	c.mu.Lock()
	// Silence is added after the newest sound, for the taper to fall on.
	end := c.played.end + probe/2
	played := c.played.before(end, memory)
	c.mu.Unlock()
	if silent(played) {
		return false
	}
	match := Locate(c.heard.before(c.heard.end, probe), played)
	best, found := match.Best()
	// origin is the offset at the match's first place.
	origin := (end - memory) - (c.heard.end - probe)
	known := c.offset - origin
	if !found || c.found && known >= 0 && known < int64(len(match)) && match[known] >= holdShare*match[best] {
		return false
	}
	// A person's voice matches somewhere by chance, but not at one place in probes that do not overlap.
	offset := origin + int64(best)
	if max(offset-c.rival, c.rival-offset) > sameDelay {
		c.rival, c.rivalSince = offset, c.heard.end
	}
	if c.found && c.heard.end-c.rivalSince < probe {
		return false
	}
	c.offset, c.found = offset, true
	return true
}

func silent(samples []int16) bool {
	return !slices.ContainsFunc(samples, func(sample int16) bool { return sample != 0 })
}

// tape holds the last memory of a stream's samples, by their number in it.
type tape struct {
	ring [memory]int16
	end  int64
}

func (t *tape) add(samples []int16) {
	for _, sample := range samples {
		t.ring[t.end%memory] = sample
		t.end++
	}
}

// before returns the samples that lead up to end, with silence for any that it does not hold.
func (t *tape) before(end, length int64) []int16 {
	samples := make([]int16, length)
	start := end - length
	for n := max(start, t.end-memory, 0); n < min(end, t.end); n++ {
		samples[n-start] = t.ring[n%memory]
	}
	return samples
}
