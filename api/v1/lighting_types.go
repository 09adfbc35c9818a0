package v1

// LightingPolicy has the lamps of a zone, and of the zones inside it, follow the day. It never
// switches a lamp on, and leaves one that someone has set until it is next switched off. An inner
// zone's own policy takes its place, and an empty one keeps that zone out.
type LightingPolicy struct {
	// Dims lamps little by little through the evening. Off when absent.
	// +optional
	Dimming *EveningDimming `json:"dimming,omitempty"`

	// Makes white lamps warmer as the sun goes down. Off when absent.
	// +optional
	White *SunWhite `json:"white,omitempty"`

	// The metadata.names of the only lamps that follow. Every lamp that broad commands reach, when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	Only []string `json:"only,omitempty"`

	// The metadata.names of lamps to leave alone.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	Except []string `json:"except,omitempty"`
}

// EveningDimming is a ceiling on brightness that sinks through the evening. A lamp that is under it
// stays as it is, and one that was dimmed gets its brightness back in the morning.
type EveningDimming struct {
	// When lamps begin to dim.
	// +optional
	// +kubebuilder:default="20:00"
	From ClockTime `json:"from,omitempty"`

	// When they are at their dimmest.
	// +optional
	// +kubebuilder:default="22:00"
	DimmestAt ClockTime `json:"dimmestAt,omitempty"`

	// When the night ends.
	// +optional
	// +kubebuilder:default="06:00"
	Until ClockTime `json:"until,omitempty"`

	// Their brightness at night, in percent.
	// +optional
	// +kubebuilder:default=60
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	NightPercent int32 `json:"nightPercent,omitempty"`
}

// SunWhite is a colour temperature that follows the height of the sun. Each lamp comes as near as it
// can, and one that shows a colour keeps it.
// +kubebuilder:validation:XValidation:rule="self.nightKelvin <= self.dayKelvin",message="fewer kelvin are warmer; make nightKelvin the smaller number"
type SunWhite struct {
	// The white while the sun is high, in kelvin.
	// +optional
	// +kubebuilder:default=3000
	// +kubebuilder:validation:Minimum=1500
	// +kubebuilder:validation:Maximum=6500
	DayKelvin int32 `json:"dayKelvin,omitempty"`

	// The white after dusk, in kelvin.
	// +optional
	// +kubebuilder:default=2000
	// +kubebuilder:validation:Minimum=1500
	// +kubebuilder:validation:Maximum=6500
	NightKelvin int32 `json:"nightKelvin,omitempty"`
}
