package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Tariff is what electricity costs.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Tariff struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What it is.
	// +optional
	// +kubebuilder:default={}
	Spec TariffSpec `json:"spec,omitzero"`

	// Ready means that every moment has a price.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (t *Tariff) Common() *CommonStatus { return &t.Status }

// TariffList is a list of Tariffs.
// +kubebuilder:object:root=true
type TariffList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Tariff `json:"items"`
}

// TariffSpec describes a Tariff.
type TariffSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`
}
