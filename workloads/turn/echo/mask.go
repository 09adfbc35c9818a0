package echo

import (
	"slices"
	"time"

	"nova.home.arpa/nova/workloads/turn/envelope"
)

const (
	// A loudspeaker is known from leastLevels of its sound, and judged by the last keptLevels, which
	// follows an echo canceller as it learns.
	leastLevels = 20
	keptLevels  = 100
	// A person must be headroomDB above all but the loudest twentieth of an echo.
	headroomDB = 4
	usualShare = 0.95
)

// Mask knows how loud each of the house's loudspeakers is at one microphone. While one plays, only
// what is louder is worth recognising. The zero value is ready for use, by one goroutine.
type Mask struct {
	levels map[string][]float64
}

// Learn takes sound that holds no person. Only the part during which Nova was speaking counts.
func (k *Mask) Learn(played *Memory, heard envelope.Envelope) {
	if k.levels == nil {
		k.levels = map[string][]float64{}
	}
	for i, level := range heard.Levels {
		for _, loudspeaker := range played.Sounding(heard.Start.Add(time.Duration(i) * envelope.Step)) {
			known := k.levels[loudspeaker]
			k.levels[loudspeaker] = append(known[max(0, len(known)+1-keptLevels):], level)
		}
	}
}

// Covers reports whether Nova's own voice accounts for a moment of sound.
func (k *Mask) Covers(played *Memory, heard envelope.Envelope) bool {
	return len(heard.Levels) > 0 && slices.ContainsFunc(played.Sounding(heard.Start), func(loudspeaker string) bool {
		known := envelope.Envelope{Levels: k.levels[loudspeaker]}
		return len(known.Levels) >= leastLevels && slices.Max(heard.Levels) < known.Percentile(usualShare)+headroomDB
	})
}

// Blind reports whether a loudspeaker that this microphone has yet to learn was playing.
func (k *Mask) Blind(played *Memory, at time.Time) bool {
	return slices.ContainsFunc(played.Sounding(at), func(loudspeaker string) bool { return len(k.levels[loudspeaker]) < leastLevels })
}
