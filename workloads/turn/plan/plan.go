// Package plan is what understanding yields, whichever tier did it: what to do, as plain data.
package plan

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// The tiers that produce a plan.
const (
	TierParser = "parser"
	TierModel  = "model"
)

// MaxSteps is how many commands one sentence may hold.
const MaxSteps = 4

// MaxChoices is how many choices a question may name.
const MaxChoices = 4

// Plan is the meaning of one utterance. With Ask or Problem set it has no steps, so a sentence is
// never half obeyed. The zero Plan was not understood.
type Plan struct {
	Tier  string
	Steps []Step
	// Undo restores what the last turn changed, before any step.
	Undo    bool
	Ask     *Ask
	Problem *Problem
	// Answer yields the model's speakable sentences. It may be ranged over once.
	Answer iter.Seq[string]
	// Reworded is the request in the model's plainer words, for the parser to read.
	Reworded string
	// Withheld names the cue for which steps were removed, such as "negation".
	Withheld string
	// Rather takes the place of all the above, if home has the reminder or the report that it needs.
	Rather *Step
	// Outside says that text which a stranger may have written went into the plan. It then changes
	// nothing without a tap.
	Outside bool
	// Unanswered says that a question got no answer, though the plan may have words that say so.
	Unanswered bool
	// Drawn is set when the language model was told of memories.
	Drawn *Drawn
}

// Step is one command or question. Exactly one of Actions and the fields from Timer on is set.
type Step struct {
	Actions []Action
	// After puts the actions off. For takes them back that long after they were done.
	After, For time.Duration
	// AtClock says that After was said as a time of day.
	AtClock bool
	// Words is the step as it was said, without its delay. The model's steps may leave it empty.
	Words string
	// Subject is what the reply calls several devices, such as "the Kitchen lights".
	Subject string
	// Zone is the id of the zone that was named, if one was.
	Zone string
	// Unaimed says that a robot was asked to keep to a room, and cannot be told to.
	Unaimed bool
	// Preset names the preset of Zone that the actions make up.
	Preset string

	Timer    *Timer
	Alarm    *Alarm
	Message  *Message
	Query    *Query
	Reminder *Reminder
	Routine  *Routine
	Climate  *Climate
	Mute     *Mute
	Alert    *Alert
	Speaker  *Speaker
	Memory   *Memory
	Report   *Report
	Task     *Task
	// Lookup is what to search the web for.
	Lookup string
	Social Social
}

// Action sets one capability of one device to an absolute value.
type Action struct {
	Device     string
	Capability string
	// Value is nil for a command that takes no text.
	Value *housev1.Value
	// Broad says that the device was picked in bulk and not by name.
	Broad bool
}

// Ask is one short question back. Nothing changes until it is answered.
type Ask struct {
	For Missing
	// Devices or Zones are the ids to choose from, when there is a choice.
	Devices, Zones []string
	// Timers holds the request as it would be for each timer to choose from.
	Timers []Timer
	// Alarms does so for each alarm.
	Alarms []Alarm
	// Reminders does so for each reminder.
	Reminders []Reminder
	// Speaker is what more speech is wanted for.
	Speaker *Speaker
	// Memory is what a fact is wanted for.
	Memory *Memory
	// Quoted is the request's free text, if it has any.
	Quoted string
	// The answer completes the request by standing between Before and After.
	Before, After string
	// Offer is what a "yes" will do.
	Offer []Step
}

// Missing is the part of a request that an Ask is after.
type Missing string

// The parts that may be missing.
const (
	MissingDevice   Missing = "device"
	MissingZone     Missing = "zone"
	MissingValue    Missing = "value"
	MissingColor    Missing = "color"
	MissingDuration Missing = "duration"
	MissingTime     Missing = "time"
	MissingWhen     Missing = "when"
	MissingMessage  Missing = "message"
	MissingSubject  Missing = "subject"
	MissingReminder Missing = "reminder"
	MissingTimer    Missing = "timer"
	MissingConsent  Missing = "consent"
	MissingFact     Missing = "fact"
	MissingSpeech   Missing = "speech"
)

// Problem is why a request cannot be carried out.
type Problem struct {
	Kind Obstacle
	// Subject is the thing asked for, and Detail the zone, capability or cause, as the kind needs.
	Subject, Detail string
}

// Obstacle is a kind of Problem.
type Obstacle string

