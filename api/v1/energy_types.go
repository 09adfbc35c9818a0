package v1

// PowerModel says what a device draws. A power sensor of the same product counts without one.
// +kubebuilder:validation:XValidation:rule="has(self.watts) || has(self.standbyWatts) || has(self.meter) || has(self.ignored)",message="set watts, standbyWatts, meter or ignored"
type PowerModel struct {
	// What it draws when fully on, beyond its standby. A lamp's is scaled by its brightness, and a
	// fan's by its speed.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	Watts *float64 `json:"watts,omitempty"`

	// What it draws all the time.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	StandbyWatts *float64 `json:"standbyWatts,omitempty"`

	// A sensor in W or kW that measures it, such as sensor.dryer_power. The figures above stand in
	// while that cannot be read.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Meter string `json:"meter,omitempty"`

	// Leaves it off the energy screen, as for a solar inverter, whose power is not a demand.
	// +optional
	Ignored *bool `json:"ignored,omitempty"`
}

// EnergySettings names the household's meters and its tariff.
type EnergySettings struct {
	// The sensor that measures what you take from the grid, such as sensor.grid_import: a running
	// total in Wh, kWh or MWh, or power in W or kW. With no meter, Nova adds up the devices.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	ImportMeter string `json:"importMeter,omitempty"`

	// The sensor that measures what you give to the grid, in the same way.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	ExportMeter string `json:"exportMeter,omitempty"`

	// A sensor in W or kW for what the house draws now, negative while it exports. It stands in for
	// either meter above that is not named.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	PowerMeter string `json:"powerMeter,omitempty"`

	// The metadata.name of your Tariff. It is not needed while there is only one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Tariff string `json:"tariff,omitempty"`

	// What each bill covers. Calendar months when empty.
	// +optional
	Billing *BillingPeriod `json:"billing,omitempty"`

	// The most that your supply can carry. A reading that would take more is a fault of the meter,
	// and is not counted. 50 when empty.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	MaxKilowatts int32 `json:"maxKilowatts,omitempty"`

	// How many years of history are kept. 5 when empty.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=30
	KeepYears int32 `json:"keepYears,omitempty"`
}

// BillingPeriod says what each bill covers.
// +kubebuilder:validation:XValidation:rule="!has(self.months) || !has(self.days)",message="set months or days, not both"
type BillingPeriod struct {
	// The first day of any one bill, such as 2027-01-15.
	// +required
	// +kubebuilder:validation:Format=date
	// +kubebuilder:validation:MaxLength=10
	Start string `json:"start"`

	// How many months a bill covers. 1 when empty.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=12
	Months int32 `json:"months,omitempty"`

	// How many days a bill covers, if it does not go by months.
	// +optional
	// +kubebuilder:validation:Minimum=7
	// +kubebuilder:validation:Maximum=366
	Days int32 `json:"days,omitempty"`
}
