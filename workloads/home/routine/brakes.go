package routine

import (
	"slices"
	"strings"
	"time"
)

const (
	// A change is put down to a step that set the device until afterglow after that step.
	afterglow = time.Second
	// A state held this long is a timer that someone meant, such as a fan's duty cycle, and starts a new chain.
	deliberateHold = time.Minute
	// A routine that starts maxPace times within a minute, unasked, rests.
	maxPace = 30
	rest    = 10 * time.Minute

	tooFast = "it was triggered 30 times in a minute, so its triggers rest for ten minutes"
)

// brakes keep routines from setting one another off without end. A run knows the chain of routines
// that led to it, and none comes twice in a chain. A loop that Nova cannot follow, as through an
// automation in Home Assistant, is caught by its pace.
type brakes struct {
	touches []*touch
	paces   map[string]*pace
}

// touch is a step's hold on the devices that it sets.
type touch struct {
	chain   []string
	devices []string
	// until is zero while the step is out.
	until time.Time
}

type pace struct {
	starts     []time.Time
	restsUntil time.Time
}

func (b *brakes) add(t *touch, now time.Time) {
	b.touches = append(slices.DeleteFunc(b.touches, func(old *touch) bool { return old.over(now) }), t)
}

func (t *touch) over(now time.Time) bool { return !t.until.IsZero() && now.After(t.until) }

// chainBehind lists the routines that led to a device's change just now, if any did.
func (s *Service) chainBehind(device string, now time.Time) []string {
	if name, isRoutine := strings.CutPrefix(device, devicePrefix); isRoutine {
		if r := s.newest(name, (*run).began); r != nil {
			return r.chain()
		}
	}
	for _, t := range slices.Backward(s.brakes.touches) {
		if !t.over(now) && slices.Contains(t.devices, device) {
			return t.chain
		}
	}
	return nil
}

// admit counts a start that nobody asked for, unless the routine is resting.
func (b *brakes) admit(name string, now time.Time) bool {
	p := b.paces[name]
	if p == nil {
		p = &pace{}
		b.paces[name] = p
	}
	p.starts = slices.DeleteFunc(p.starts, func(at time.Time) bool { return now.Sub(at) >= time.Minute })
	if len(p.starts) >= maxPace {
		p.starts, p.restsUntil = nil, now.Add(rest)
	}
	if b.resting(name, now) {
		return false
	}
	p.starts = append(p.starts, now)
	return true
}

func (b *brakes) resting(name string, now time.Time) bool {
	return b.paces[name] != nil && now.Before(b.paces[name].restsUntil)
}
