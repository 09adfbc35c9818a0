package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// VoiceTraining fine-tunes GPT-SoVITS v2 on a recorded voice. Once it has succeeded, every TTSEngine
// with the runtime gpt-sovits offers a voice of the same name. Deleting it deletes that voice.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="choose a metadata.name of at most 40 lowercase letters, digits and hyphens that starts with a letter, since pods are named after it"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Stage",type=string,JSONPath=".status.stage"
// +kubebuilder:printcolumn:name="Percent",type=integer,JSONPath=".status.percent"
// +kubebuilder:printcolumn:name="Card",type=string,JSONPath=".status.placement.accelerator"
// +kubebuilder:printcolumn:name="Displaces",type=string,JSONPath=".status.displaces[*].engine"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type VoiceTraining struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What to learn from, and what may make way for it.
	// +required
	Spec VoiceTrainingSpec `json:"spec"`

	// How far it is. Ready means that the voice is trained.
	// +optional
	Status VoiceTrainingStatus `json:"status,omitzero"`
}

// Common implements Object.
func (t *VoiceTraining) Common() *CommonStatus { return &t.Status.CommonStatus }

// VoiceTrainingList is a list of VoiceTrainings.
// +kubebuilder:object:root=true
type VoiceTrainingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []VoiceTraining `json:"items"`
}

// TrainingEffort is how long a training goes on.
// +kubebuilder:validation:Enum=quick;standard;thorough
type TrainingEffort string

// The efforts.
const (
	EffortQuick    TrainingEffort = "quick"
	EffortStandard TrainingEffort = "standard"
	EffortThorough TrainingEffort = "thorough"
)

// VoiceTrainingSpec describes a training. A change to recordedVoice, effort, epochs or model begins
// it anew.
type VoiceTrainingSpec struct {
	// The name of the recorded voice whose clips and transcripts it learns from.
	// +required
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z0-9][-a-z0-9]*$`
	RecordedVoice string `json:"recordedVoice"`

	// How long it trains: quick is 4 epochs of SoVITS and 5 of GPT, standard 8 and 15, and thorough
	// 16 and 25.
	// +optional
	// +kubebuilder:default=standard
	Effort TrainingEffort `json:"effort,omitempty"`

	// Replaces the effort's figures.
	// +optional
	Epochs TrainingEpochs `json:"epochs,omitzero"`

	// Stops it and gives its card back. It goes on from its last finished epoch. One that is made
	// paused says what it would displace, and pausing a failed one lets it try again.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// Your go-ahead: the engines that may leave their card while it trains, as status.displaces names
	// them, such as InferenceEngine/language. It never displaces another.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=64
	// +kubebuilder:validation:items:Pattern=`^(TTSEngine|InferenceEngine)/[a-z][-a-z0-9]*$`
	MayDisplace []string `json:"mayDisplace,omitempty"`

	// Trains without a card, which is far slower and displaces nothing.
	// +optional
	OnCPU bool `json:"onCPU,omitempty"`

	// The share of a GPU that it needs. 6,000 MiB when unset.
	// +optional
	Accelerator *AcceleratorRequest `json:"accelerator,omitempty"`

	// The pretrained weights that it starts from, as a TTSEngine's spec.hosted.model.
	// +optional
	// +kubebuilder:default="lj1995/GPT-SoVITS"
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9/][-A-Za-z0-9_./:@+]*$`
	Model string `json:"model,omitempty"`
}

// TrainingEpochs counts passes over the clips.
type TrainingEpochs struct {
	// For SoVITS, which learns how the voice sounds.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=25
	SoVITS int32 `json:"sovits,omitempty"`

	// For GPT, which learns its rhythm and melody.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=50
	GPT int32 `json:"gpt,omitempty"`
}

// TrainingPhase is where a training stands.
type TrainingPhase string

// The phases.
const (
	// TrainingWaiting lacks clips, a card with room, or its turn. Ready's message says which.
	TrainingWaiting TrainingPhase = "Waiting"
	// TrainingNeedsGoAhead would displace an engine that spec.mayDisplace does not name.
	TrainingNeedsGoAhead TrainingPhase = "NeedsGoAhead"
	// TrainingStarting has a place, and its trainer has not reported yet.
	TrainingStarting  TrainingPhase = "Starting"
	TrainingRunning   TrainingPhase = "Running"
	TrainingPaused    TrainingPhase = "Paused"
	TrainingSucceeded TrainingPhase = "Succeeded"
	TrainingFailed    TrainingPhase = "Failed"
)

// VoiceTrainingStatus says how far a training is, and what it costs the household.
type VoiceTrainingStatus struct {
	CommonStatus `json:",inline"`

	// Waiting, NeedsGoAhead, Starting, Running, Paused, Succeeded or Failed.
	// +optional
	Phase TrainingPhase `json:"phase,omitempty"`

	// The stage that it has reached. In order: prepare, text, features, tokens, sovits, gpt, publish.
	// +optional
	Stage string `json:"stage,omitempty"`

	// How much of the work is done, from 0 to 100.
	// +optional
	Percent int32 `json:"percent,omitempty"`

	// How many of the stage's epochs are finished.
	// +optional
	Epoch int32 `json:"epoch,omitempty"`

	// How many epochs the stage has. Only sovits and gpt have any.
	// +optional
	Epochs int32 `json:"epochs,omitempty"`

	// Where it runs, or would.
	// +optional
	Placement *Placement `json:"placement,omitempty"`

	// The engines that leave their card while it trains, or would. They return afterwards.
	// +optional
	// +listType=atomic
	Displaces []Displacement `json:"displaces,omitempty"`

	// Once it has succeeded, what a VoiceProfile's spec.voice takes.
	// +optional
	Voice string `json:"voice,omitempty"`
}

// Displacement is an engine that makes way for a training.
type Displacement struct {
	// As spec.mayDisplace takes it, such as InferenceEngine/language.
	// +required
	Engine string `json:"engine"`

	// What the household has in the meantime, in words.
	// +required
	Meanwhile string `json:"meanwhile"`
}
