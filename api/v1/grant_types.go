package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PersonLimits narrows what someone may change.
type PersonLimits struct {
	// The zones in which they may change things, with the zones inside those. Everywhere when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Zones []string `json:"zones,omitempty"`

	// When they may. At other times they can only switch things off. Always when empty.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Hours []Hours `json:"hours,omitempty"`
}

// Hours is a part of the day, on the household's clock.
// +kubebuilder:validation:XValidation:rule="self.from != self.until",message="set until to another time than from"
type Hours struct {
	// When it begins, such as "07:00".
	// +required
	From ClockTime `json:"from"`

	// When it ends, which may be after midnight.
	// +required
	Until ClockTime `json:"until"`

	// The days on which it begins. Every day when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=7
	Days []RoutineDay `json:"days,omitempty"`
}

// Grant lets one person set one capability of some devices.
// +kubebuilder:validation:XValidation:rule="has(self.devices) && size(self.devices) > 0 || has(self.zones) && size(self.zones) > 0",message="name the devices or the zones that the grant is for"
type Grant struct {
	// What it is for, such as Cleaning. Its uses are counted under this name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// What they may set, such as locked, open or power.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z][a-z0-9_]*$')",message="name one capability in lowercase with underscores, such as locked"
	Capability string `json:"capability"`

	// The devices that it is for.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Devices []string `json:"devices,omitempty"`

	// It is also for every device in these zones.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Zones []string `json:"zones,omitempty"`

	// When it holds. Always when empty.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Hours []Hours `json:"hours,omitempty"`

	// How many times it may be used in all. Any number when empty.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	Uses *int32 `json:"uses,omitempty"`

	// When it expires, such as 2027-01-03T12:00:00Z. Never when empty.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
}
