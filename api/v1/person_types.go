package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Person is someone who lives in the home, or visits it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova,path=people
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Person struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Who they are.
	// +optional
	// +kubebuilder:default={}
	Spec PersonSpec `json:"spec,omitzero"`

	// Ready means that they can be given a way to sign in.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (p *Person) Common() *CommonStatus { return &p.Status }

// PersonList is a list of people.
// +kubebuilder:object:root=true
type PersonList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Person `json:"items"`
}

// PersonSpec says who someone is.
type PersonSpec struct {
	// What people call them.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`
}
