package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TTSEngine is an engine that turns text into speech. A VoiceProfile picks the engine and one of its
// voices.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova,shortName=tts
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="choose a metadata.name of at most 40 lowercase letters, digits and hyphens that starts with a letter, since pods are named after it"
// +kubebuilder:validation:XValidation:rule="self.metadata.name != 'stand-by'",message="choose another metadata.name: stand-by is Nova's own small CPU voice"
// +kubebuilder:printcolumn:name="Runtime",type=string,JSONPath=".spec.hosted.runtime"
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=".status.placement.node"
// +kubebuilder:printcolumn:name="Card",type=string,JSONPath=".status.placement.accelerator"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Model",type=string,priority=1,JSONPath=".spec.hosted.model"
// +kubebuilder:printcolumn:name="Declared MiB",type=integer,priority=1,JSONPath=".status.declaredMiB"
// +kubebuilder:printcolumn:name="Measured MiB",type=integer,priority=1,JSONPath=".status.measuredMiB"
// +kubebuilder:printcolumn:name="Address",type=string,priority=1,JSONPath=".spec.external.address"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type TTSEngine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Which model speaks, and who runs it.
	// +required
	Spec TTSEngineSpec `json:"spec"`

	// Where the engine runs, and its voices and settings. Ready means that it has answered.
	// +optional
	Status TTSEngineStatus `json:"status,omitzero"`
}

// Common implements Object.
func (e *TTSEngine) Common() *CommonStatus { return &e.Status.CommonStatus }

// TTSEngineList is a list of TTSEngines.
// +kubebuilder:object:root=true
type TTSEngineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []TTSEngine `json:"items"`
}

// TTSEngineSpec says which model speaks.
// +kubebuilder:validation:XValidation:rule="has(self.hosted) != has(self.external)",message="set exactly one of hosted, for a model that Nova runs, and external, for a server that you run"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || self.hosted.runtime in ['piper', 'kokoro', 'qwen3-tts', 'dots-tts', 'gpt-sovits']",fieldPath=".hosted.runtime",message="use the runtime piper, kokoro, qwen3-tts, dots-tts or gpt-sovits for synthesis"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || !has(self.hosted.cpuFallback) || !has(self.hosted.cpuFallback.runtime) || self.hosted.cpuFallback.runtime in ['piper', 'kokoro', 'qwen3-tts', 'dots-tts', 'gpt-sovits']",fieldPath=".hosted.cpuFallback.runtime",message="use the runtime piper, kokoro, qwen3-tts, dots-tts or gpt-sovits for synthesis"
type TTSEngineSpec struct {
	EngineSource `json:",inline"`
}

// TTSEngineStatus says where a synthesis engine runs and what it offers.
type TTSEngineStatus struct {
	EngineStatus `json:",inline"`

	// The voices that a VoiceProfile can choose from.
	// +optional
	// +listType=atomic
	Voices []Voice `json:"voices,omitempty"`

	// How it comes by a voice: preset voices come with the model, a cloned one imitates a few recorded
	// clips, and a trained one is trained from recordings beforehand.
	// +optional
	VoiceSource VoiceSource `json:"voiceSource,omitempty"`
}

// VoiceSource says how a synthesis engine comes by a voice.
// +kubebuilder:validation:Enum=preset;cloned;trained
type VoiceSource string

// The sources of voices.
const (
	VoicePreset  VoiceSource = "preset"
	VoiceCloned  VoiceSource = "cloned"
	VoiceTrained VoiceSource = "trained"
)

// Voice is one voice of a synthesis engine.
type Voice struct {
	// What a VoiceProfile's spec.voice takes.
	// +required
	Name string `json:"name"`

	// The language that it speaks, such as en-US.
	// +optional
	Language string `json:"language,omitempty"`

	// A few words on how it sounds, such as "British, female".
	// +optional
	Description string `json:"description,omitempty"`
}
