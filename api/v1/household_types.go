package v1

import (
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// HouseholdName is the name of a namespace's one Household.
const HouseholdName = "home"

// Household is the home that Nova serves: where its Home Assistant is, what to take from it, and
// which voice and models to use. A namespace has one, named "home".
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'home'",message="set metadata.name to home, since a namespace has one Household; spec.displayName takes the name that people see"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Zones",type=integer,JSONPath=".status.zones"
// +kubebuilder:printcolumn:name="Devices",type=integer,JSONPath=".status.devices"
// +kubebuilder:printcolumn:name="Panel",type=string,JSONPath=".status.url"
// +kubebuilder:printcolumn:name="Home Assistant",type=string,priority=1,JSONPath=".spec.homeAssistant.url"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Household struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// The household's settings. All have defaults but Home Assistant's address.
	// +optional
	// +kubebuilder:default={}
	Spec HouseholdSpec `json:"spec,omitzero"`

	// Ready means that Nova runs and is connected to Home Assistant.
	// +optional
	Status HouseholdStatus `json:"status,omitzero"`
}

// Common implements Object.
func (h *Household) Common() *CommonStatus { return &h.Status.CommonStatus }

// HouseholdList is a list of Households.
// +kubebuilder:object:root=true
type HouseholdList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Household `json:"items"`
}

// HouseholdSpec holds the settings of the whole home.
type HouseholdSpec struct {
	// What panels call the home. Home Assistant's name for it when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// How to reach Home Assistant.
	// +optional
	// +kubebuilder:default={}
	HomeAssistant HomeAssistant `json:"homeAssistant,omitzero"`

	// Which of Home Assistant's entities become devices. All of them when empty.
	// +optional
	Import Import `json:"import,omitzero"`

	// An IANA time zone, such as Europe/Lisbon. Home Assistant's when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self == '' || self.matches('^[A-Z]') && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0",message="use an IANA time zone, such as Europe/Lisbon or America/New_York"
	TimeZone string `json:"timeZone,omitempty"`

	// The units in which Nova speaks and shows readings. Home Assistant's when empty.
	// +optional
	Units Units `json:"units,omitzero"`

	// How long Nova keeps its records. Audio is never kept.
	// +optional
	// +kubebuilder:default={}
	Retention Retention `json:"retention,omitzero"`

	// The VoiceProfile in use. When empty, the one named "default", or else the only one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the VoiceProfile's metadata.name, such as default"
	VoiceProfile string `json:"voiceProfile,omitempty"`

	// The InferenceEngine in use for each role. Where a role is left empty, the engine named after
	// the role is used, or else the only one with that role.
	// +optional
	Engines ActiveEngines `json:"engines,omitzero"`

	// Lets Home Assistant's Assist use Nova for conversation, recognition and synthesis. Off when
	// absent. Callers have a guest's rights: they can do what a voice in a room can.
	// +optional
	WyomingServer *WyomingServer `json:"wyomingServer,omitempty"`

	// How sure Nova must be to name a voice.
	// +optional
	Speakers *SpeakerSettings `json:"speakers,omitempty"`

	// Where electricity is measured, and what it costs.
	// +optional
	Energy *EnergySettings `json:"energy,omitempty"`

	// The folders of documents that Nova watches. In a cluster, uploads too need this, if only as "documents: {}".
	// +optional
	Documents *DocumentSettings `json:"documents,omitempty"`

	// How reminders are announced.
	// +optional
	Reminders *ReminderSettings `json:"reminders,omitempty"`

	// What Nova watches for, and when it may speak up.
	// +optional
	Alerts *AlertSettings `json:"alerts,omitempty"`

	// The forecast, the map and the rain radar.
	// +optional
	Weather *WeatherSettings `json:"weather,omitempty"`

	// The web lookup, background tasks, and the private addresses that Nova may fetch from.
	// +optional
	Outside *OutsideSettings `json:"outside,omitempty"`

	// How panels look.
	// +optional
	Panels PanelDefaults `json:"panels,omitzero"`

	// Scheduled backups. None are taken when absent.
	// +optional
	Backup *BackupSettings `json:"backup,omitempty"`

	// Publishes the household's events to NATS JetStream. Off when absent.
	// +optional
	NATS *NATSSettings `json:"nats,omitempty"`

	// Where and how the household runs in a cluster. A single host ignores it.
	// +optional
	Cluster Cluster `json:"cluster,omitzero"`
}

