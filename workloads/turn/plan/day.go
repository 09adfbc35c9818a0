package plan

import (
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// KindRoutine is the kind of the device that stands for a routine.
const KindRoutine = "routine"

// The kinds of weather that code refers to. The language names the others.
const (
	SkyRainy = "rainy"
	SkyDry   = "dry"
)

// RoutineName is the metadata.name of the routine that a device stands for.
func RoutineName(device *housev1.Device) string {
	return strings.TrimPrefix(device.GetId(), KindRoutine+".")
}

// IsZoneThermostat reports whether the device is Nova's own, which runs a zone's equipment.
func IsZoneThermostat(device *housev1.Device) bool {
	return device.GetKind() == house.KindClimate && house.IsOwn(device)
}

// Reminder makes a reminder, or completes, snoozes or cancels the one that is meant.
type Reminder struct {
	Op Op
	// Text is what to remind of, or the words that pick one out. With neither it nor ID, the one that
	// has just sounded is meant.
	Text string
	// ID is set when the conversation has settled on one.
	ID string
	// Start is a new reminder's first time as the household's clock reads, in UTC for want of a zone:
	// a time that the clocks skip once must not shift all its repeats.
	Start time.Time
	// Length stands in for Start, or says how long to snooze.
	Length time.Duration
	// Until says that a snooze was said as the time at which it ends.
	Until bool
	// Rule is an RFC 5545 rule, or empty for once.
	Rule string
	// Zone is where it sounds, when that is not where it was made.
	Zone string
}

// Routine starts or stops a routine, or with OpCancelAll stops every one.
type Routine struct {
	Op Op
	// Name is its metadata.name.
	Name string
}

// Climate resumes control of zones' temperatures, or cancels their off-timers.
type Climate struct {
	Op    Op
	Zones []string
}

// Mute switches off the microphones of zones, or with OpStatus asks about them. No plan unmutes.
type Mute struct {
	Op Op
	// Zones holds ids, of which an empty one is the whole house.
	Zones []string
	// Length is zero for good.
	Length time.Duration
}

// AlertOp is something to do about what Nova volunteers.
type AlertOp string

// The marks are for the alert that was last told.
const (
	Summarise AlertOp = "summarise"
	MarkRight AlertOp = "mark_right"
	MarkWrong AlertOp = "mark_wrong"
	KeepQuiet AlertOp = "keep_quiet"
	SpeakUp   AlertOp = "speak_up"
)

// Alert asks for the summary, marks an alert, or starts or ends the quiet mode.
type Alert struct {
	Op     AlertOp
	Length time.Duration
}

// Speaker introduces the voice that says it, or with OpStatus asks whose that is.
type Speaker struct {
	Op   Op
	Name string
	// Tentative says that only the way it was written made the word a name.
	Tentative bool
	// Profile is the one that the introduction has begun, and Misses counts the useless sentences since.
	Profile string
	Misses  int
}

// Report is a question that one of home's services answers.
type Report struct {
	Topic Topic
	// Span is the time asked about, and zero where none was named.
	Span Span
	// Subject is the event, reminder, camera or routine asked about, or the kind of weather.
	Subject string
	// Zones are those whose thermostats are meant.
	Zones []string
	// Tentative says that the words ask this only if the answer is known: "when is Easter".
	Tentative bool
}

// Topic is what a Report is about.
type Topic string

// The topics.
const (
	Reminders    Topic = "reminders"
	Due          Topic = "due"
	NextReminder Topic = "next_reminder"
	Events       Topic = "events"
	NextEvent    Topic = "next_event"
	Event        Topic = "event"
	Runs         Topic = "runs"
	Routines     Topic = "routines"
	RunLeft      Topic = "run_left"
	NextRun      Topic = "next_run"
	Thermostats  Topic = "climate"
	Power        Topic = "power"
	Cost         Topic = "cost"
	Used         Topic = "used"
	Bill         Topic = "bill"
	Hungriest    Topic = "hungriest"
	Price        Topic = "price"
	BaseLoad     Topic = "base_load"
	Forecast     Topic = "forecast"
	High         Topic = "high"
	Low          Topic = "low"
	Cameras      Topic = "cameras"
	Internet     Topic = "internet"
	Hosts        Topic = "hosts"
	Health       Topic = "health"
)

// Span is a stretch of time, which ends just before Until.
type Span struct {
	From, Until time.Time
	// Period and Shift say it as people do: a week and 1 are "next week".
	Period Period
	Shift  int
	// Part narrows a day to its "morning", "afternoon", "evening" or "night".
	Part string
}

// IsZero reports whether no time was named.
func (s Span) IsZero() bool { return s.Period == "" }

// Period is a stretch of the calendar.
type Period string

// The periods. Days is Shift days from today on, and a billing period's dates are not known here.
const (
	Day     Period = "day"
	Days    Period = "days"
	Weekend Period = "weekend"
	Week    Period = "week"
	Month   Period = "month"
	Year    Period = "year"
	Billing Period = "bill"
)
