package routine

import (
	"context"
	"fmt"
	"slices"
	"time"

	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	pending = routinev1.StepState_STEP_STATE_PENDING
	running = routinev1.StepState_STEP_STATE_RUNNING
	done    = routinev1.StepState_STEP_STATE_DONE
	failed  = routinev1.StepState_STEP_STATE_FAILED
	skipped = routinev1.StepState_STEP_STATE_SKIPPED

	usualTimeout = time.Hour
	// How long the gate and the announcements are sure to know a request id again.
	gateRemembers      = 24 * time.Hour
	announcerRemembers = 10 * time.Minute

	cutShort = "Nova stopped in the middle of it"
)

// run is one time that a routine was triggered, with the definition that it had then.
type run struct {
	ID      string             `json:"id"`
	Routine string             `json:"routine"`
	Called  string             `json:"called"`
	Spec    v1.RoutineSpec     `json:"spec"`
	From    origin             `json:"from"`
	State   routinev1.RunState `json:"state"`
	Reason  string             `json:"reason,omitempty"`
	Started time.Time          `json:"started"`
	Ended   time.Time          `json:"ended,omitzero"`
	// Steps has one entry for each of the spec's.
	Steps []*progress `json:"steps,omitempty"`
}

// progress is how far a step has come.
type progress struct {
	// What follows "I couldn't".
	What   string              `json:"what"`
	State  routinev1.StepState `json:"state"`
	Reason string              `json:"reason,omitempty"`
	Began  time.Time           `json:"began,omitzero"`
	// Until is set for a wait, and for no other step.
	Until time.Time `json:"until,omitzero"`
	// Told is set once its failure has been announced.
	Told bool `json:"told,omitempty"`

	// interrupt is set once this process has begun to carry the step out.
	interrupt context.CancelFunc
}

func (r *run) running() bool { return r.State == routinev1.RunState_RUN_STATE_RUNNING }
func (r *run) began() bool   { return r.State != routinev1.RunState_RUN_STATE_SKIPPED }

// chain is the routines that led to whatever this run does.
func (r *run) chain() []string { return append(slices.Clip(r.From.Chain), r.Routine) }

func (p *progress) open() bool { return p.State == pending || p.State == running }

// recovered gives up on any step that was out when Nova stopped, if asking again could do it twice.
func (r *run) recovered(now time.Time) *run {
	for i, p := range r.Steps {
		memory := announcerRemembers
		if step := r.Spec.Steps[i]; step.Set != nil || step.Preset != nil {
			memory = gateRemembers
		}
		if p.State == running && p.Until.IsZero() && (!r.running() || now.Sub(p.Began) >= memory) {
			p.State, p.Reason = failed, cutShort
		}
	}
	return r
}

// advance begins the steps whose turn has come and ends the waits that are over, and reports whether
// anything changed. A step needs only earlier ones, so one pass is enough.
func (r *run) advance(view *house.House, now time.Time) (changed bool) {
	if !r.running() {
		return false
	}
	for i, p := range r.Steps {
		before := p.State
		if p.State == pending {
			r.admit(i, now)
		}
		if p.State == running && !p.Until.IsZero() {
			p.wait(r.Spec.Steps[i], view, now)
		}
		changed = changed || p.State != before
	}
	if slices.ContainsFunc(r.Steps, (*progress).open) {
		return changed
	}
	r.State, r.Ended = routinev1.RunState_RUN_STATE_DONE, now
	if at := slices.IndexFunc(r.Steps, func(p *progress) bool { return p.State == failed }); at >= 0 {
		r.State, r.Reason = routinev1.RunState_RUN_STATE_FAILED, r.Steps[at].Reason
	}
	return true
}

// admit begins or skips a step once those before it allow. An unreachable lamp must not keep the door
// unlocked, so a step that merely follows another does not mind its failure.
func (r *run) admit(i int, now time.Time) {
	step, p := r.Spec.Steps[i], r.Steps[i]
	var awaited []int
	for j, earlier := range r.Spec.Steps[:i] {
		if slices.Contains(step.Needs, earlier.ID) || len(step.Needs) == 0 && !step.AtStart && j == i-1 {
			awaited = append(awaited, j)
		}
	}
	if slices.ContainsFunc(awaited, func(j int) bool { return r.Steps[j].open() }) {
		return
	}
	for _, j := range awaited {
		switch earlier := r.Steps[j]; {
		case earlier.State == skipped:
			p.State, p.Reason = skipped, earlier.Reason
			return
		case earlier.State == failed && (len(step.Needs) > 0 || r.Spec.Steps[j].WaitFor != nil):
			p.State, p.Reason = skipped, fmt.Sprintf("step %d failed", j+1)
			return
		}
	}
	p.State, p.Began = running, now
	switch {
	case step.Wait != "":
		p.Until = now.Add(step.Wait.Or(0))
	case step.WaitFor != nil:
		p.Until = now.Add(step.WaitFor.Timeout.Or(usualTimeout))
	}
}

func (p *progress) wait(step v1.RoutineStep, view *house.House, now time.Time) {
	over := !now.Before(p.Until)
	if step.WaitFor == nil {
		if over {
			p.State = done
		}
		return
	}
	// A state that is first seen long after the time ran out, as after a restart, came too late.
	if so, _ := holds(view, &step.WaitFor.DeviceState); so && now.Before(p.Until.Add(time.Second)) {
		p.State = done
	} else if over {
		p.State, p.Reason = failed, "that did not happen within "+config.LengthWords(step.WaitFor.Timeout.Or(usualTimeout))
	}
}

func (r *run) nextDeadline() (next time.Time) {
	for _, p := range r.Steps {
		if p.State == running {
			next = sooner(next, p.Until)
		}
	}
	return next
}

// cancel leaves a step that is already out to report what became of it.
func (r *run) cancel(reason string, now time.Time) {
	r.State, r.Reason, r.Ended = routinev1.RunState_RUN_STATE_CANCELLED, reason, now
	for _, p := range r.Steps {
		switch {
		case !p.open():
		case p.interrupt != nil:
			p.interrupt()
		default:
			p.State = skipped
		}
	}
}
