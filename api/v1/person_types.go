package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Person is someone who lives in the home, or visits it. Passwords and PINs are never in a
// manifest: send them a link from nova login-link --person, and they choose their own.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova,path=people
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Role",type=string,JSONPath=".spec.role"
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

// Role is a person's place in the household.
// +kubebuilder:validation:Enum=owner;adult;child;guest
type Role string

// The roles.
const (
	RoleOwner Role = "owner"
	RoleAdult Role = "adult"
	RoleChild Role = "child"
	RoleGuest Role = "guest"
)

// PersonSpec says who someone is.
// +kubebuilder:validation:XValidation:rule="!has(self.limits) || !has(self.role) || self.role in ['child', 'guest']",message="only a child or a guest can have limits; take them out, or change the role"
type PersonSpec struct {
	// What people call them. They can sign in by this name too.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// What they may do. A child or a guest works ordinary controls and talks to Nova, and a guest
	// cannot make tokens. An adult also unlocks doors, sees the activity and changes the
	// configuration. An owner also manages people and apps. The Person named owner is always one.
	// +optional
	// +kubebuilder:default=guest
	Role Role `json:"role,omitempty"`

	// When their access ends, such as 2027-01-03T12:00:00Z for a weekend guest. Never when empty,
	// and never for the Person named owner.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`

	// Where and when a child or a guest may change things, while signed in as themselves.
	// +optional
	Limits *PersonLimits `json:"limits,omitempty"`

	// What they may do beyond their role and their limits. Removing one revokes it at once.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Grants []Grant `json:"grants,omitempty"`

	// Their login at Tailscale, such as sam@example.com. Where Nova is set to trust Tailscale, it
	// signs them in without a password.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^([^@ ]+@[^@ ]+)?$')",message="use the login as Tailscale shows it, such as sam@example.com"
	TailscaleLogin string `json:"tailscaleLogin,omitempty"`
}
