package v1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Zone is a room, a floor or any other named part of the home. Home Assistant's areas and floors
// are zones already: a Zone with the name of one (see nova discover) refines it, and any other name
// makes a new zone.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:validation:XValidation:rule="!has(self.spec) || !has(self.spec.parent) || self.spec.parent != self.metadata.name",fieldPath=".spec.parent",message="a zone cannot be inside itself; name the zone around it, or remove parent"
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Parent",type=string,JSONPath=".spec.parent"
// +kubebuilder:printcolumn:name="Devices",type=integer,JSONPath=".status.devices"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Excluded",type=boolean,priority=1,JSONPath=".spec.excluded"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Zone struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What the zone is called and where it lies. An imported zone keeps what you leave out.
	// +optional
	// +kubebuilder:default={}
	Spec ZoneSpec `json:"spec,omitzero"`

	// Ready means that the zone answers to its name.
	// +optional
	Status ZoneStatus `json:"status,omitzero"`
}

// Common implements Object.
func (z *Zone) Common() *CommonStatus { return &z.Status.CommonStatus }

// ZoneList is a list of Zones.
// +kubebuilder:object:root=true
type ZoneList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Zone `json:"items"`
}

// ZoneSpec says what a zone is called and where it lies. Devices and zones name the zone that they
// are in; a zone does not list its members.
type ZoneSpec struct {
	// What people call it, such as "Living room". When empty, Home Assistant's name for it, or else
	// metadata.name.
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

	// The metadata.name of the zone around this one. Zones nest up to 16 deep. When empty, an
	// imported area stays on its floor, and any other zone lies directly in the home.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the parent zone's metadata.name, such as floor-upstairs, not what people call it"
	Parent string `json:"parent,omitempty"`

	// Leaves the zone out of broad commands to the zones around it: "turn off the lights upstairs"
	// then skips the nursery. Commands that name the zone still reach it.
	// +optional
	Excluded bool `json:"excluded,omitempty"`

	// Lets satellites in this very zone take commands with no wake word: "act" carries them out, and
	// "shadow" only records what would have been done. Only an ordinary action counts, said by itself
	// with every word understood. A television can say one too, so try "shadow" first.
	// +optional
	Wakeless Wakeless `json:"wakeless,omitempty"`

	// Has Nova hold a temperature here. Off when absent.
	// +optional
	Climate *ClimatePolicy `json:"climate,omitempty"`

	// Has lamps that are on follow the time of day. Off when absent.
	// +optional
	Lighting *LightingPolicy `json:"lighting,omitempty"`

	// Ways to set the zone with one touch. The zones inside it have them too, unless they have their
	// own of the same name. On, Bright and Soft are built in, and a preset of that name replaces one.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	Presets []Preset `json:"presets,omitempty"`
}

// Preset is a named set of values for a zone's devices.
type Preset struct {
	// What people call it, such as "Evening".
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	Name string `json:"name"`

	// What it sets. A setting for a device takes the place of all those for its kind.
	// +required
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	Settings []PresetSetting `json:"settings"`
}

// PresetSetting sets one capability, of one device or of every device of a kind.
// +kubebuilder:validation:XValidation:rule="has(self.device) != has(self.kind)",message="set either device, such as light.desk-lamp, or kind, such as light"
type PresetSetting struct {
	// The metadata.name of one device.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Device string `json:"device,omitempty"`

	// A kind of device, such as light or cover. It reaches those in the zone that have the
	// capability, and that are not excluded from broad commands.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	Kind string `json:"kind,omitempty"`

	// What to set, such as power, brightness, color_temperature or position.
	// +required
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z][a-z0-9_]*$')",message="name the capability in lowercase with underscores, such as brightness or color_temperature"
	Capability string `json:"capability"`

	// What to set it to: true or false, a number, one of its choices, or a colour as "#rrggbb". A
	// command takes none.
	// +optional
	Value *apiextensionsv1.JSON `json:"value,omitempty"`
}

// Wakeless is what becomes of a command that has no wake word.
// +kubebuilder:validation:Enum=act;shadow
type Wakeless string

// The ways to take such a command.
const (
	WakelessAct    Wakeless = "act"
	WakelessShadow Wakeless = "shadow"
)

// ZoneStatus says whether a zone is live.
type ZoneStatus struct {
	CommonStatus `json:",inline"`

	// How many devices are in it.
	// +optional
	Devices int32 `json:"devices,omitempty"`
}
