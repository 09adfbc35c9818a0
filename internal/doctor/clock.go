package doctor

import "time"

const (
	noticeableSkew = 5 * time.Second
	// harmfulSkew rings an alarm in the wrong minute.
	harmfulSkew = time.Minute

	syncClocks = "Turn on network time on both machines: timedatectl set-ntp true."
)

// Ahead is how far a clock is surely ahead of this one, given a reading that was taken from it
// between two of ours. A slow answer thus never looks like a wrong clock.
func Ahead(theirs, earliest, latest time.Time) time.Duration {
	return max(0, theirs.Sub(latest)) + min(0, theirs.Sub(earliest))
}

// CompareClock judges a clock that is so far ahead of home's.
func CompareClock(whose string, ahead time.Duration) *Check {
	about := Clock.Of(whose)
	switch skew := ahead.Abs(); {
	case skew >= harmfulSkew:
		return about.Failed("Its clock is %s Nova's, so one of them keeps alarms and schedules at the wrong time.", lead(ahead)).Remedy(syncClocks)
	case skew > noticeableSkew:
		return about.Warning("Its clock is %s Nova's.", lead(ahead)).Remedy(syncClocks)
	default:
		return about.Passed("Its clock is within %v of Nova's.", noticeableSkew)
	}
}

func lead(ahead time.Duration) string {
	if ahead < 0 {
		return (-ahead).Round(time.Second).String() + " behind"
	}
	return ahead.Round(time.Second).String() + " ahead of"
}
