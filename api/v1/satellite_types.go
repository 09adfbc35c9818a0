package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Satellite is a microphone and loudspeaker in a room.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="choose a metadata.name of at most 40 lowercase letters, digits and hyphens that starts with a letter, since pods are named after it"
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=".spec.zone"
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=".spec.node.name"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Satellite struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Where the satellite is and how it runs.
	// +required
	Spec SatelliteSpec `json:"spec"`

	// Ready means that the satellite is connected and its sound devices work.
	// +optional
	Status SatelliteStatus `json:"status,omitzero"`
}

// Common implements Object.
func (s *Satellite) Common() *CommonStatus { return &s.Status.CommonStatus }

// SatelliteList is a list of Satellites.
// +kubebuilder:object:root=true
type SatelliteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Satellite `json:"items"`
}

// SatelliteSpec says where a satellite is and how it runs.
// +kubebuilder:validation:XValidation:rule="[has(self.node), has(self.paired)].exists_one(given, given)",message="set exactly one of node, for a pod on a cluster node, and 'paired: {}', for a nova-satellite that you run yourself"
type SatelliteSpec struct {
	// The metadata.name of the zone that it is in. "Turn on the lights", said to it, means this zone.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the zone's metadata.name, such as living-room, not what people call it"
	Zone string `json:"zone"`

	// Runs it as a pod on the cluster node that has the sound devices.
	// +optional
	Node *NodeSatellite `json:"node,omitempty"`

	// Expects a nova-satellite that you run yourself, with a certificate for this Satellite's name.
	// Write it as "paired: {}".
	// +optional
	Paired *PairedSatellite `json:"paired,omitempty"`
}

// NodeSatellite is a satellite that the operator runs.
// +kubebuilder:validation:XValidation:rule="!(has(self.alsa) && has(self.pulse))",message="set alsa or pulse, not both"
type NodeSatellite struct {
	// The node that has the sound devices.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use a node's name as kubectl get nodes prints it"
	Name string `json:"name"`

	// Uses the sound devices directly, which suits a node with no desktop. With neither alsa nor
	// pulse, ALSA's default devices are used.
	// +optional
	ALSA *ALSA `json:"alsa,omitempty"`

	// Goes through PulseAudio or PipeWire, for a node where one of them owns the sound devices.
	// +optional
	Pulse *Pulse `json:"pulse,omitempty"`
}

// ALSA names sound devices on a node.
type ALSA struct {
	// The microphone, as arecord -L lists it, such as plughw:CARD=Speakerphone. The default when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Input string `json:"input,omitempty"`

	// The loudspeaker, as aplay -L lists it. The default when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Output string `json:"output,omitempty"`
}

// Pulse names a PulseAudio or PipeWire server on a node.
type Pulse struct {
	// The server's socket on the node, such as /run/user/1000/pulse/native.
	// +required
	// +kubebuilder:validation:MaxLength=107
	// +kubebuilder:validation:XValidation:rule="self.matches('^(/[^/]+){2,}$') && !self.contains('/..')",message="give the socket's full path on the node, such as /run/user/1000/pulse/native"
	Socket string `json:"socket"`

	// The number of the user who owns the socket. The pod runs as that user.
	// +optional
	// +kubebuilder:default=1000
	// +kubebuilder:validation:Minimum=1
	UserID int32 `json:"userID,omitempty"`

	// The microphone, as pactl list short sources names it. The default when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Input string `json:"input,omitempty"`

	// The loudspeaker, as pactl list short sinks names it. The default when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Output string `json:"output,omitempty"`
}

// PairedSatellite is a satellite that dials in with its own certificate.
type PairedSatellite struct{}

// SatelliteStatus says whether a satellite is connected.
type SatelliteStatus struct {
	CommonStatus `json:",inline"`
}
