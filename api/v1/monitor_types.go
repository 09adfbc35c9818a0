package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Monitor reads a feed, a page or a search on a schedule, keeps what it finds as facts, and tells
// someone when that changes.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Every",type=string,JSONPath=".spec.every"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Monitor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What it reads, how often, and whom it tells.
	// +required
	Spec MonitorSpec `json:"spec"`

	// Ready means that it was last read without trouble.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (m *Monitor) Common() *CommonStatus { return &m.Status }

// MonitorList is a list of Monitors.
// +kubebuilder:object:root=true
type MonitorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Monitor `json:"items"`
}

// MonitorSpec says what is read, and who cares.
// +kubebuilder:validation:XValidation:rule="[has(self.feed), has(self.page), has(self.query)].exists_one(given, given)",message="set exactly one of feed, page and query"
type MonitorSpec struct {
	// What people call it, such as School news.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// An RSS, Atom or JSON feed. Nova tells of its new entries.
	// +optional
	Feed *MonitoredFeed `json:"feed,omitempty"`

	// A part of a web page. Nova tells when its text changes.
	// +optional
	Page *MonitoredPage `json:"page,omitempty"`

	// A search of the web, at the Household's SearXNG. Nova tells of results that it has not seen.
	// +optional
	Query *MonitoredQuery `json:"query,omitempty"`

	// Heeds only the entries, results or parts of the page that have one of these words or phrases.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=100
	Containing []string `json:"containing,omitempty"`

	// How often it is read, such as 30m or 24h.
	// +optional
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]{1,5}[hms])+$') || duration(self) >= duration('5m')",message="read it every 5m at the most, to spare its server"
	Every RoutineDuration `json:"every,omitempty"`

	// The name of the Person whose facts these are, which Nova then tells nobody else. The whole
	// household's when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Person string `json:"person,omitempty"`

	// The names of the people to tell of a change. When empty, its person, or else the owners.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	Tell []string `json:"tell,omitempty"`
}

// URL is its feed's or its page's address, and empty for a query.
func (s MonitorSpec) URL() string {
	switch {
	case s.Feed != nil:
		return s.Feed.URL
	case s.Page != nil:
		return s.Page.URL
	}
	return ""
}

// MonitoredFeed is a feed at an address.
type MonitoredFeed struct {
	// Its address.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+([/?].*)?$')",message="use an address such as https://example.org/news.xml, with no password in it"
	URL string `json:"url"`
}

// MonitoredPage is a part of a page, as its server sends it. Nova runs no scripts.
type MonitoredPage struct {
	// Its address.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+([/?].*)?$')",message="use an address such as https://example.org/opening-hours, with no password in it"
	URL string `json:"url"`

	// A CSS selector for the part that matters, such as .price or "#status", in quotes.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Selector string `json:"selector"`
}

// MonitoredQuery is a search.
type MonitoredQuery struct {
	// What to search for.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=200
	Text string `json:"text"`
}
