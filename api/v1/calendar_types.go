package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Calendar is a calendar that Nova reads, and never changes. Home Assistant's own calendars show
// without one; declare one to give it a name, a colour or a person.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Person",type=string,JSONPath=".spec.person"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Calendar struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Where it comes from, and whose it is.
	// +required
	Spec CalendarSpec `json:"spec"`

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

// CalendarSpec says where a calendar comes from, and whose it is.
// +kubebuilder:validation:XValidation:rule="[has(self.caldav), has(self.ics), has(self.entity)].exists_one(given, given)",message="set exactly one of caldav, ics and entity"
type CalendarSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// The colour that marks its events, such as #2f7d5b. Nova picks one when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=7
	// +kubebuilder:validation:XValidation:rule="self.matches('^#[0-9a-fA-F]{6}$')",message="give a colour such as '#2f7d5b', in quotes"
	Color string `json:"color,omitempty"`

	// The name of the Person whose calendar it is. Only they see and hear it, unless it is shared.
	// When empty, it is the whole household's.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Person string `json:"person,omitempty"`

	// Shows a person's calendar to everyone, wall panels and guests included.
	// +optional
	Shared bool `json:"shared,omitempty"`

	// One of Home Assistant's calendars, such as calendar.family.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^calendar[.][a-z0-9_]+$')",message="give the id of a calendar in Home Assistant, such as calendar.family"
	Entity string `json:"entity,omitempty"`

	// A calendar that is published at an address, as a school's, Google's or Outlook's is.
	// +optional
	ICS *ICSCalendar `json:"ics,omitempty"`

	// An account at a CalDAV server, such as iCloud, Fastmail or Nextcloud.
	// +optional
	CalDAV *CalDAVAccount `json:"caldav,omitempty"`
}

// UsesOutside reports whether the outside workload fetches it.
func (s CalendarSpec) UsesOutside() bool { return s.ICS != nil || s.CalDAV != nil }

// SecretRef is the Secret that fetching it takes, or nil.
func (s CalendarSpec) SecretRef() *SecretKeyRef {
	switch {
	case s.CalDAV != nil:
		return &s.CalDAV.PasswordSecretRef
	case s.ICS != nil:
		return s.ICS.URLSecretRef
	}
	return nil
}

// ICSCalendar is an iCalendar file at an address.
// +kubebuilder:validation:XValidation:rule="has(self.url) != has(self.urlSecretRef)",message="set exactly one of url and urlSecretRef"
type ICSCalendar struct {
	// Its address, starting with https://, webcal:// or http://. Every adult can read it here.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^(https?|webcals?)://[^/@?#]+([/?].*)?$')",message="use an address such as https://example.org/term.ics; one with a password in it belongs in urlSecretRef"
	URL string `json:"url,omitempty"`

	// The Secret that holds its address, for one that is all it takes to read a private calendar.
	// +optional
	URLSecretRef *SecretKeyRef `json:"urlSecretRef,omitempty"`
}

// CalDAVAccount is a login at a CalDAV server.
type CalDAVAccount struct {
	// The server's address, such as https://caldav.icloud.com, or that of one calendar on it.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')",message="use an address such as https://caldav.icloud.com, with no password or query in it"
	URL string `json:"url"`

	// The name to sign in with. At iCloud it is the Apple Account's email address.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Username string `json:"username"`

	// The Secret that holds the password. iCloud takes only an app-specific one.
	// +required
	PasswordSecretRef SecretKeyRef `json:"passwordSecretRef"`

	// Which of the account's calendars to read, by the names that its own app shows. All when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=255
	Calendars []string `json:"calendars,omitempty"`
}