// SpeakerSettings says how sure a match of voices must be. Both values are cosines, and what suits
// one speaker model does not suit another.
type SpeakerSettings struct {
	// How like a profile a voice must be. Higher leaves more speech unknown, and lower names more of it
	// wrongly. The model's own when empty.
	// +optional
	// +kubebuilder:validation:Minimum=0.1
	// +kubebuilder:validation:Maximum=1
	Threshold *float64 `json:"threshold,omitempty"`

	// By how much it must be liker that profile than the next. The model's own when empty.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=0.5
	Margin *float64 `json:"margin,omitempty"`
}

// PanelDefaults says how every panel looks.
type PanelDefaults struct {
	// The Theme in use. When empty, the one named "default", or else the built-in one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the Theme's metadata.name, such as sage"
	Theme string `json:"theme,omitempty"`

	// When panels at rest begin to dim, such as "22:30". 22:00 when empty.
	// +optional
	DimFrom ClockTime `json:"dimFrom,omitempty"`

	// When they stop. 06:30 when empty. With the same time as dimFrom they never dim.
	// +optional
	DimUntil ClockTime `json:"dimUntil,omitempty"`
}

// ClockTime is a time of day in the household's time zone, such as "06:30".
// +kubebuilder:validation:MaxLength=5
// +kubebuilder:validation:XValidation:rule="self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')",message="write a time on the 24-hour clock, such as 22:30"
type ClockTime string

// WyomingServer says who may call Nova over Wyoming, which has no encryption and no password.
type WyomingServer struct {
	// The addresses that may call, such as Home Assistant's 192.168.1.20, or networks such as
	// 10.42.0.0/16. Nothing else guards the port.
	// +required
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=49
	// +kubebuilder:validation:items:XValidation:rule="isIP(self) || isCIDR(self) && cidr(self) == cidr(self).masked()",message="give an address such as 192.168.1.20 or a network such as 192.168.1.0/24, not a name"
	AllowFrom []string `json:"allowFrom"`

	// The port to listen on.
	// +optional
	// +kubebuilder:default=10600
	// +kubebuilder:validation:Minimum=1024
	// +kubebuilder:validation:Maximum=65535
	// +kubebuilder:validation:XValidation:rule="!(self in [7443, 7480, 8081])",message="choose another port, such as 10600: Nova uses this one itself"
	Port int32 `json:"port,omitempty"`

	// The zone that "turn on the lights" means, when Home Assistant names no satellite that is in one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the zone's metadata.name, such as living-room, not what people call it"
	Zone string `json:"zone,omitempty"`
}

// HomeAssistant says how to reach Home Assistant.
type HomeAssistant struct {
	// The address that you open in a browser, such as http://homeassistant.local:8123. On one host,
	// nova up --home-assistant can give it instead.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')",message="use an address such as http://homeassistant.local:8123, with no password or query in it"
	URL string `json:"url,omitempty"`

	// The Secret that holds a long-lived access token, which you make on the Security tab of your
	// Home Assistant profile.
	// +optional
	// +kubebuilder:default={name: home-assistant, key: token}
	TokenSecretRef *SecretKeyRef `json:"tokenSecretRef,omitempty"`
}

