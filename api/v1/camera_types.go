package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Camera is a camera that Nova shows, and may record.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=".spec.zone"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Camera struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Where its picture comes from, who sees it, and what is kept.
	// +required
	Spec CameraSpec `json:"spec"`

	// Ready means that its picture is arriving.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (c *Camera) Common() *CommonStatus { return &c.Status }

// CameraList is a list of Cameras.
// +kubebuilder:object:root=true
type CameraList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Camera `json:"items"`
}

// CameraSpec describes a Camera.
// +kubebuilder:validation:XValidation:rule="has(self.entity) != has(self.rtsp)",message="set exactly one of entity and rtsp"
type CameraSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// The zone that it looks at.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Zone string `json:"zone,omitempty"`

	// A camera in Home Assistant, such as camera.porch. It gives a picture a second.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^camera[.][a-z0-9_]+$')",message="give the id of a camera in Home Assistant, such as camera.porch"
	Entity string `json:"entity,omitempty"`

	// The camera's own video stream.
	// +optional
	RTSP *RTSPStream `json:"rtsp,omitempty"`

	// Who may see its live picture. The household is everyone but guests, and includes wall panels.
	// Recordings are for adults alone.
	// +optional
	// +kubebuilder:default=household
	Viewers CameraViewers `json:"viewers,omitempty"`

	// Keeps the last hours, without sound, to look back through. Nothing is kept without this.
	// +optional
	Recording *CameraRecording `json:"recording,omitempty"`

	// How its video is prepared. Copy keeps the camera's own, and costs almost nothing. The others
	// convert it to H.264, which every browser plays: software on the processor, nvenc on an NVIDIA
	// card, and vaapi on Intel or AMD graphics.
	// +optional
	// +kubebuilder:default=copy
	Encoding CameraEncoding `json:"encoding,omitempty"`

	// What Nova does when the picture stops.
	// +optional
	// +kubebuilder:default={}
	Watchdog CameraWatchdog `json:"watchdog,omitzero"`
}

// NeedsFFmpeg reports whether the camera workload has a part in it.
func (s CameraSpec) NeedsFFmpeg() bool { return s.RTSP != nil || s.Recording != nil }

// RTSPStream is where a camera offers its video.
// +kubebuilder:validation:XValidation:rule="!has(self.passwordSecretRef) || has(self.username)",message="set the username that goes with the password"
type RTSPStream struct {
	// Its address, such as rtsp://192.168.1.20:554/stream1, without a user name or password.
	// +required
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches('^rtsps?://([A-Za-z0-9][-._A-Za-z0-9]*|[[][:0-9A-Fa-f]+[]])(:[0-9]{1,5})?([/?][-._~/?&=%+,;:A-Za-z0-9]*)?$')",message="give an address such as rtsp://192.168.1.20:554/stream1; a user name belongs in username, and a password in a Secret"
	URL string `json:"url"`

	// The user name that the camera asks for.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Username string `json:"username,omitempty"`

	// The Secret that holds that user's password.
	// +optional
	PasswordSecretRef *SecretKeyRef `json:"passwordSecretRef,omitempty"`
}

// CameraViewers is who may see a live picture.
// +kubebuilder:validation:Enum=adults;household;everyone
type CameraViewers string

// Those who may see a live picture.
const (
	ViewersAdults    CameraViewers = "adults"
	ViewersHousehold CameraViewers = "household"
	ViewersEveryone  CameraViewers = "everyone"
)

// CameraEncoding is how a camera's video is prepared.
// +kubebuilder:validation:Enum=copy;software;nvenc;vaapi
type CameraEncoding string

// The encodings.
const (
	EncodingCopy     CameraEncoding = "copy"
	EncodingSoftware CameraEncoding = "software"
	EncodingNVENC    CameraEncoding = "nvenc"
	EncodingVAAPI    CameraEncoding = "vaapi"
)

// CameraRecording limits what is kept. The oldest footage goes when either limit is reached.
type CameraRecording struct {
	// How many minutes to keep.
	// +optional
	// +kubebuilder:default=120
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10080
	Minutes int32 `json:"minutes,omitempty"`

	// The most disk space to use, in megabytes.
	// +optional
	// +kubebuilder:default=8000
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=4000000
	Megabytes int32 `json:"megabytes,omitempty"`
}

// Bytes is the cap on disk space.
func (r CameraRecording) Bytes() int64 { return int64(r.Megabytes) * 1_000_000 }

// CameraWatchdog says when a stream counts as dead, and how often it is restarted.
type CameraWatchdog struct {
	// Restart the stream after this many seconds without video. It must be longer than the time
	// between the camera's key frames.
	// +optional
	// +kubebuilder:default=20
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=300
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`

	// After this many restarts in a row, try only every quarter of an hour.
	// +optional
	// +kubebuilder:default=8
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Restarts int32 `json:"restarts,omitempty"`
}
