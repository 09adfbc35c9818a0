package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

	// What it is.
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

// RoutineSpec describes a Routine.
type RoutineSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`
}
