package playback

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Percent is a loudness from 0 to 100, where 100 leaves a sound as it is.
type Percent int

// MarshalText implements encoding.TextMarshaler.
func (p Percent) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(p), 10), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Percent) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(strings.TrimSuffix(string(text), "%"))
	if err != nil || number < 0 || number > 100 {
		return errors.New("use a whole number from 0 to 100")
	}
	*p = Percent(number)
	return nil
}

// scale uses the square, so that half the number sounds about half as loud.
func (p Percent) scale(samples []int16) []int16 {
	for i, sample := range samples {
		samples[i] = int16(int(sample) * int(p*p) / (100 * 100))
	}
	return samples
}

// Hours is a part of each day, in minutes from midnight. It may span midnight. Its zero value is empty.
type Hours struct{ From, Until int }

// Contains goes by the clock of now's own time zone.
func (h Hours) Contains(now time.Time) bool {
	const day = 24 * 60
	return (minuteOf(now)-h.From+day)%day < (h.Until-h.From+day)%day
}

func minuteOf(t time.Time) int { return t.Hour()*60 + t.Minute() }

// MarshalText implements encoding.TextMarshaler.
func (h Hours) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%02d:%02d-%02d:%02d", h.From/60, h.From%60, h.Until/60, h.Until%60), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hours) UnmarshalText(text []byte) error {
	if string(text) == "none" {
		*h = Hours{}
		return nil
	}
	first, second, _ := strings.Cut(string(text), "-")
	from, fromErr := time.Parse("15:04", first)
	until, untilErr := time.Parse("15:04", second)
	if fromErr != nil || untilErr != nil {
		return errors.New("write two times like 22:00-07:00, or none")
	}
	*h = Hours{minuteOf(from), minuteOf(until)}
	return nil
}

// Volume is how loud sounds are through the day.
type Volume struct {
	Day, Night Percent
	NightHours Hours
}

// at never turns down an announcement, because an alarm at six must still wake its sleeper.
func (v Volume) at(now time.Time, announcement bool) Percent {
	if v.NightHours.Contains(now) && !announcement {
		return v.Night
	}
	return v.Day
}
