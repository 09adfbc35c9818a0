package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionBackedUp is false when a Household's scheduled backup has failed or is overdue.
const ConditionBackedUp = "BackedUp"

// BackupSettings say where and how often Nova backs itself up.
// +kubebuilder:validation:XValidation:rule="has(self.folder) || has(self.claimName)",message="set folder for one host, or claimName for a cluster"
type BackupSettings struct {
	// On one host, a folder on another host's storage, such as /mnt/nas/nova. Nova does not create
	// it, so a folder inside a share that is not mounted is reported, not filled.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.startsWith('/')",message="give the folder's whole path, such as /mnt/nas/nova"
	Folder string `json:"folder,omitempty"`

	// In a cluster, a PersistentVolumeClaim of yours in this namespace, on another host's storage.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$') && self != 'nova-data'",message="name a claim that kubectl get pvc prints, other than the database's own"
	ClaimName string `json:"claimName,omitempty"`

	// Hours from one backup to the next.
	// +optional
	// +kubebuilder:default=24
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=744
	EveryHours int32 `json:"everyHours,omitempty"`

	// How many backups are kept. An older one is deleted only after a new one is stored.
	// +optional
	// +kubebuilder:default=7
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	Keep int32 `json:"keep,omitempty"`

	// Public keys from age-keygen, any of whose private keys opens a backup. When empty, backups
	// are not encrypted, and hold no secrets, passwords or PINs.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=2048
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^age1[a-z0-9]+$')",message="give the public key that age-keygen prints, which begins with age1, and keep the private one elsewhere"
	Recipients []string `json:"recipients,omitempty"`
}

// BackupStatus says how the scheduled backups fare.
type BackupStatus struct {
	// When the newest one was taken.
	// +optional
	LastTaken *metav1.Time `json:"lastTaken,omitempty"`

	// Why the last attempt failed, or that one is overdue.
	// +optional
	Problem string `json:"problem,omitempty"`
}