// Import picks entities by patterns of entity ids, in which * stands for any run of characters:
// "light.*", "sensor.*_battery", "switch.freezer".
type Import struct {
	// Only entities that match one of these patterns are imported; * stands for any run of
	// characters, as in "light.*". All entities when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=512
	// +kubebuilder:validation:items:MaxLength=255
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9_*]*[.*][a-z0-9_*]*$')",message="use an entity id or a pattern of them, such as light.desk_lamp or light.*"
	Include []string `json:"include,omitempty"`

	// Entities that match one of these patterns are left out, even when included.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=512
	// +kubebuilder:validation:items:MaxLength=255
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9_*]*[.*][a-z0-9_*]*$')",message="use an entity id or a pattern of them, such as switch.freezer or sensor.*_battery"
	Exclude []string `json:"exclude,omitempty"`
}

// Admits reports whether the entity is imported.
func (i Import) Admits(entityID string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, entityID) // The schema admits no malformed pattern.
		return matched
	}
	return (len(i.Include) == 0 || slices.ContainsFunc(i.Include, matches)) && !slices.ContainsFunc(i.Exclude, matches)
}

// TemperatureUnit is a temperature scale.
// +kubebuilder:validation:Enum=celsius;fahrenheit
type TemperatureUnit string

// The temperature scales.
const (
	Celsius    TemperatureUnit = "celsius"
	Fahrenheit TemperatureUnit = "fahrenheit"
)

// Symbol is "°C" or "°F", or empty when no scale was chosen.
func (u TemperatureUnit) Symbol() string {
	switch u {
	case Celsius:
		return "°C"
	case Fahrenheit:
		return "°F"
	default:
		return ""
	}
}

// Units are the units in which Nova speaks and shows readings.
type Units struct {
	// The scale for every temperature, those in a Device's limits too.
	// +optional
	Temperature TemperatureUnit `json:"temperature,omitempty"`
}

// Retention says how long records are kept.
type Retention struct {
	// Hours for which the words said to Nova are kept. With 0 they are not kept at all.
	// +optional
	// +kubebuilder:default=24
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=8760
	TranscriptHours *int32 `json:"transcriptHours,omitempty"`

	// Days for which the journal of actions is kept. It holds no words.
	// +optional
	// +kubebuilder:default=90
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3650
	JournalDays int32 `json:"journalDays,omitempty"`
}

// ActiveEngines names an InferenceEngine for each role.
type ActiveEngines struct {
	// The engine that turns speech into text.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the InferenceEngine's metadata.name, such as recognition"
	Recognition string `json:"recognition,omitempty"`

	// The language model, which gets what the parser cannot account for. Commands work without one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the InferenceEngine's metadata.name, such as language"
	Language string `json:"language,omitempty"`

	// The engine that tells voices apart.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the InferenceEngine's metadata.name, such as speaker"
	Speaker string `json:"speaker,omitempty"`

	// The engine that compares texts by meaning.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the InferenceEngine's metadata.name, such as embedding"
	Embedding string `json:"embedding,omitempty"`
}

// For is the name given for a role, which may be empty; see Choose.
func (e ActiveEngines) For(role EngineRole) string {
	switch role {
	case RoleRecognition:
		return e.Recognition
	case RoleLanguage:
		return e.Language
	case RoleSpeaker:
		return e.Speaker
	case RoleEmbedding:
		return e.Embedding
	default:
		return ""
	}
}

// HouseholdStatus is the household at a glance.
type HouseholdStatus struct {
	CommonStatus `json:",inline"`

	// How many zones there are, imported and declared.
	// +optional
	Zones int32 `json:"zones,omitempty"`

	// How many devices there are, imported and declared.
	// +optional
	Devices int32 `json:"devices,omitempty"`

	// Which synthesis engine speaks, and how far a change of it has come.
	// +optional
	Voice *VoiceStatus `json:"voice,omitempty"`

	// The address of the panel, once an ingress serves it.
	// +optional
	URL string `json:"url,omitempty"`

	// The scheduled backups, when spec.backup asks for them.
	// +optional
	Backup *BackupStatus `json:"backup,omitempty"`
}
