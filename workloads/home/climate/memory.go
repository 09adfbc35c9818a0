package climate

import (
	"slices"
	"time"
)

// mode is a climate device's, by Home Assistant's names. A switch is off or heats.
type mode string

const (
	off  mode = "off"
	heat mode = "heat"
	cool mode = "cool"
	auto mode = "auto"
)

// runs reports whether the mode may use a compressor or an element.
func (m mode) runs() bool { return m != "" && m != off && m != "fan_only" }

// opposes reports whether equipment in this mode would work against heating, or against cooling.
func (m mode) opposes(direction mode) bool {
	return direction == heat && (m == cool || m == "dry") || direction == cool && m == heat
}

func (m mode) doing() string {
	if m == heat {
		return "heating"
	}
	return "cooling"
}

// setting is the part of a device's state that Nova controls. A zero field is unknown, or is left alone.
type setting struct {
	Mode     mode    `json:"mode,omitempty"`
	Setpoint float64 `json:"setpoint,omitempty"`
}

// wishes is what people have asked of a zone.
type wishes struct {
	On bool `json:"on,omitempty"`
	// Mode and Target are unset until someone sets them.
	Mode   mode     `json:"mode,omitempty"`
	Target *float64 `json:"target,omitempty"`
	Unit   string   `json:"unit,omitempty"`
	// AskedAt is the time of the last request, which is Fresh until it has been served.
	AskedAt time.Time `json:"askedAt,omitzero"`
	Fresh   bool      `json:"fresh,omitempty"`

	SuspendedUntil time.Time `json:"suspendedUntil,omitzero"`
	SuspendedFor   string    `json:"suspendedFor,omitempty"`

	OffAt      time.Time `json:"offAt,omitzero"`
	OffRequest string    `json:"offRequest,omitempty"`
}

func (w *wishes) suspended() bool { return !w.SuspendedUntil.IsZero() }

// command is one thing that Nova asked of a device: a mode or a setpoint.
type command struct {
	setting
	At time.Time `json:"at"`
	// Undo is what the device had, while its report of the command is too quick to be believed.
	Undo setting `json:"undo,omitzero"`
	// Relapsed says that such a report was taken back.
	Relapsed bool `json:"relapsed,omitempty"`
}

// echoed reports whether the device has claimed to have done it, and may yet take that back.
func (c command) echoed() bool { return c.Undo != setting{} }

// history is what the guards go by.
type history struct {
	// Starts are the last few times that it was seen to start. Ran is the mode that it left at Stopped.
	Starts  []time.Time `json:"starts,omitempty"`
	Ran     mode        `json:"ran,omitempty"`
	Stopped time.Time   `json:"stopped,omitzero"`
	// Early says that the stop was echoed, so the real one may have come a polling period later.
	Early bool `json:"early,omitempty"`
}

// record is what Nova knows of one air conditioner or heater. It outlasts the device's place in a
// zone until the device is off and its history no longer matters.
type record struct {
	Zone string `json:"zone"`
	// EntityID finds the device again if the manifest that named it goes.
	EntityID string        `json:"entity,omitempty"`
	Polling  time.Duration `json:"polling"`

	// Seen is its last report, in Unit. Lost says that it has been unreachable since.
	Seen   setting   `json:"seen"`
	Unit   string    `json:"unit,omitempty"`
	ModeAt time.Time `json:"modeAt,omitzero"`
	Lost   bool      `json:"lost,omitempty"`

	history
	// Earlier is the history before its last change of mode.
	Earlier history `json:"earlier"`

	// Unanswered are the commands that may yet take effect, oldest first.
	Unanswered []command `json:"unanswered,omitempty"`
	// Asked is the last setting sent, until the device reports it or something else is wanted.
	Asked    setting   `json:"asked"`
	AskedAt  time.Time `json:"askedAt,omitzero"`
	Attempts int       `json:"attempts,omitempty"`
	Refusal  string    `json:"refusal,omitempty"`
	// Relapses counts the echoes in a row that were taken back. Recoveries counts the times that the
	// command then arrived, or its repeat stood, which a person who objected would not have allowed.
	Relapses   int `json:"relapses,omitempty"`
	Recoveries int `json:"recoveries,omitempty"`

	// Manual says that someone has set it during this suspension.
	Manual bool `json:"manual,omitempty"`
	// StopOrdered is set until it is known to be off, whatever else happens meanwhile.
	StopOrdered time.Time `json:"stopOrdered,omitzero"`
	StopsSent   int       `json:"stopsSent,omitempty"`

	// liveSince is when its reports last began to arrive. It is zero while they do not.
	liveSince time.Time
}

func (r *record) live() bool { return !r.liveSince.IsZero() }

// heading is the mode that it is in, or has been asked into.
func (r *record) heading() mode {
	if r.Asked.Mode != "" {
		return r.Asked.Mode
	}
	return r.Seen.Mode
}

// mayStart reports whether a command to run is still on its way.
func (r *record) mayStart() bool {
	return slices.ContainsFunc(r.Unanswered, func(c command) bool { return c.Mode.runs() && !c.echoed() })
}

func (r *record) orderStop(now time.Time) {
	r.StopOrdered, r.StopsSent, r.Manual = now, 0, false
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// sooner takes a zero time for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
