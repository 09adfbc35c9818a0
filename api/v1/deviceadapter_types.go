package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DeviceAdapter brings in devices that Home Assistant does not have. Each is named
// adapter.NAME.DEVICE, and a Device of that name refines it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="choose a metadata.name of at most 40 lowercase letters, digits and hyphens that starts with a letter, since pods are named after it"
// +kubebuilder:printcolumn:name="Devices",type=integer,JSONPath=".status.devices"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type DeviceAdapter struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What serves the devices, and how they join the house.
	// +required
	Spec DeviceAdapterSpec `json:"spec"`

	// Ready means that it answers, has no problem, and reports nothing that Nova must leave out.
	// +optional
	Status DeviceAdapterStatus `json:"status,omitzero"`
}

// Common implements Object.
func (a *DeviceAdapter) Common() *CommonStatus { return &a.Status.CommonStatus }

// DeviceAdapterList is a list of DeviceAdapters.
// +kubebuilder:object:root=true
type DeviceAdapterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []DeviceAdapter `json:"items"`
}

// DeviceAdapterSpec describes a DeviceAdapter.
// +kubebuilder:validation:XValidation:rule="[has(self.mqtt), has(self.program), has(self.external)].exists_one(set, set)",message="set exactly one of mqtt, program and external"
type DeviceAdapterSpec struct {
	// Nova's own adapter, for devices on an MQTT broker.
	// +optional
	MQTT *MQTTAdapter `json:"mqtt,omitempty"`

	// An adapter of yours that Nova runs: as a process on one host, as a pod in a cluster.
	// +optional
	Program *AdapterProgram `json:"program,omitempty"`

	// An adapter that you run yourself, with the certificate that Nova issues for it.
	// +optional
	External *ExternalAdapter `json:"external,omitempty"`

	// The zone of those of its devices that name none.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`

	// Lets speech name and control its devices, those that it adds later too. Without this, speech
	// reaches only those that a Device marks as spoken.
	// +optional
	Spoken bool `json:"spoken,omitempty"`
}

// SecretRefs lists the Secrets that the adapter is given.
func (s DeviceAdapterSpec) SecretRefs() (refs []SecretKeyRef) {
	if s.Program != nil {
		refs = append(refs, s.Program.Secrets...)
	}
	if s.MQTT != nil {
		for _, ref := range []*SecretKeyRef{s.MQTT.PasswordSecretRef, s.MQTT.AuthoritySecretRef} {
			if ref != nil {
				refs = append(refs, *ref)
			}
		}
	}
	return refs
}

// Reads reports whether the adapter asks for that Secret, which may be nil.
func (s DeviceAdapterSpec) Reads(secret *SecretKeyRef) bool {
	return secret != nil && slices.Contains(s.SecretRefs(), *secret)
}

// AdapterProgram is what Nova runs.
// +kubebuilder:validation:XValidation:rule="has(self.command) || has(self.image)",message="set command for one host, image for a cluster, or both"
type AdapterProgram struct {
	// On one host: the program's full path, and then its arguments. No shell reads them. It runs as
	// Nova's own user.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=4096
	// +kubebuilder:validation:XValidation:rule="self.size() == 0 || self[0].startsWith('/')",message="begin with the program's full path, such as /opt/pond/pond"
	Command []string `json:"command,omitempty"`

	// In a cluster: the image whose entry point is the adapter.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	Image string `json:"image,omitempty"`

	// Settings, which it reads as a JSON object. Keep passwords in secrets.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	Config map[string]string `json:"config,omitempty"`

	// The Secrets that it reads.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Secrets []SecretKeyRef `json:"secrets,omitempty"`

	// In a cluster: each host:port that it may call over TCP. It can reach nothing else but DNS.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	Reaches []HostPort `json:"reaches,omitempty"`

	// In a cluster: the most memory that it may take, in MiB. It is 256 when unset.
	// +optional
	// +kubebuilder:validation:Minimum=32
	// +kubebuilder:validation:Maximum=16384
	MemoryMiB int32 `json:"memoryMiB,omitempty"`
}

// HostPort is an address with no scheme.
// +kubebuilder:validation:MaxLength=261
// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9][-._A-Za-z0-9]*|[[][:0-9A-Fa-f]+[]]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])$')",message="give a host and port with no scheme, such as 192.168.1.30:1883"
type HostPort string

// ExternalAdapter is an adapter that someone else runs.
type ExternalAdapter struct {
	// Where it listens, as host:port.
	// +required
	Address HostPort `json:"address"`
}

// DeviceAdapterStatus says what an adapter offers.
type DeviceAdapterStatus struct {
	CommonStatus `json:",inline"`

	// How many devices it has brought into the house. See nova discover for their names.
	// +optional
	Devices int32 `json:"devices,omitempty"`
}
