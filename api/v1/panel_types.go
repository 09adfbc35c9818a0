package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Panel is a screen on a wall. A browser that was paired under its name follows it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:validation:XValidation:rule="!has(self.spec) || !has(self.spec.node) || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="with spec.node, choose a metadata.name of at most 40 lowercase letters, digits and hyphens that starts with a letter, since pods are named after it"
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=".spec.zone"
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=".spec.node.name"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Panel struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What it shows.
	// +optional
	// +kubebuilder:default={}
	Spec PanelSpec `json:"spec,omitzero"`

	// Ready means that its zone and theme exist and, with a node, that its kiosk shows it.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (p *Panel) Common() *CommonStatus { return &p.Status }

// PanelList is a list of Panels.
// +kubebuilder:object:root=true
type PanelList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Panel `json:"items"`
}

// PanelSpec says what a panel shows.
type PanelSpec struct {
	// What people call it, such as "Hall panel".
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// The zone that it hangs in, which it returns to at rest. The whole house when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the zone's metadata.name, such as living-room"
	Zone string `json:"zone,omitempty"`

	// The Theme that it wears. The Household's when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the Theme's metadata.name, such as sage"
	Theme string `json:"theme,omitempty"`

	// Drops shadows, glows and motion, for a slow device. The layout and the controls stay the same.
	// +optional
	Lite bool `json:"lite,omitempty"`

	// At rest the orb fills the screen, as suits a 7-inch panel. A touch brings the controls back.
	// +optional
	Face bool `json:"face,omitempty"`

	// Runs a kiosk as a pod on the cluster node that has the screen. It pairs itself.
	// +optional
	Node *NodePanel `json:"node,omitempty"`
}

// NodePanel is a kiosk that the operator runs.
type NodePanel struct {
	// The node that has the screen. It must run no desktop of its own.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use a node's name as kubectl get nodes prints it"
	Name string `json:"name"`

	// The sound card with its loudspeaker and microphone, as /proc/asound/cards names it in brackets,
	// such as Speakerphone. The first card when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	SoundCard string `json:"soundCard,omitempty"`
}
