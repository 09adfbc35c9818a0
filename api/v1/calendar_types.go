package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Calendar is a calendar that Nova reads.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Calendar struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What it is.
	// +optional
	// +kubebuilder:default={}
	Spec CalendarSpec `json:"spec,omitzero"`

	// Ready means that it was last read without trouble.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (c *Calendar) Common() *CommonStatus { return &c.Status }

// CalendarList is a list of Calendars.
// +kubebuilder:object:root=true
type CalendarList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Calendar `json:"items"`
}

// CalendarSpec describes a Calendar.
type CalendarSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`
}
