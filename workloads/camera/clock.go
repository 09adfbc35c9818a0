package camera

import (
	"time"

	"nova.home.arpa/nova/workloads/camera/footage"
)

const (
	// A stream may run this far ahead of the host's clock, or behind it, before it is set right.
	maxLead, maxLag = 500 * time.Millisecond, 2 * time.Second
	// lagPatience tells a slow camera clock from video that the network held up, and that catches up.
	lagPatience = 10 * time.Second
)

// clock gives each fragment of one run its time. A camera's own clock is often wrong by years, so
// only the lengths are its own.
type clock struct{ end, lateSince time.Time }

// place dates a fragment that has just arrived.
func (c *clock) place(length time.Duration, now time.Time) footage.Span {
	end := c.end.Add(length)
	lag := now.Sub(end)
	if lag <= maxLag {
		c.lateSince = time.Time{}
	} else if c.lateSince.IsZero() {
		c.lateSince = now
	}
	if c.end.IsZero() || lag < -maxLead || !c.lateSince.IsZero() && now.Sub(c.lateSince) > lagPatience {
		end, c.lateSince = now, time.Time{}
	}
	c.end = end
	// Going by the monotonic clock until here follows a wall clock that is set.
	wall := now.Round(0).Add(end.Sub(now))
	return footage.Span{Start: wall.Add(-length).Truncate(time.Millisecond), End: wall.Truncate(time.Millisecond)}
}
