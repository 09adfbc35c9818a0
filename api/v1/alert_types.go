package v1

// AlertSettings says what Nova watches for, and when it may speak up.
type AlertSettings struct {
	// When the quiet hours begin, such as "22:30". What can wait is told when they end. 22:00 when empty.
	// +optional
	QuietFrom ClockTime `json:"quietFrom,omitempty"`

	// When they end. 07:00 when empty. With the same time as quietFrom there are none.
	// +optional
	QuietUntil ClockTime `json:"quietUntil,omitempty"`

	// Devices that are on while someone sleeps, such as a bed sensor or a nap switch.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	SleepSigns []string `json:"sleepSigns,omitempty"`

	// What a week's alerts may cost: 1 to ask, 2 to mention, 3 to recommend, 5 to escalate and 8 to
	// act. Past it, all but the grave ones wait for the summary. 40 when empty.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	WeeklyAllowance int32 `json:"weeklyAllowance,omitempty"`

	// When the morning summary is made. 07:00 when empty.
	// +optional
	SummaryAt ClockTime `json:"summaryAt,omitempty"`

	// The zone in which it is then spoken. When empty it is spoken only to someone who asks.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	SummaryZone string `json:"summaryZone,omitempty"`

	// Changes to the watches. One that is not listed keeps its defaults, but rainOnOpenWindow is on only when listed.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Watches []Watch `json:"watches,omitempty"`
}

// WatchName is one thing that Nova can watch for.
// +kubebuilder:validation:Enum=smoke;carbonMonoxide;gas;waterLeak;leftOpen;windowWhileHeating;silentDevice;lowBattery;unusualPower;rainOnOpenWindow;monitor;unjournalledChange
type WatchName string

// The watches.
const (
	WatchSmoke              WatchName = "smoke"
	WatchCarbonMonoxide     WatchName = "carbonMonoxide"
	WatchGas                WatchName = "gas"
	WatchWaterLeak          WatchName = "waterLeak"
	WatchLeftOpen           WatchName = "leftOpen"
	WatchWindowWhileHeating WatchName = "windowWhileHeating"
	WatchSilentDevice       WatchName = "silentDevice"
	WatchLowBattery         WatchName = "lowBattery"
	WatchUnusualPower       WatchName = "unusualPower"
	WatchRainOnOpenWindow   WatchName = "rainOnOpenWindow"
	WatchMonitor            WatchName = "monitor"
	WatchUnjournalledChange WatchName = "unjournalledChange"
)

// AlertRung is how far Nova goes about something that it has noticed.
// +kubebuilder:validation:Enum=journal;ask;mention;recommend;escalate;act
type AlertRung string

// Urgency says what an alert waits for.
// +kubebuilder:validation:Enum=patient;waking;lifeSafety
type Urgency string

// The urgencies.
const (
	UrgencyPatient    Urgency = "patient"
	UrgencyWaking     Urgency = "waking"
	UrgencyLifeSafety Urgency = "lifeSafety"
)

// Watch changes one watch.
// +kubebuilder:validation:XValidation:rule="!(self.name in ['smoke', 'carbonMonoxide', 'gas']) || !(has(self.paused) && self.paused) && !has(self.ceiling) && !has(self.urgency) && !has(self.afterMinutes)",message="an alarm for smoke, carbon monoxide or gas always sounds at once; to leave one sensor out, list it under ignore"
// +kubebuilder:validation:XValidation:rule="!has(self.urgency) || self.urgency != 'lifeSafety' || self.name == 'waterLeak' && !has(self.ceiling) && !has(self.afterMinutes)",message="only waterLeak can be made lifeSafety, and it then takes no ceiling or afterMinutes"
type Watch struct {
	// Which watch this is.
	// +required
	Name WatchName `json:"name"`

	// Switches it off.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// The furthest that it may go. The watch's own when empty, or act once it has a routine.
	// +optional
	Ceiling AlertRung `json:"ceiling,omitempty"`

	// Whether it waits for quiet hours to end (patient), does not (waking), or sounds as a smoke alarm
	// does (lifeSafety). A water leak is waking when empty, and the others are patient.
	// +optional
	Urgency Urgency `json:"urgency,omitempty"`

	// For how long it must be so. When empty, the watch's own time, or longer where that is the device's habit.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10080
	AfterMinutes int32 `json:"afterMinutes,omitempty"`

	// Devices that it leaves alone.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Ignore []string `json:"ignore,omitempty"`

	// A Routine that Nova may run unasked when it is sure, such as one that shuts off the water. The
	// permission lapses unless the owner renews it every 90 days.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Routine string `json:"routine,omitempty"`

	// Why the watch is set so, for whoever reviews it later.
	// +optional
	// +kubebuilder:validation:MaxLength=500
	Purpose string `json:"purpose,omitempty"`
}
