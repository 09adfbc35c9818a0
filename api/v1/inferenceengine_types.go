package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// InferenceEngine is a model that recognises speech, answers in language, tells voices apart or
// compares texts. The Household picks the one in use for each role.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova,shortName=engine
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="choose a metadata.name of at most 40 lowercase letters, digits and hyphens that starts with a letter, since pods are named after it"
// +kubebuilder:printcolumn:name="Role",type=string,JSONPath=".spec.role"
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
type InferenceEngine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What the model is for, and who runs it.
	// +required
	Spec InferenceEngineSpec `json:"spec"`

	// Where the engine runs and how much memory it takes. Ready means that it has answered.
	// +optional
	Status InferenceEngineStatus `json:"status,omitzero"`
}

// Common implements Object.
func (e *InferenceEngine) Common() *CommonStatus { return &e.Status.CommonStatus }

// InferenceEngineList is a list of InferenceEngines.
// +kubebuilder:object:root=true
type InferenceEngineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []InferenceEngine `json:"items"`
}

// EngineRole is the job that an InferenceEngine does.
// +kubebuilder:validation:Enum=recognition;language;speaker;embedding
type EngineRole string

// The roles.
const (
	RoleRecognition EngineRole = "recognition"
	RoleLanguage    EngineRole = "language"
	RoleSpeaker     EngineRole = "speaker"
	RoleEmbedding   EngineRole = "embedding"
)

// InferenceEngineSpec says what a model is for.
// +kubebuilder:validation:XValidation:rule="has(self.hosted) != has(self.external)",message="set exactly one of hosted, for a model that Nova runs, and external, for a server that you run"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || self.role != 'recognition' || self.hosted.runtime in ['whisper', 'faster-whisper', 'moonshine', 'nemotron']",fieldPath=".hosted.runtime",message="use the runtime whisper, faster-whisper, moonshine or nemotron for recognition"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || self.role != 'language' || self.hosted.runtime == 'llama-server'",fieldPath=".hosted.runtime",message="use the runtime llama-server for language"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || self.role != 'speaker' || self.hosted.runtime in ['sherpa-speaker', 'resemblyzer']",fieldPath=".hosted.runtime",message="use the runtime sherpa-speaker or resemblyzer for speaker"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || self.role != 'speaker' || !has(self.hosted.accelerator)",fieldPath=".hosted.accelerator",message="remove accelerator: a speaker model runs on the CPU"
// +kubebuilder:validation:XValidation:rule="!has(self.external) || self.role != 'speaker' || self.external.protocol == 'nova'",fieldPath=".external.protocol",message="use the protocol nova for speaker"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || self.role != 'embedding' || self.hosted.runtime == 'onnx-embedding'",fieldPath=".hosted.runtime",message="use the runtime onnx-embedding for embedding"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || self.role != 'embedding' || !has(self.hosted.accelerator)",fieldPath=".hosted.accelerator",message="remove accelerator: an embedding model runs on the CPU"
// +kubebuilder:validation:XValidation:rule="!has(self.external) || self.role != 'embedding' || self.external.protocol != 'wyoming'",fieldPath=".external.protocol",message="use the protocol openai or nova for embedding"
// +kubebuilder:validation:XValidation:rule="!has(self.hosted) || !has(self.hosted.cpuFallback) || !has(self.hosted.cpuFallback.runtime) || self.hosted.cpuFallback.runtime in (self.role == 'language' ? ['llama-server'] : ['whisper', 'faster-whisper', 'moonshine', 'nemotron'])",fieldPath=".hosted.cpuFallback.runtime",message="use a runtime for this role: whisper, faster-whisper, moonshine or nemotron for recognition, llama-server for language"
// +kubebuilder:validation:XValidation:rule="!has(self.external) || self.role != 'language' || self.external.protocol == 'openai'",fieldPath=".external.protocol",message="use the protocol openai for language"
type InferenceEngineSpec struct {
	// Its job: recognition turns speech into text, language gets what the parser cannot account for,
	// speaker tells voices apart, and embedding compares texts.
	// +required
	Role EngineRole `json:"role"`

	EngineSource `json:",inline"`
}

// InferenceEngineStatus says where a model runs.
type InferenceEngineStatus struct {
	EngineStatus `json:",inline"`
}
