package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// App is another of the household's web apps, which Nova lists and can sign people in to.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Where it is, and who may use it.
	// +optional
	// +kubebuilder:default={}
	Spec AppSpec `json:"spec,omitzero"`

	// Ready means that it is listed.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (a *App) Common() *CommonStatus { return &a.Status }

// AppList is a list of Apps.
// +kubebuilder:object:root=true
type AppList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []App `json:"items"`
}

// AppSpec says where an app is, and who may use it.
type AppSpec struct {
	// What the launcher calls it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`
}
