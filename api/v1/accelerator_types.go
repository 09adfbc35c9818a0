package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Accelerator is one GPU. The node agent makes one for each card that it finds, and it goes with its
// Node. The only field meant for you is spec.budgetMiB.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=nova,shortName=gpu
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=".spec.node"
// +kubebuilder:printcolumn:name="Product",type=string,JSONPath=".status.product"
// +kubebuilder:printcolumn:name="Memory MiB",type=integer,JSONPath=".status.memoryMiB"
// +kubebuilder:printcolumn:name="Used MiB",type=integer,JSONPath=".status.usedMiB"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Usable",type=string,JSONPath=`.status.conditions[?(@.type=="Usable")].status`
// +kubebuilder:printcolumn:name="Placement",type=string,JSONPath=`.status.conditions[?(@.type=="Usable")].message`
// +kubebuilder:printcolumn:name="Budget MiB",type=integer,priority=1,JSONPath=".spec.budgetMiB"
// +kubebuilder:printcolumn:name="Compute",type=string,priority=1,JSONPath=".status.computeCapability"
// +kubebuilder:printcolumn:name="UUID",type=string,priority=1,JSONPath=".spec.uuid"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Accelerator struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Which card this is, and how much of it Nova may use.
	// +required
	Spec AcceleratorSpec `json:"spec"`

	// What the card is and how full. Ready means that its driver answered when its node last
	// reported, and Usable that engines may run on it now.
	// +optional
	Status AcceleratorStatus `json:"status,omitzero"`
}

// Common implements Object.
func (a *Accelerator) Common() *CommonStatus { return &a.Status.CommonStatus }

// AcceleratorList is a list of Accelerators.
// +kubebuilder:object:root=true
type AcceleratorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Accelerator `json:"items"`
}

// AcceleratorSpec identifies a card.
type AcceleratorSpec struct {
	// The card's UUID, as nvidia-smi -L prints it. Pods are pinned to the card by it.
	// +required
	// +kubebuilder:validation:MaxLength=80
	// +kubebuilder:validation:XValidation:rule="self.matches('^GPU-[-A-Za-z0-9]+$')",message="use the UUID that nvidia-smi -L prints, which starts with GPU-"
	UUID string `json:"uuid"`

	// The node that the card is in.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use a node's name as kubectl get nodes prints it"
	Node string `json:"node"`

	// The most memory that Nova's engines may declare on this card, in MiB. With 0, Nova keeps off
	// the card. When unset, 7 GiB of an 8 GiB card, less what other programs use.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1048576
	BudgetMiB *int32 `json:"budgetMiB,omitempty"`
}

// AcceleratorStatus is what the node agent reads from a card. Memory in use is rounded, so that a
// card at rest causes no writes.
type AcceleratorStatus struct {
	CommonStatus `json:",inline"`

	// The card's number on its node, as in nvidia-smi.
	// +optional
	Index int32 `json:"index"`

	// The card's model, such as NVIDIA GeForce GTX 1070.
	// +optional
	Product string `json:"product,omitempty"`

	// All of its memory, in MiB.
	// +optional
	MemoryMiB int32 `json:"memoryMiB,omitempty"`

	// Its CUDA compute capability, such as 6.1.
	// +optional
	ComputeCapability string `json:"computeCapability,omitempty"`

	// The version of the node's NVIDIA driver.
	// +optional
	DriverVersion string `json:"driverVersion,omitempty"`

	// The memory in use by all programs, in MiB, rounded.
	// +optional
	UsedMiB int32 `json:"usedMiB"`

	// The part of that memory that pods use. The rest is used by programs outside Kubernetes.
	// +optional
	// +listType=map
	// +listMapKey=uid
	// +kubebuilder:validation:MaxItems=128
	Pods []PodUse `json:"pods,omitempty"`
}

// PodUse is one pod's use of a card.
type PodUse struct {
	// The pod's metadata.uid.
	// +required
	// +kubebuilder:validation:MaxLength=64
	UID string `json:"uid"`

	// The memory that its processes use, in MiB, rounded.
	// +required
	UsedMiB int32 `json:"usedMiB"`
}
