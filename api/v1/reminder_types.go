package v1

// ReminderSettings says how reminders behave. The reminders themselves are made on the panel or by voice.
type ReminderSettings struct {
	// SnoozeMinutes is how long Snooze puts a reminder off when no length is given. 10 when empty.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1440
	// +optional
	SnoozeMinutes int32 `json:"snoozeMinutes,omitempty"`

	// DefaultTime is the time of day for an imported reminder that has only a date. 09:00 when empty.
	// +optional
	DefaultTime ClockTime `json:"defaultTime,omitempty"`

	// Tell names the people whose phones get each reminder as it comes due, through their Channels. Nobody when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	Tell []string `json:"tell,omitempty"`
}
