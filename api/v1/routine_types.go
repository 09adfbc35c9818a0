package v1

import (
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Routine is something that the house does when a trigger fires.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Routine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// When it runs, and what it does.
	// +optional
	// +kubebuilder:default={}
	Spec RoutineSpec `json:"spec,omitzero"`

	// Ready means that it will run when it is due.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (r *Routine) Common() *CommonStatus { return &r.Status }

// RoutineList is a list of Routines.
// +kubebuilder:object:root=true
type RoutineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Routine `json:"items"`
}

// RoutineSpec says when a routine runs and what it does.
type RoutineSpec struct {
	// What people call it, such as "Wake up".
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// The zone whose screen has its card, and where its steps act unless they name another. The
	// whole house when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`

	// Keeps it from running, as during a holiday. A run that is under way goes on.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// Any one of these starts it. With none, it runs only when someone asks.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Triggers []RoutineTrigger `json:"triggers,omitempty"`

	// All of these must hold when it is triggered or asked for.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Conditions []RoutineCondition `json:"conditions,omitempty"`

	// What it does, in order. It never does anything that needs an adult's tap, such as unlocking a door.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:XValidation:rule="self.all(s, !has(s.id) || self.exists_one(t, has(t.id) && t.id == s.id))",message="two steps have the same id; rename one"
	// +kubebuilder:validation:XValidation:rule="self.all(s, !has(s.needs) || s.needs.all(n, self.exists(t, has(t.id) && t.id == n)))",message="a step needs an id that no step has; give that id to an earlier step, or take it out of needs"
	Steps []RoutineStep `json:"steps,omitempty"`

	// What a trigger does while a run is under way. Starting again suits a light that should stay on
	// while there is motion.
	// +optional
	// +kubebuilder:default=ignore
	WhileRunning RoutineOverlap `json:"whileRunning,omitempty"`

	// How many minutes late it may still start, when Nova was down at its time.
	// +optional
	// +kubebuilder:default=15
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1440
	CatchUpMinutes int32 `json:"catchUpMinutes,omitempty"`
}

// RoutineOverlap is what a trigger does while a run is under way.
// +kubebuilder:validation:Enum=ignore;restart
type RoutineOverlap string

// The ways to take such a trigger.
const (
	RoutineIgnore  RoutineOverlap = "ignore"
	RoutineRestart RoutineOverlap = "restart"
)

// RoutineDay is a day of the week.
// +kubebuilder:validation:Enum=monday;tuesday;wednesday;thursday;friday;saturday;sunday
type RoutineDay string

// RoutineDuration is a length of time, such as 45s, 10m or 1h30m.
// +kubebuilder:validation:MaxLength=16
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,3}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$') && self.matches('[1-9]')",message="write a length of time above zero in hours, minutes and seconds, such as 45s, 10m or 1h30m"
type RoutineDuration string

// Or is the length, or the usual one when none is given.
func (d RoutineDuration) Or(usual time.Duration) time.Duration {
	if length, err := time.ParseDuration(string(d)); err == nil {
		return length
	}
	return usual
}

// RoutineTrigger is one way for a routine to start.
// +kubebuilder:validation:XValidation:rule="[has(self.time), has(self.sun), has(self.state), has(self.phrase), has(self.shortcut), has(self.arrives), has(self.leaves)].filter(x, x).size() == 1",message="give each trigger exactly one of time, sun, state, phrase, shortcut, arrives or leaves"
type RoutineTrigger struct {
	// At a time of day.
	// +optional
	Time *TimeTrigger `json:"time,omitempty"`

	// At sunrise or sunset.
	// +optional
	Sun *SunTrigger `json:"sun,omitempty"`

	// When a device comes into a state.
	// +optional
	State *StateTrigger `json:"state,omitempty"`

	// When someone says this to Nova, such as "movie time".
	// +optional
	// +kubebuilder:validation:MinLength=2
	// +kubebuilder:validation:MaxLength=255
	Phrase string `json:"phrase,omitempty"`

	// When a phone's shortcut asks for it by name. Write {}.
	// +optional
	Shortcut *ShortcutTrigger `json:"shortcut,omitempty"`

	// When someone's phone says that they have come home.
	// +optional
	Arrives *ArrivalTrigger `json:"arrives,omitempty"`

	// When someone's phone says that they have gone out.
	// +optional
	Leaves *DepartureTrigger `json:"leaves,omitempty"`
}

