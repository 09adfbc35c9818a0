package v1

// NATSSettings publishes the household's events to a NATS JetStream stream.
// +kubebuilder:validation:XValidation:rule="has(self.username) == has(self.passwordSecretRef)",message="set username and passwordSecretRef together"
// +kubebuilder:validation:XValidation:rule="!has(self.authoritySecretRef) || self.url.startsWith('tls:')",message="authoritySecretRef needs a url that starts with tls://"
type NATSSettings struct {
	// The server, such as nats://nats.home.arpa:4222, or tls://nats.home.arpa:4222 to require TLS.
	// +required
	// +kubebuilder:validation:MaxLength=300
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^(nats|tls)://[^/@?#, ]+:[0-9]{1,5}$')",message="use an address with its port, such as nats://nats.home.arpa:4222; a login goes in username and passwordSecretRef"
	URL string `json:"url"`

	// The stream. Nova makes it if it is missing, and never changes one that exists.
	// +optional
	// +kubebuilder:default=NOVA
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-A-Za-z0-9_]+$')",message="use letters, digits, hyphens and underscores, such as NOVA"
	Stream string `json:"stream,omitempty"`

	// What comes before an event's type in its subject, as in nova.events.action.finished.
	// +optional
	// +kubebuilder:default=nova.events
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-A-Za-z0-9_]+([.][-A-Za-z0-9_]+)*$')",message="use words joined by dots, with no wildcard, such as nova.events"
	SubjectPrefix string `json:"subjectPrefix,omitempty"`

	// The types of event to publish, such as action.finished, or families such as approval.*. All when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=64
	Events []string `json:"events,omitempty"`

	// Whom Nova logs in as.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Username string `json:"username,omitempty"`

	// The Secret that holds that user's password.
	// +optional
	PasswordSecretRef *SecretKeyRef `json:"passwordSecretRef,omitempty"`

	// The Secret that holds, as PEM, the authority of a server whose certificate is not publicly trusted.
	// +optional
	AuthoritySecretRef *SecretKeyRef `json:"authoritySecretRef,omitempty"`
}

// SecretRefs lists the Secrets that connecting takes. The settings may be nil.
func (s *NATSSettings) SecretRefs() (refs []SecretKeyRef) {
	if s == nil {
		return nil
	}
	for _, ref := range []*SecretKeyRef{s.PasswordSecretRef, s.AuthoritySecretRef} {
		if ref != nil {
			refs = append(refs, *ref)
		}
	}
	return refs
}
