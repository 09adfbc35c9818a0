package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// VoiceProfile is who the assistant is: its name, manner and voice. The Household picks the one in
// use, and a change takes effect on the next turn.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Assistant",type=string,JSONPath=".spec.assistantName"
// +kubebuilder:printcolumn:name="Engine",type=string,JSONPath=".spec.ttsEngine"
// +kubebuilder:printcolumn:name="Voice",type=string,JSONPath=".spec.voice"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Wake words",type=string,priority=1,JSONPath=".spec.wakeWords"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type VoiceProfile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// The assistant's name, manner and voice.
	// +optional
	// +kubebuilder:default={}
	Spec VoiceProfileSpec `json:"spec,omitzero"`

	// Ready means that the profile can be used.
	// +optional
	Status VoiceProfileStatus `json:"status,omitzero"`
}

// Common implements Object.
func (p *VoiceProfile) Common() *CommonStatus { return &p.Status.CommonStatus }

// VoiceProfileList is a list of VoiceProfiles.
// +kubebuilder:object:root=true
type VoiceProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []VoiceProfile `json:"items"`
}

// VoiceProfileSpec describes the assistant.
type VoiceProfileSpec struct {
	// What the assistant calls itself.
	// +optional
	// +kubebuilder:default=Nova
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	AssistantName string `json:"assistantName,omitempty"`

	// The words that get its attention; its name when empty. They are matched in the transcript, so
	// any word works untrained. One that is rare in conversation works best.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=64
	// +kubebuilder:validation:items:XValidation:rule="self.matches('\\\\pL')",message="spell the wake word in letters, as it is said"
	WakeWords []string `json:"wakeWords,omitempty"`

	// Seconds after a reply in which a further request, in any room, needs no wake word. Only what
	// Nova fully understands counts as one. With 0, that leaves the answer to its own question, and words
	// that come within 4 s of a request, in the same room.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=300
	// +optional
	FollowUpSeconds *int32 `json:"followUpSeconds,omitempty"`

	// The share of its volume, in percent, that media in a room keeps while the assistant listens and
	// answers there. With 100, media is left alone.
	// +kubebuilder:default=30
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	DuckPercent *int32 `json:"duckPercent,omitempty"`

	// For a trial beside another assistant: requests that Nova picks out of a room's sound are
	// understood and recorded, for nova why, and neither done nor answered. Typing, a talk button and
	// a device's own wake word work as ever.
	// +optional
	Shadow bool `json:"shadow,omitempty"`

	// How the assistant is spoken of, such as "she/her" or "it/its". The language model is told.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Pronouns string `json:"pronouns,omitempty"`

	// How the language model should word its answers, such as "Warm and brief." It changes nothing
	// about what may be done.
	// +optional
	// +kubebuilder:validation:MaxLength=2000
	Style string `json:"style,omitempty"`

	// The TTSEngine that speaks. When empty, the one named "voice", or else the only one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the TTSEngine's metadata.name, such as voice"
	TTSEngine string `json:"ttsEngine,omitempty"`

	// One of the voices in that engine's status.voices. Its first when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Voice string `json:"voice,omitempty"`

	// Values for the settings in that engine's status.settings. Put numbers in quotes: speed: "1.1".
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Settings map[string]string `json:"settings,omitempty"`

	// Tunes speech recognition.
	// +optional
	Recognition Recognition `json:"recognition,omitzero"`
}

// Recognition tunes speech recognition.
type Recognition struct {
	// Words for the recogniser to favour, such as the names of people and pets. The names of zones
	// and devices are favoured already.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=64
	Vocabulary []string `json:"vocabulary,omitempty"`

	// Takes steady noise out of speech before a hosted engine recognises it. Try it in a loud room:
	// elsewhere it can do more harm than good.
	// +optional
	SuppressNoise bool `json:"suppressNoise,omitempty"`
}

// VoiceProfileStatus says whether a profile can be used.
type VoiceProfileStatus struct {
	CommonStatus `json:",inline"`
}
