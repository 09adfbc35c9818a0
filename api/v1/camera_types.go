package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Camera is a camera that Nova shows, and may record.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Camera struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What it is.
	// +optional
	// +kubebuilder:default={}
	Spec CameraSpec `json:"spec,omitzero"`

	// Ready means that its picture is arriving.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (c *Camera) Common() *CommonStatus { return &c.Status }

// CameraList is a list of Cameras.
// +kubebuilder:object:root=true
type CameraList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Camera `json:"items"`
}

// CameraSpec describes a Camera.
type CameraSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`
}
