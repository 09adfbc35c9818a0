package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Webhook posts the household's events to a receiver, signed and in order. It sends them out of Nova,
// so it is declared in a manifest file or with kubectl, and never through Nova.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Events",type=string,JSONPath=".spec.events"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Webhook struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Where events go, and which.
	// +required
	Spec WebhookSpec `json:"spec"`

	// Ready means that no delivery is failing.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (w *Webhook) Common() *CommonStatus { return &w.Status }

// WebhookList is a list of Webhooks.
// +kubebuilder:object:root=true
type WebhookList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Webhook `json:"items"`
}

// WebhookSpec says where events go, and which.
// +kubebuilder:validation:XValidation:rule="has(self.url) != has(self.urlSecretRef)",message="set exactly one of url and urlSecretRef"
type WebhookSpec struct {
	// The receiver's address. One on the internet needs https://. Every adult can read it here.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+([/?].*)?$')",message="use an address such as https://example.org/nova; one with a password in it belongs in urlSecretRef"
	URL string `json:"url,omitempty"`

	// The Secret that holds the receiver's address, for one that has a password or a key in it.
	// +optional
	URLSecretRef *SecretKeyRef `json:"urlSecretRef,omitempty"`

	// The Secret that holds the key which signs each event. nova webhook secret makes one.
	// +required
	SigningSecretRef SecretKeyRef `json:"signingSecretRef"`

	// The types of event to send, such as action.finished, or families such as approval.*.
	// +required
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=64
	Events []string `json:"events"`

	// Minutes for which a failed delivery is tried again, before the Webhook is parked. With 0, the first failure parks it.
	// +optional
	// +kubebuilder:default=1440
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10080
	RetryMinutes *int32 `json:"retryMinutes,omitempty"`
}

// SecretRefs lists the Secrets that delivering takes.
func (s WebhookSpec) SecretRefs() []SecretKeyRef {
	if s.URLSecretRef != nil {
		return []SecretKeyRef{s.SigningSecretRef, *s.URLSecretRef}
	}
	return []SecretKeyRef{s.SigningSecretRef}
}
