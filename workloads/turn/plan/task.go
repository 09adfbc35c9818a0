package plan

import "time"

// Op is what to do to a timer, an alarm, a reminder or a routine.
type Op string

// The operations. Alarms take start, cancel, cancel all, change, status and snooze.
const (
	OpStart     Op = "start"
	OpCancel    Op = "cancel"
	OpCancelAll Op = "cancel_all"
	OpPause     Op = "pause"
	OpResume    Op = "resume"
	OpAdd       Op = "add"
	OpSubtract  Op = "subtract"
	// OpChange moves an alarm, or starts a timer again with a new length or else its own.
	OpChange Op = "change"
	OpStatus Op = "status"
	OpSnooze Op = "snooze"
	// OpComplete is for reminders alone.
	OpComplete Op = "complete"
)

// Timer starts a timer, or acts on those that Which picks.
type Timer struct {
	Op Op
	// Length is a new timer's length, or the time to add or take away.
	Length time.Duration
	// Name names a new timer.
	Name  string
	Which Which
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
	// ID is set when the conversation has settled on one.
	ID string
	// At is the first ringing, or the time to change to. For another operation it picks the alarm by
	// its time of day, unless zero, as From does for a change.
	At, From time.Time
	// EitherHalf says that a change's time could as well be twelve hours from At.
	EitherHalf bool
	// Days repeats the alarm, or picks those that repeat on such days.
	Days []time.Weekday
	// On picks one ringing by its day.
	On []time.Weekday
	// ForGood says that the words clearly mean a repeating alarm as a whole, and not one ringing.
	ForGood bool
	// Panels are the security alarms that the words could mean as well.
	Panels []Reading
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
