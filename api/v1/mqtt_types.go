package v1

// MQTTAdapter maps devices to a broker's topics.
// +kubebuilder:validation:XValidation:rule="!has(self.passwordSecretRef) || has(self.username)",message="set the username that goes with the password"
// +kubebuilder:validation:XValidation:rule="!has(self.authoritySecretRef) || has(self.tls) && self.tls",message="set tls to true, or remove authoritySecretRef"
type MQTTAdapter struct {
	// The broker's host:port, such as 192.168.1.30:1883.
	// +required
	Broker HostPort `json:"broker"`

	// Connects over TLS, which brokers usually offer on port 8883.
	// +optional
	TLS bool `json:"tls,omitempty"`

	// The Secret that holds, as PEM, the authority that signed the broker's certificate. The
	// system's authorities count when unset.
	// +optional
	AuthoritySecretRef *SecretKeyRef `json:"authoritySecretRef,omitempty"`

	// The user name that the broker asks for.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Username string `json:"username,omitempty"`

	// The Secret that holds that user's password.
	// +optional
	PasswordSecretRef *SecretKeyRef `json:"passwordSecretRef,omitempty"`

	// The devices on the broker.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=128
	Devices []MQTTDevice `json:"devices,omitempty"`
}

// MQTTDevice is one device on a broker.
type MQTTDevice struct {
	// The last part of its name in the house, such as fogger.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="use lowercase letters, digits and hyphens, such as pond-pump"
	Name string `json:"name"`

	// What people call it. Its name, with spaces for hyphens, when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=100
	DisplayName string `json:"displayName,omitempty"`

	// Other names that it answers to.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=100
	Aliases []string `json:"aliases,omitempty"`

	// The metadata.name of the zone that it is in.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`

	// What sort of thing it is, so that "the lights" finds a light. Leave it out for anything else.
	// +optional
	// +kubebuilder:validation:Enum=light;switch;fan;cover;valve;lock;humidifier;sensor;binary_sensor
	Kind string `json:"kind,omitempty"`

	// Narrows the kind, as in Home Assistant: garage, blind, moisture.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Class string `json:"class,omitempty"`

	// Where it says whether it is online. Without this it counts as reachable while the broker is.
	// +optional
	Availability *MQTTAvailability `json:"availability,omitempty"`

	// What it can do or tell, the most used first.
	// +required
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	Capabilities []MQTTCapability `json:"capabilities"`
}

// MQTTField is a value's place in the messages of a topic.
type MQTTField struct {
	// The topic, with no wildcard.
	// +required
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[^#+]+$')",message="give one whole topic, with no + or #"
	Topic string `json:"topic"`

	// The keys that lead to the value in a JSON message, joined by dots, such as tank.level. The
	// whole message is the value when this is empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Path string `json:"path,omitempty"`
}

// MQTTAvailability is where a device says whether it is online.
type MQTTAvailability struct {
	MQTTField `json:",inline"`

	// The value that means online, in any letter case. Any other means that it is not.
	// +optional
	// +kubebuilder:default=online
	// +kubebuilder:validation:MaxLength=255
	Online string `json:"online,omitempty"`
}

// MQTTCapability is one thing that a device can do or tell.
// +kubebuilder:validation:XValidation:rule="[has(self.toggle), has(self.range), has(self.choice), has(self.reading)].exists_one(set, set)",message="set exactly one of toggle, range, choice and reading"
// +kubebuilder:validation:XValidation:rule="has(self.command) != has(self.reading)",message="give a toggle, a range or a choice its command, and a reading none"
// +kubebuilder:validation:XValidation:rule="!has(self.command) || self.command.topic != self.state.topic",message="give command another topic than state, or Nova would take its own message for the device's"
type MQTTCapability struct {
	// Its name, which is shown and said with spaces, such as mist_level. Nova need not have heard of it.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z][a-z0-9_]*$')",message="use lowercase with underscores, such as mist_level"
	Name string `json:"name"`

	// Other words for it.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=100
	Aliases []string `json:"aliases,omitempty"`

	// The unit of a range or a reading, such as % or rpm.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	Unit string `json:"unit,omitempty"`

	// Setting it needs a signed-in adult's tap.
	// +optional
	Sensitive bool `json:"sensitive,omitempty"`

	// It is on or off. Write "toggle: {}" for a device that says ON and OFF.
	// +optional
	Toggle *MQTTToggle `json:"toggle,omitempty"`

	// It is a number that can be set.
	// +optional
	Range *MQTTRange `json:"range,omitempty"`

	// It is one of several options.
	// +optional
	Choice *MQTTChoice `json:"choice,omitempty"`

	// It can only be read. Write "reading: {}" for a number or a text.
	// +optional
	Reading *MQTTReading `json:"reading,omitempty"`

	// Where the device reports it. An action is verified by this alone.
	// +required
	State MQTTField `json:"state"`

	// Where the device is told a new value.
	// +optional
	Command *MQTTField `json:"command,omitempty"`
}

// MQTTToggle gives a device's words for on and off.
// +kubebuilder:validation:XValidation:rule="self.onPayload != self.offPayload",message="give on and off different payloads"
type MQTTToggle struct {
	// What stands for on.
	// +optional
	// +kubebuilder:default="ON"
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	OnPayload string `json:"onPayload,omitempty"`

	// What stands for off.
	// +optional
	// +kubebuilder:default="OFF"
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	OffPayload string `json:"offPayload,omitempty"`
}

// MQTTRange bounds a number.
// +kubebuilder:validation:XValidation:rule="self.min < self.max",message="set min below max"
type MQTTRange struct {
	// The lowest value.
	// +required
	Min float64 `json:"min"`

	// The highest value.
	// +required
	Max float64 `json:"max"`

	// The smallest change. It is 1 when unset.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Step float64 `json:"step,omitempty"`

	// The device's own whole number for max, where it counts otherwise: 254 for many lamps.
	// +optional
	// +kubebuilder:validation:Minimum=1
	FullScale int32 `json:"fullScale,omitempty"`
}

// MQTTChoice lists a capability's options.
type MQTTChoice struct {
	// The options, as they are shown and said.
	// +required
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=100
	Options []string `json:"options"`

	// What the device calls an option, where that is something else.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	Payloads map[string]string `json:"payloads,omitempty"`
}

// MQTTReading says how to read a value.
type MQTTReading struct {
	// Makes it a yes or no, which is yes for this value alone.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	OnPayload string `json:"onPayload,omitempty"`
}
