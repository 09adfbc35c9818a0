package v1

// ClimatePolicy has Nova hold a zone's temperature. Temperatures are in the household's unit. The
// target and the mode that people set from day to day are not kept here.
// +kubebuilder:validation:XValidation:rule="has(self.airConditioners) && size(self.airConditioners) > 0 || has(self.heaters) && size(self.heaters) > 0",message="name at least one device under airConditioners or heaters"
// +kubebuilder:validation:XValidation:rule="!has(self.minTarget) || !has(self.maxTarget) || double(self.minTarget) < double(self.maxTarget)",fieldPath=".maxTarget",message="set maxTarget above minTarget"
type ClimatePolicy struct {
	// The room's thermometer, such as sensor.study-temperature. When empty, Nova reads a unit's own,
	// which the unit itself warms and cools, so the room is held less well.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Sensor string `json:"sensor,omitempty"`

	// Air conditioners and heat pumps, such as climate.study. Nova rests their compressors for ten
	// minutes, and starts each at most three times an hour.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	AirConditioners []string `json:"airConditioners,omitempty"`

	// Panel heaters, each a switch or a climate device. Beside an air conditioner that heats, they
	// join in only when the room is well below its target.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Heaters []string `json:"heaters,omitempty"`

	// The temperature to hold until someone sets another. When empty, 21 °C or 70 °F.
	// +optional
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=95
	Target *float64 `json:"target,omitempty"`

	// How far the room may drift from the target before equipment starts again. When empty, 0.5 °C
	// or 0.9 °F.
	// +optional
	// +kubebuilder:validation:Minimum=0.2
	// +kubebuilder:validation:Maximum=5
	Band *float64 `json:"band,omitempty"`

	// The lowest target that anyone may set. When empty, 10 °C or 50 °F.
	// +optional
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=95
	MinTarget *float64 `json:"minTarget,omitempty"`

	// The highest target that anyone may set. When empty, 30 °C or 86 °F.
	// +optional
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=95
	MaxTarget *float64 `json:"maxTarget,omitempty"`

	// How long Nova leaves the equipment alone after someone sets it themselves, at its remote or
	// through Nova. When empty, 120.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1440
	SuspendMinutes int32 `json:"suspendMinutes,omitempty"`

	// How long the thermometer may be silent before Nova stops trusting it and switches heaters off.
	// When empty, 30. Raise it for one that reports only when the temperature changes.
	// +optional
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=240
	StaleMinutes int32 `json:"staleMinutes,omitempty"`

	// The longest that the equipment takes to report a change. Nova waits this long before it asks
	// again. When empty, 60.
	// +optional
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=600
	PollingSeconds int32 `json:"pollingSeconds,omitempty"`
}
