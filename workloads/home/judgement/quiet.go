package judgement

import (
	"cmp"
	"slices"
	"time"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	// A dark house with no motion for stillFor is asleep, within drowsy of the quiet hours.
	stillFor, drowsy = 30 * time.Minute, 2 * time.Hour
	longestQuiet     = day
)

func sinceMidnight(clock, otherwise v1.ClockTime) time.Duration {
	parsed, _ := time.Parse("15:04", string(cmp.Or(clock, otherwise))) // The schema admits only times.
	return onClock(parsed)
}

func onClock(t time.Time) time.Duration {
	return time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute
}

func (at moment) quietHours() (from, until time.Duration) {
	return sinceMidnight(at.QuietFrom, "22:00"), sinceMidnight(at.QuietUntil, "07:00")
}

// nearQuietHours widens them by a margin at each end.
func (at moment) nearQuietHours(margin time.Duration) bool {
	from, until := at.quietHours()
	return from != until && (onClock(at.now)-from+margin+2*day)%day < (until-from+day)%day+2*margin
}

// quiet says why the household is not to be disturbed, if it is not.
func (s *Service) quiet(at moment) judgementv1.Hold {
	switch {
	case at.now.Before(s.diary().QuietUntil):
		return judgementv1.Hold_HOLD_QUIET_MODE
	case at.nearQuietHours(0):
		return judgementv1.Hold_HOLD_QUIET_HOURS
	case slices.ContainsFunc(at.SleepSigns, at.isOn), s.seemsAsleep(at):
		return judgementv1.Hold_HOLD_ASLEEP
	default:
		return judgementv1.Hold_HOLD_UNSPECIFIED
	}
}

// seemsAsleep is false in a house with no motion sensor, where darkness alone is no sign.
func (s *Service) seemsAsleep(at moment) bool {
	stirred := s.watcher.Stirred()
	return at.nearQuietHours(drowsy) && !stirred.IsZero() && at.now.Sub(stirred) >= stillFor && !slices.ContainsFunc(s.index.Lights, at.isOn)
}

func (at moment) isOn(id string) bool {
	device := at.house.Device(id)
	return at.house.Live(device) && cmp.Or(house.Capability(device, house.Power), house.Capability(device, house.Reading)).GetValue().GetOn()
}
