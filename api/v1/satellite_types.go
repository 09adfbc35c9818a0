package v1

import (
	"net"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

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
// +kubebuilder:validation:XValidation:rule="[has(self.node), has(self.paired), has(self.esphome), has(self.wyoming)].exists_one(given, given)",message="set exactly one of node, for a pod on a cluster node; 'paired: {}', for a nova-satellite that you run yourself; and esphome or wyoming, for a device that Nova calls"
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

	// Calls an ESPHome voice device, such as Home Assistant Voice PE, which listens for a wake word of its own.
	// +optional
	ESPHome *ESPHomeSatellite `json:"esphome,omitempty"`

	// Calls a Wyoming satellite, with or without a wake word of its own.
	// +optional
	Wyoming *WyomingSatellite `json:"wyoming,omitempty"`

	// A WLED strip that shows what Nova is doing in the satellite's zone.
	// +optional
	WLED *WLEDStrip `json:"wled,omitempty"`
}

// WLEDStrip is a strip of lights that runs WLED. Nova takes it over, and keeps it dark while idle.
type WLEDStrip struct {
	// Its host, such as 192.168.1.50, with a port if that is not 80.
	// +required
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^([A-Za-z0-9][-\\w.]*|\\[[0-9A-Fa-f:.]+\\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?$')",message="give a host with no scheme, such as 192.168.1.50 or wled.lan:80"
	Address string `json:"address"`

	// How bright it is at most, in percent.
	// +optional
	// +kubebuilder:default=50
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Brightness int32 `json:"brightness,omitempty"`
}

// HostPort is the strip's address with its port.
func (s WLEDStrip) HostPort() string { return withPort(s.Address, "80") }

// Dial gives the protocol and host:port of a satellite that Nova calls, and nothing for any other.
func (s SatelliteSpec) Dial() (protocol, address string) {
	switch {
	case s.ESPHome != nil:
		return SatelliteESPHome, withPort(s.ESPHome.Address, "6053")
	case s.Wyoming != nil:
		return SatelliteWyoming, withPort(s.Wyoming.Address, "10700")
	default:
		return "", ""
	}
}

// The protocols in which Nova calls satellites.
const (
	SatelliteESPHome = "esphome"
	SatelliteWyoming = "wyoming"
)

func withPort(address, usual string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	return net.JoinHostPort(strings.Trim(address, "[]"), usual)
}

// ESPHomeSatellite is a device that speaks ESPHome's encrypted native API. Only one client can have
// its microphone, so disable its Assist satellite entity in Home Assistant.
type ESPHomeSatellite struct {
	// Its host, such as 192.168.1.40, with a port if that is not 6053.
	// +required
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^([A-Za-z0-9][-\\w.]*|\\[[0-9A-Fa-f:.]+\\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?$')",message="give a host with no scheme, such as 192.168.1.40 or voice.lan:6053"
	Address string `json:"address"`

	// The Secret that holds the api.encryption.key of its ESPHome configuration.
	// +required
	EncryptionKeySecretRef SecretKeyRef `json:"encryptionKeySecretRef"`

	// The host and port at which the device reaches Nova, to fetch replies. Set it only where that is
	// not the address of Nova's own host, as behind a load balancer or a container's published port.
	// +optional
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^([A-Za-z0-9][-\\w.]*|\\[[0-9A-Fa-f:.]+\\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))$')",message="give a host and port with no scheme, such as 192.168.1.10:7480"
	ReplyAddress string `json:"replyAddress,omitempty"`
}

// WyomingSatellite is a device that speaks Wyoming, which has no encryption and no password. It takes
// one server, so disable it in Home Assistant's Wyoming integration.
type WyomingSatellite struct {
	// Its host, such as 192.168.1.40, with a port if that is not 10700.
	// +required
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^([A-Za-z0-9][-\\w.]*|\\[[0-9A-Fa-f:.]+\\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?$')",message="give a host with no scheme, such as 192.168.1.40 or pi.lan:10700"
	Address string `json:"address"`
}

// NodeSatellite is a satellite that the operator runs.
// +kubebuilder:validation:XValidation:rule="!(has(self.alsa) && has(self.pulse))",message="set alsa or pulse, not both"
// +kubebuilder:validation:XValidation:rule="!(has(self.withholdMicrophone) && self.withholdMicrophone && has(self.pulse))",message="a sound server's socket also gives its microphones, so withholdMicrophone needs alsa"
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

	// Gives the pod no capture device, which leaves a loudspeaker that cannot hear. It needs ALSA.
	// +optional
	WithholdMicrophone bool `json:"withholdMicrophone,omitempty"`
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
