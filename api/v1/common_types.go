package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// ConditionReady is true when the thing works, not merely when its manifest was accepted.
const ConditionReady = "Ready"

// The conditions that the operator adds.
const (
	// ConditionRunning is true when all of an object's pods run as its spec asks.
	ConditionRunning = "Running"
	// ConditionStored is true when a Household's volume is as its spec asks.
	ConditionStored = "Stored"
	// ConditionDefaultSpeech is true when the engines that a Household has by default answer.
	ConditionDefaultSpeech = "DefaultSpeech"
	// ConditionPlaced is true when an engine that asks for a GPU has one.
	ConditionPlaced = "Placed"
	// ConditionWithinBudget is false when an engine uses more of its card than it declares.
	ConditionWithinBudget = "WithinBudget"
	// ConditionStalled is present when only a change to the spec can help.
	ConditionStalled = "Stalled"
	// ConditionUsable is true when engines may run on an Accelerator.
	ConditionUsable = "Usable"
)

// Object is any of Nova's kinds.
// +kubebuilder:object:generate=false
type Object interface {
	metav1.Object
	runtime.Object
	// Common is the part of the status that every kind has.
	Common() *CommonStatus
}

// CommonStatus says whether an object works, and which version of it was judged.
type CommonStatus struct {
	// The metadata.generation that this status describes. While it is behind, your last change has
	// not been judged yet.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Ready is True when it works, False with the cause and remedy when it does not, and Unknown
	// when Nova has not reported lately.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// SecretKeyRef points to one value of a Secret in the same namespace. On one host it is the file
// secrets/NAME/KEY in Nova's data directory.
type SecretKeyRef struct {
	// The Secret's name.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$')",message="give the name of a Secret, such as home-assistant, and keep the secret itself out of manifests"
	Name string `json:"name"`

	// The key within the Secret.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$')",message="give a key of the Secret, such as token, in letters, digits, '-', '_' and '.'"
	Key string `json:"key"`
}

// Path is the value's place under a secrets directory, or empty for a nil reference.
func (r *SecretKeyRef) Path() string {
	if r == nil {
		return ""
	}
	return r.Name + "/" + r.Key
}
