package routine

import (
	"crypto/rand"
	"errors"
	"slices"
	"time"

	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

// keptRuns is how many of a routine's runs are remembered.
const keptRuns = 20

var errRunning = errors.New("it is already running")

// origin is how a run came about.
type origin struct {
	// Cause is in words that anyone in the house may read, and By is who asked, if anyone did.
	Cause     string `json:"cause"`
	By        string `json:"by,omitempty"`
	RequestID string `json:"requestId,omitempty"`
	// Asked is set when a person's own request began it.
	Asked bool `json:"asked,omitempty"`
	// TellIn is the zone in which a failure is announced. There is none for a run that nobody awaits.
	TellIn string `json:"tellIn,omitempty"`
	// Heard keeps the steps to what speech may control.
	Heard bool `json:"heard,omitempty"`
	// Starter is the principal whose limits bind the steps, and Spoke says that they asked in words.
	Starter string `json:"starter,omitempty"`
	Spoke   bool   `json:"spoke,omitempty"`
	// Chain is the routines that led to it.
	Chain []string `json:"chain,omitempty"`
}

// begin starts a run, or says in a clause why not.
func (s *Service) begin(d *definition, from origin, view *house.House, now time.Time) (*run, error) {
	underWay := s.newest(d.name, (*run).running)
	switch {
	case d.spec.Paused:
		return nil, errors.New("it is paused")
	case len(d.spec.Steps) == 0:
		return nil, errors.New("it has no steps yet")
	case !d.runnable():
		return nil, errors.New("its steps are not in a workable order")
	case underWay != nil && (d.spec.WhileRunning != v1.RoutineRestart || slices.Contains(from.Chain, d.name)):
		return underWay, errRunning
	case slices.Contains(from.Chain, d.name):
		return nil, errors.New("it would have set itself off again")
	}
	if reason := unmet(d.spec.Conditions, view, s.almanac(), now); reason != "" {
		return nil, errors.New(reason)
	}
	if !from.Asked && !s.brakes.admit(d.name, now) {
		return nil, errors.New(tooFast)
	}
	if underWay != nil {
		s.cancel(underWay, "it was started again", now)
	}
	r := newRun(d, from, view, now)
	s.runs = append(s.runs, r)
	s.keep(r)
	return r, nil
}

// fire is begin for a trigger, whose refusal is remembered since nobody is there to hear it.
func (s *Service) fire(d *definition, from origin, view *house.House, now time.Time) *run {
	r, err := s.begin(d, from, view, now)
	if err == nil {
		return r
	}
	if !errors.Is(err, errRunning) {
		s.skip(d, from, err.Error(), view, now)
	}
	return nil
}

// skip records a run that never began. It takes the place of a like one just before it, so that a
// busy sensor cannot push the real runs out of memory.
func (s *Service) skip(d *definition, from origin, reason string, view *house.House, at time.Time) {
	r := newRun(d, from, view, at)
	r.State, r.Reason, r.Ended, r.Spec, r.Steps = routinev1.RunState_RUN_STATE_SKIPPED, reason, at, v1.RoutineSpec{}, nil
	if last := s.newest(d.name, nil); last != nil && !last.began() && last.Reason == reason {
		s.forget(last)
	}
	s.runs = append(s.runs, r)
	s.keep(r)
}

func newRun(d *definition, from origin, view *house.House, now time.Time) *run {
	r := &run{
		ID: rand.Text(), Routine: d.name, Called: d.called, Spec: d.spec, From: from,
		State: routinev1.RunState_RUN_STATE_RUNNING, Started: now,
	}
	for _, step := range d.spec.Steps {
		r.Steps = append(r.Steps, &progress{What: config.StepWords(view, d.spec.Zone, step), State: pending})
	}
	return r
}

func (s *Service) cancel(r *run, reason string, now time.Time) {
	r.cancel(reason, now)
	s.keep(r)
}

// newest finds a routine's latest run, of those that pass the test if there is one.
func (s *Service) newest(routine string, test func(*run) bool) *run {
	for _, r := range slices.Backward(s.runs) {
		if r.Routine == routine && (test == nil || test(r)) {
			return r
		}
	}
	return nil
}

func (s *Service) forget(r *run) {
	s.runs = slices.DeleteFunc(s.runs, func(other *run) bool { return other == r })
	s.book.put(kindRun, r.ID, nil)
}

// forgetOldRuns also drops the ended runs of a routine that is no longer declared.
func (s *Service) forgetOldRuns() {
	room := map[string]int{}
	for _, d := range s.routines {
		room[d.name] = keptRuns
	}
	for _, r := range slices.Backward(slices.Clone(s.runs)) {
		if room[r.Routine]--; room[r.Routine] < 0 && !r.running() {
			s.forget(r)
		}
	}
}
