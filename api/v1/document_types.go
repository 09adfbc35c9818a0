package v1

import "path"

// DocumentSettings says which files Nova reads by itself.
type DocumentSettings struct {
	// Folders whose text, Markdown, HTML and PDF files are indexed, and followed as they change.
	// Nova never writes to them. Taking a folder off this list forgets its documents.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	Folders []WatchedFolder `json:"folders,omitempty"`
}

// WatchedFolder is a folder of documents, with the folders in it.
type WatchedFolder struct {
	// What the workspace calls it, such as manuals.
	// +required
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="use lowercase letters, digits and hyphens, such as manuals"
	Name string `json:"name"`

	// On one host, the folder's full path, such as /srv/documents/manuals. In a cluster, its path on
	// the claim's volume, where / is all of it.
	// +required
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.startsWith('/') && !self.matches('/[.][.](/|$)')",message="give a full path with no .. in it, such as /srv/documents/manuals"
	Path string `json:"path"`

	// In a cluster, the PersistentVolumeClaim that holds the folder. A single host ignores it.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the PersistentVolumeClaim's metadata.name, such as documents"
	ClaimName string `json:"claimName,omitempty"`

	// The Person whose documents these are. Nobody else can find them. The household's when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use the Person's metadata.name, such as sam, not what people call them"
	Person string `json:"person,omitempty"`
}

// Watched lists the folders, of settings that may be absent.
func (s *DocumentSettings) Watched() []WatchedFolder {
	if s == nil {
		return nil
	}
	return s.Folders
}

// Mount is where a pod has the folder's claim.
func (f WatchedFolder) Mount() string { return path.Join("/documents", f.ClaimName) }