// TimeTrigger fires by the household's clock.
type TimeTrigger struct {
	// Such as "07:00". A time that the clocks skip comes as they jump, and one that they repeat comes once.
	// +required
	At ClockTime `json:"at"`

	// Every day when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=7
	Days []RoutineDay `json:"days,omitempty"`
}

// SunTrigger fires by the sun, as seen from where Home Assistant says the house is.
type SunTrigger struct {
	// On a day when the sun does not rise or set, nothing happens.
	// +required
	// +kubebuilder:validation:Enum=sunrise;sunset
	Event string `json:"event"`

	// Minutes after it, or before it when below zero.
	// +optional
	// +kubebuilder:validation:Minimum=-360
	// +kubebuilder:validation:Maximum=360
	OffsetMinutes int32 `json:"offsetMinutes,omitempty"`

	// Every day when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=7
	Days []RoutineDay `json:"days,omitempty"`
}

// The sun's events, and where it is between them.
const (
	Sunrise = "sunrise"
	Sunset  = "sunset"
	SunUp   = "up"
	SunDown = "down"
)

// DeviceState is something that is or is not so of a device.
// +kubebuilder:validation:XValidation:rule="!has(self.above) || !has(self.below) || self.above < self.below",message="nothing is both; make above the smaller number"
type DeviceState struct {
	// The metadata.name of the device.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Device string `json:"device"`

	// What to look at, such as power or temperature. The device's first when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Capability string `json:"capability,omitempty"`

	// The value that it has: true or false, a number, or a word such as open or playing.
	// +optional
	Is *apiextensionsv1.JSON `json:"is,omitempty"`

	// A number that it is over.
	// +optional
	Above *float64 `json:"above,omitempty"`

	// A number that it is under.
	// +optional
	Below *float64 `json:"below,omitempty"`
}

// StateTrigger fires once each time that a device comes into a state.
type StateTrigger struct {
	DeviceState `json:",inline"`

	// How long it must stay so, such as 10m. At once when empty.
	// +optional
	HeldFor RoutineDuration `json:"heldFor,omitempty"`
}

// ShortcutTrigger lets a phone run the routine.
type ShortcutTrigger struct{}

// ArrivalTrigger fires when someone comes home.
type ArrivalTrigger struct {
	// The metadata.name of a Person. Anyone when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Person string `json:"person,omitempty"`

	// Only when nobody else is home, of those whose phones tell Nova.
	// +optional
	First bool `json:"first,omitempty"`
}

// DepartureTrigger fires when someone goes out.
type DepartureTrigger struct {
	// The metadata.name of a Person. Anyone when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Person string `json:"person,omitempty"`

	// Only when nobody else is home, of those whose phones tell Nova.
	// +optional
	Last bool `json:"last,omitempty"`
}

// RoutineCondition is something that must hold for a routine to start.
// +kubebuilder:validation:XValidation:rule="[has(self.state), has(self.time), has(self.days), has(self.sun)].filter(x, x).size() == 1",message="give each condition exactly one of state, time, days or sun"
type RoutineCondition struct {
	// While a device is in a state. One that cannot be read is in none.
	// +optional
	State *DeviceState `json:"state,omitempty"`

	// Between two times of day.
	// +optional
	Time *TimeCondition `json:"time,omitempty"`

	// On these days.
	// +kubebuilder:validation:MinItems=1
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=7
	Days []RoutineDay `json:"days,omitempty"`

	// While the sun is up, or down.
	// +optional
	// +kubebuilder:validation:Enum=up;down
	Sun string `json:"sun,omitempty"`
}

