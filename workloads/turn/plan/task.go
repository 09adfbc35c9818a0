package plan

import "time"

// Op is what to do to a timer or an alarm.
type Op string

// The operations. Alarms take start, cancel, cancel all, status and snooze.
const (
	OpStart     Op = "start"
	OpCancel    Op = "cancel"
	OpCancelAll Op = "cancel_all"
	OpPause     Op = "pause"
	OpResume    Op = "resume"
	OpAdd       Op = "add"
	OpSubtract  Op = "subtract"
	OpStatus    Op = "status"
	OpSnooze    Op = "snooze"
)

// Timer starts a timer, or acts on those that Which picks.
type Timer struct {
	Op Op
	// Length is a new timer's length, or the time to add or take away.
	Length time.Duration
	// Name names a new timer. For a Reminder it is what to do then.
	Name     string
	Reminder bool
	Which    Which
	// All acts on every timer that Which picks.
	All bool
	// Delayed picks among delayed commands instead of timers.
	Delayed bool
}

// Which is how the speaker picked out a timer. For a new timer, Zone is where it is to ring.
type Which struct {
	// ID is set when the conversation has settled on one.
	ID     string
	Name   string
	Zone   string
	Length time.Duration
}

// Alarm sets a wake-up alarm, or acts on those that are set.
type Alarm struct {
	Op   Op
	Name string
	// At is the first ringing. For another operation it picks the alarm by its time of day, unless zero.
	At time.Time
	// Days repeats the alarm.
	Days []time.Weekday
	// Length is how long to snooze, or zero for the usual time.
	Length time.Duration
	// Zone is where it rings, when that is not where it was set.
	Zone string
}

// Message is said aloud in other rooms.
type Message struct {
	// Zones is empty for the whole house.
	Zones []string
	Text  string
}
