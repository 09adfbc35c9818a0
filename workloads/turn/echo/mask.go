package echo

import (
	"slices"
	"time"

	"nova.home.arpa/nova/workloads/turn/envelope"
)

const (
	// A loudspeaker is known from leastLevels of its sound, and judged by the last keptLevels. The
	// satellite's own has fewer, to follow its echo canceller as that learns.
	leastLevels   = 20
	keptLevels    = 500
	ownKeptLevels = 100
	// A person must be headroomDB above all but the loudest twentieth of an echo.
	headroomDB = 4
	usualShare = 0.95
	// A loudspeaker that stays below inaudibleDB is in some other part of the house.
	inaudibleDB = -50
)

// Mask knows how loud each of the house's loudspeakers is at one microphone. While one plays, only
// what is louder is worth recognising. It is for one goroutine.
type Mask struct {
	// Own names the loudspeaker beside the microphone.
	Own string

	levels map[string][]float64
}

// Learn takes sound that holds no person. Only the part during which Nova was speaking counts.
func (k *Mask) Learn(played *Memory, heard envelope.Envelope) {
	if k.levels == nil {
		k.levels = map[string][]float64{}
	}
	for i, level := range heard.Levels {
		for _, loudspeaker := range played.Sounding(heard.Start.Add(time.Duration(i) * envelope.Step)) {
			known, kept := k.levels[loudspeaker], keptLevels
			if loudspeaker == k.Own {
				kept = ownKeptLevels
			}
			k.levels[loudspeaker] = append(known[max(0, len(known)+1-kept):], level)
		}
	}
}

// Covers reports whether Nova's own voice accounts for a level of sound.
func (k *Mask) Covers(played *Memory, at time.Time, level float64) bool {
	return slices.ContainsFunc(played.Sounding(at), func(loudspeaker string) bool {
		usual, known := k.usual(loudspeaker)
		return known && level < usual+headroomDB
	})
}

// Hears reports whether a loudspeaker was playing that this microphone may hear.
func (k *Mask) Hears(played *Memory, at time.Time) bool {
	return slices.ContainsFunc(played.Sounding(at), func(loudspeaker string) bool {
		usual, known := k.usual(loudspeaker)
		return loudspeaker == k.Own || !known || usual > inaudibleDB
	})
}

func (k *Mask) usual(loudspeaker string) (level float64, known bool) {
	levels := k.levels[loudspeaker]
	return envelope.Envelope{Levels: levels}.Percentile(usualShare), len(levels) >= leastLevels
}