// TimeCondition is a part of the day, which may cross midnight.
// +kubebuilder:validation:XValidation:rule="self.from != self.until",message="give two different times"
type TimeCondition struct {
	// When it begins, such as "22:00".
	// +required
	From ClockTime `json:"from"`

	// When it ends, such as "06:30".
	// +required
	Until ClockTime `json:"until"`
}

// RoutineStep is one thing that a routine does. It follows the step before it, whether or not that
// worked, unless that was a wait which gave up.
// +kubebuilder:validation:XValidation:rule="[has(self.set), has(self.preset), has(self.wait), has(self.waitFor), has(self.announce), has(self.message), has(self.mood)].filter(x, x).size() == 1",message="give each step exactly one of set, preset, wait, waitFor, announce, message or mood"
// +kubebuilder:validation:XValidation:rule="!has(self.needs) || !has(self.atStart) || !self.atStart",message="a step that needs others cannot be at the start; remove atStart or needs"
type RoutineStep struct {
	// A name by which later steps can need it.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=32
	ID string `json:"id,omitempty"`

	// The ids of earlier steps that must have worked. It then waits for those alone.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=32
	Needs []string `json:"needs,omitempty"`

	// Begins as the run does, and waits for no other step.
	// +optional
	AtStart bool `json:"atStart,omitempty"`

	// Sets a device, or every device of a kind.
	// +optional
	Set *SetStep `json:"set,omitempty"`

	// Applies one of a zone's presets.
	// +optional
	Preset *PresetStep `json:"preset,omitempty"`

	// Waits for a length of time, such as 10m.
	// +optional
	Wait RoutineDuration `json:"wait,omitempty"`

	// Waits until a device is in a state.
	// +optional
	WaitFor *WaitForStep `json:"waitFor,omitempty"`

	// Says something aloud.
	// +optional
	Announce *AnnounceStep `json:"announce,omitempty"`

	// Sends a message to people's phones, through the Channels that list them.
	// +optional
	Message *MessageStep `json:"message,omitempty"`

	// Gives Nova's face and light strips a mood.
	// +optional
	Mood *MoodStep `json:"mood,omitempty"`
}

// SetStep sets one capability.
// +kubebuilder:validation:XValidation:rule="!has(self.device) || !has(self.zone)",message="a zone goes with a kind; remove zone, or set kind in place of device"
type SetStep struct {
	PresetSetting `json:",inline"`

	// Where a kind is set. The routine's zone when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`
}

// PresetStep applies a preset.
type PresetStep struct {
	// The preset's name, such as Soft.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	Name string `json:"name"`

	// The routine's zone when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`
}

// WaitForStep waits for a state.
type WaitForStep struct {
	DeviceState `json:",inline"`

	// When to give up, and leave out the steps that follow. 1h when empty.
	// +optional
	Timeout RoutineDuration `json:"timeout,omitempty"`
}

// AnnounceStep says something.
type AnnounceStep struct {
	// What Nova says.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=500
	Text string `json:"text"`

	// The routine's zone when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`
}

// MessageStep sends a message.
type MessageStep struct {
	// What it says.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=500
	Text string `json:"text"`

	// The names of the people to tell. The owners when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	Tell []string `json:"tell,omitempty"`
}

// MoodStep adds a mood.
type MoodStep struct {
	// Which mood.
	// +required
	// +kubebuilder:validation:Enum=happy;love;party;sleepy;surprised;wink
	Name string `json:"name"`

	// The routine's zone when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`

	// How long it lasts, up to 24h. 1m when empty.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]{1,5}[hms])+$') || duration(self) <= duration('24h')",message="a mood lasts 24h at most"
	Lasts RoutineDuration `json:"lasts,omitempty"`
}
