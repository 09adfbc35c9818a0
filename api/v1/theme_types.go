package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Theme changes the design tokens that panels are drawn with. What it leaves out stays as built in.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Theme struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Its colours and shape.
	// +optional
	// +kubebuilder:default={}
	Spec ThemeSpec `json:"spec,omitzero"`

	// Ready means that its text can be read on its backgrounds.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (t *Theme) Common() *CommonStatus { return &t.Status }

// ThemeList is a list of Themes.
// +kubebuilder:object:root=true
type ThemeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Theme `json:"items"`
}

// ThemeSpec holds design tokens.
type ThemeSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// The colours by day, by token: accent: "#3d7a5c".
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(token, token in ['page', 'card', 'well', 'raised', 'line', 'track', 'text', 'text-soft', 'accent', 'on-accent', 'lamp', 'climate', 'air', 'secure', 'other', 'good', 'bad', 'warning-well', 'orb-warm', 'orb-rose', 'orb-deep', 'orb-cool'])",message="name each colour by its token: page, card, well, raised, line, track, text, text-soft, accent, on-accent, lamp, climate, air, secure, other, good, bad, warning-well, orb-warm, orb-rose, orb-deep or orb-cool"
	Light map[string]Colour `json:"light,omitempty"`

	// The colours after sunset, by token.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(token, token in ['page', 'card', 'well', 'raised', 'line', 'track', 'text', 'text-soft', 'accent', 'on-accent', 'lamp', 'climate', 'air', 'secure', 'other', 'good', 'bad', 'warning-well', 'orb-warm', 'orb-rose', 'orb-deep', 'orb-cool'])",message="name each colour by its token: page, card, well, raised, line, track, text, text-soft, accent, on-accent, lamp, climate, air, secure, other, good, bad, warning-well, orb-warm, orb-rose, orb-deep or orb-cool"
	Dark map[string]Colour `json:"dark,omitempty"`

	// How round the corners of cards are, in pixels. 22 when unset.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=40
	Radius *int32 `json:"radius,omitempty"`
}

// Colour is written "#rrggbb".
// +kubebuilder:validation:MaxLength=7
// +kubebuilder:validation:XValidation:rule="self.matches('^#[0-9a-fA-F]{6}$')",message="write a colour as #rrggbb, in quotes, since YAML takes # for a comment"
type Colour string
