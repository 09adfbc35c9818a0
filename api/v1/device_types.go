package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Device is one thing in the home. Home Assistant's entities are devices already: a Device with the
// name of one (light.desk-lamp for light.desk_lamp; see nova discover) refines it, and one of any
// other name needs spec.entity.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=".spec.zone"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Entity",type=string,priority=1,JSONPath=".status.entity"
// +kubebuilder:printcolumn:name="Risk",type=string,priority=1,JSONPath=".spec.risk"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Device struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What the device is called, where it is and what may be done to it. An imported device keeps
	// what you leave out.
	// +optional
	// +kubebuilder:default={}
	Spec DeviceSpec `json:"spec,omitzero"`

	// Ready means that the device is bound to a live entity. Its readings are never stored here.
	// +optional
	Status DeviceStatus `json:"status,omitzero"`
}

// Common implements Object.
func (d *Device) Common() *CommonStatus { return &d.Status.CommonStatus }

// DeviceList is a list of Devices.
// +kubebuilder:object:root=true
type DeviceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Device `json:"items"`
}

// Risk says who may operate a device.
// +kubebuilder:validation:Enum=ordinary;sensitive
type Risk string

// The risks that a manifest can give.
const (
	RiskOrdinary  Risk = "ordinary"
	RiskSensitive Risk = "sensitive"
)

// DeviceSpec refines one entity.
type DeviceSpec struct {
	// Home Assistant's entity id, such as light.desk_lamp, or an adapter's, such as
	// adapter:garden/pump. It is not needed when metadata.name is that of an imported device.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9_]+[.][a-z0-9_]+|adapter:[-a-z0-9]+/[-a-z0-9]+)$')",message="use the entity id as Home Assistant shows it, such as light.desk_lamp"
	Entity string `json:"entity,omitempty"`

	// What people call it, such as "Desk lamp". Home Assistant's name for it when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// Other names that it answers to, beside those set in Home Assistant.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	Aliases []string `json:"aliases,omitempty"`

	// The metadata.name of the zone that it is in. Its area in Home Assistant when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the zone's metadata.name, such as living-room, not what people call it"
	Zone string `json:"zone,omitempty"`

	// Leaves it out of broad commands, such as "turn off the lights". Its own name still reaches it.
	// +optional
	Excluded bool `json:"excluded,omitempty"`

	// Lets "turn everything off" reach this switch or plug. Lights, fans and media players are
	// reached anyway; switches are not, because one of them is the freezer.
	// +optional
	InEverything bool `json:"inEverything,omitempty"`

	// Whether panels draw it. When unset, primary entities are drawn, and hidden, diagnostic and
	// configuration ones are not.
	// +optional
	Shown *bool `json:"shown,omitempty"`

	// Whether speech may name and control it. When unset, it follows the entity's exposure to Assist
	// in Home Assistant.
	// +optional
	Spoken *bool `json:"spoken,omitempty"`

	// Who may operate it: anyone in the home (ordinary), or only a signed-in adult (sensitive), since
	// a voice can be a recording. When unset, unlocking, disarming, opening a garage or gate, scripts
	// and buttons are sensitive, and the rest is ordinary.
	// +optional
	Risk Risk `json:"risk,omitempty"`

	// Words, spoken or typed, may only close, lock, arm or switch it off, and no approval changes
	// that. They cannot run a scene that holds it. Its controls work both ways.
	// +optional
	OneWayByVoice bool `json:"oneWayByVoice,omitempty"`

	// What it draws, for the energy screen.
	// +optional
	Power *PowerModel `json:"power,omitempty"`

	// Bounds that nobody may set it beyond, by capability: "volume: {max: 60}", or
	// "target_temperature: {min: 16, max: 23.5}". Levels are in percent, and temperatures in the
	// household's unit.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(name, name.matches('^[a-z][a-z0-9_]*$'))",message="name each capability in lowercase with underscores, such as volume or target_temperature"
	Limits map[string]Limit `json:"limits,omitempty"`
}

// Limit narrows the range of one capability.
// +kubebuilder:validation:XValidation:rule="has(self.min) || has(self.max)",message="set min, max or both"
// +kubebuilder:validation:XValidation:rule="!has(self.min) || !has(self.max) || self.min <= self.max",message="set min no higher than max"
type Limit struct {
	// The lowest value allowed.
	// +optional
	Min *float64 `json:"min,omitempty"`

	// The highest value allowed.
	// +optional
	Max *float64 `json:"max,omitempty"`
}

// DeviceStatus says what a device is bound to.
type DeviceStatus struct {
	CommonStatus `json:",inline"`

	// The id of the entity that it is bound to. It follows a rename in Home Assistant.
	// +optional
	Entity string `json:"entity,omitempty"`

	// What it can do or tell. These are the names that spec.limits takes.
	// +optional
	// +listType=atomic
	Capabilities []string `json:"capabilities,omitempty"`
}
