package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// App is another of the household's web apps, which Nova lists and can sign people in to.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=".spec.url"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Where it is, and who may use it.
	// +required
	Spec AppSpec `json:"spec"`

	// Ready means that everyone it names exists.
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

	// A few words under its name, such as "Family photos".
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Description string `json:"description,omitempty"`

	// The address at which a browser opens it, such as https://photos.example.net.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://([-.A-Za-z0-9]+|[[][:0-9A-Fa-f]+[]])(:[0-9]+)?(/[-._~/A-Za-z0-9]*)?$')",message="give an address such as https://photos.example.net or https://apps.example.net/photos, with no query"
	URL string `json:"url"`

	// Its picture in the launcher. Its initial when empty.
	// +optional
	// +kubebuilder:validation:Enum=photos;films;music;books;files;calendar;recipes;money;games;cameras;network;home
	Icon string `json:"icon,omitempty"`

	// Everyone in these roles may use it. Owners always may, and adults do when neither roles nor
	// people are given.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=4
	Roles []Role `json:"roles,omitempty"`

	// These people may use it too, each by the Person's metadata.name.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	People []string `json:"people,omitempty"`

	// Lets the app's reverse proxy ask Nova who is there, so that Nova is its sign-in. Without
	// this, roles and people only decide who sees it in the launcher.
	// +optional
	ForwardAuth bool `json:"forwardAuth,omitempty"`

	// Allows forwardAuth for an app under Nova's own host name. Browsers do not keep such apps
	// apart, so its scripts could control the house as whoever has it open. A host name of its own
	// is safer.
	// +optional
	TrustOnSameHost bool `json:"trustOnSameHost,omitempty"`
}