// The obstacles.
const (
	NoSuchDevice   Obstacle = "no_such_device" // Detail is the zone's name, if one was meant
	Unable         Obstacle = "unable"         // Detail is the capability that Subject lacks
	NothingPlaying Obstacle = "nothing_playing"
	NoneOfSort     Obstacle = "none" // Subject is a plural, and Detail as above
	NoWeather      Obstacle = "no_weather"
	NoPeople       Obstacle = "no_people"
	TooMany        Obstacle = "too_many"
	Conditional    Obstacle = "conditional"
	Unjudged       Obstacle = "unjudged" // a condition that no reading settles
	Vague          Obstacle = "vague"    // a delay of no stated length
	Repeating      Obstacle = "repeating"
	NoSuchDate     Obstacle = "no_such_date"
	Bygone         Obstacle = "bygone" // a time that has passed
	NoRoutine      Obstacle = "no_routine"
	ReadOnly       Obstacle = "read_only"  // a calendar
	Elsewhere      Obstacle = "elsewhere"  // the weather of another place
	WholeList      Obstacle = "whole_list" // making, emptying or deleting one
	NoUnmute       Obstacle = "no_unmute"
	NoScreen       Obstacle = "no_screen"
	ModelFailed    Obstacle = "model_failed" // Detail is a speakable sentence
)

// Social is an utterance that needs a word back and nothing done.
type Social string

// The social utterances.
const (
	Greeting Social = "greeting"
	Thanks   Social = "thanks"
	Help     Social = "help"
	Identity Social = "identity"
	Repeat   Social = "repeat"
	Dismiss  Social = "dismiss"
	// Hush is a bare "stop", which gets no answer.
	Hush Social = "hush"
)

// Understood reports whether the plan says anything at all.
func (p Plan) Understood() bool {
	return len(p.Steps) > 0 || p.Undo || p.Ask != nil || p.Problem != nil || p.Answer != nil || p.Withheld != ""
}

// Changes reports whether carrying the step out would alter anything.
func (s Step) Changes() bool {
	return len(s.Actions) > 0 || s.Memory.Changes() || s.Message != nil || s.Reminder != nil || s.Routine != nil || s.Climate != nil ||
		s.Timer != nil && s.Timer.Op != OpStatus || s.Alarm != nil && s.Alarm.Op != OpStatus || s.Mute != nil && s.Mute.Op != OpStatus ||
		s.Alert != nil && s.Alert.Op != Summarise || s.Speaker != nil && s.Speaker.Op != OpStatus || s.Task != nil && s.Task.Op != OpStatus
}

// SafeToCancel reports whether the plan only reads, so that nothing is lost if it is cut short.
func (p Plan) SafeToCancel() bool {
	return !p.Undo && (p.Rather == nil || !p.Rather.Changes()) && (len(p.Steps) > 0 || p.Unanswered) && !slices.ContainsFunc(p.Steps, Step.Changes)
}

// Devices lists the ids of the devices that the step changes or asks about.
func (s Step) Devices() []string {
	var ids []string
	for _, action := range s.Actions {
		ids = append(ids, action.Device)
	}
	if s.Query != nil {
		for _, reading := range s.Query.Readings {
			ids = append(ids, reading.Device)
		}
	}
	return slices.Compact(ids)
}

// Summary describes the plan for the trace, with none of the speaker's words.
func (p Plan) Summary() string {
	var parts []string
	if p.Undo {
		parts = append(parts, "undo")
	}
	for _, step := range p.Steps {
		parts = append(parts, step.summary())
	}
	if p.Ask != nil {
		parts = append(parts, "ask for "+string(p.Ask.For))
	}
	if p.Problem != nil {
		parts = append(parts, "cannot: "+string(p.Problem.Kind))
	}
	if p.Answer != nil {
		parts = append(parts, "answer")
	}
	if p.Withheld != "" {
		parts = append(parts, "withheld: "+p.Withheld)
	}
	if len(parts) == 0 {
		return "not understood"
	}
	if p.Outside {
		parts = append(parts, "with outside text")
	}
	return strings.Join(parts, "; ")
}

func (s Step) summary() string {
	switch {
	case s.Social != "":
		return string(s.Social)
	case s.Timer != nil:
		return "timer " + string(s.Timer.Op)
	case s.Alarm != nil:
		return "alarm " + string(s.Alarm.Op)
	case s.Reminder != nil:
		return "reminder " + string(s.Reminder.Op)
	case s.Routine != nil:
		return "routine " + string(s.Routine.Op)
	case s.Climate != nil:
		return "climate " + string(s.Climate.Op)
	case s.Alert != nil:
		return "alerts " + string(s.Alert.Op)
	case s.Mute != nil:
		return "mute " + string(s.Mute.Op)
	case s.Speaker != nil:
		return "speaker " + string(s.Speaker.Op)
	case s.Report != nil:
		return "question: " + string(s.Report.Topic)
	case s.Task != nil:
		return "task " + string(s.Task.Op)
	case s.Lookup != "":
		return "lookup"
	case s.Memory != nil:
		return "memory " + string(s.Memory.Op)
	case s.Message != nil:
		return "message"
	case s.Query != nil:
		return "question: " + string(s.Query.Kind)
	case len(s.Actions) == 0:
		return "nothing to change"
	}
	text := s.Actions[0].Capability + " of " + s.Actions[0].Device
	if more := len(s.Actions) - 1; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	if s.After > 0 {
		text += " after " + s.After.String()
	}
	if s.For > 0 {
		text += " for " + s.For.String()
	}
	return text
}
