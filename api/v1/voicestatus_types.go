package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// StandByVoice names the small CPU voice that answers whenever the chosen TTSEngine cannot. It has
// no object, and no TTSEngine may take its name.
const StandByVoice = "stand-by"

// VoicePhase is how far a change of the synthesis engine has come.
// +kubebuilder:validation:Enum=Draining;Unloading;Loading;Warming;Switching;Ready;Failed
type VoicePhase string

// The phases, in the order of a change. A rollback goes through the same.
const (
	// VoiceDraining lets the old engine finish its replies.
	VoiceDraining VoicePhase = "Draining"
	// VoiceUnloading waits until the old engine's pod or process is gone.
	VoiceUnloading VoicePhase = "Unloading"
	// VoiceLoading downloads and loads the new engine.
	VoiceLoading VoicePhase = "Loading"
	// VoiceWarming waits for its first sound.
	VoiceWarming VoicePhase = "Warming"
	// VoiceSwitching gives it new replies, while the stand-by finishes its own.
	VoiceSwitching VoicePhase = "Switching"
	// VoiceReady is the end of a change.
	VoiceReady VoicePhase = "Ready"
	// VoiceFailed has no engine that works, and none to go back to.
	VoiceFailed VoicePhase = "Failed"
)

// VoiceStatus says which synthesis engine speaks, and how far a change of it has come.
type VoiceStatus struct {
	// A change goes through Draining, Unloading, Loading, Warming and Switching to Ready, and so does
	// a rollback. Failed means that the engine does not work, and there is none to go back to.
	// +required
	Phase VoicePhase `json:"phase"`

	// The TTSEngine that the VoiceProfile in use asks for.
	// +optional
	Chosen string `json:"chosen,omitempty"`

	// The TTSEngine that answers now, or "stand-by" for the small CPU voice. Empty when none can.
	// +optional
	Speaking string `json:"speaking,omitempty"`

	// Which voice answers and why, in words.
	// +optional
	Message string `json:"message,omitempty"`

	// Present while the chosen engine is set aside. It is tried again when its spec changes, or when
	// it is chosen anew.
	// +optional
	RolledBack *VoiceRollback `json:"rolledBack,omitempty"`

	// Why the phase is Failed.
	// +optional
	Failure string `json:"failure,omitempty"`

	// The engine that the phase is about: the old one until Loading, and the new one from then on.
	// +optional
	Resident *VoiceEngine `json:"resident,omitempty"`

	// The last engine that worked, to which a failed change goes back.
	// +optional
	LastGood *VoiceEngine `json:"lastGood,omitempty"`

	// Whether the small CPU voice is kept running.
	// +optional
	StandBy bool `json:"standBy,omitempty"`

	// Counts the loads, so that a report on an earlier one is not taken for the present one.
	// +optional
	Loads int64 `json:"loads,omitempty"`

	// When the phase is given up. It is absent while the wait is no fault of the engine's.
	// +optional
	Deadline *metav1.Time `json:"deadline,omitempty"`
}

// VoiceEngine is one version of a TTSEngine.
type VoiceEngine struct {
	// The TTSEngine's name.
	// +required
	Name string `json:"name"`

	// Its spec at the time.
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec EngineSource `json:"spec"`
}

// VoiceRollback is a change that failed.
type VoiceRollback struct {
	// The engine that did not warm.
	// +required
	From VoiceEngine `json:"from"`

	// What went wrong.
	// +required
	Reason string `json:"reason"`
}
