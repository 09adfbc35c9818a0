package presence

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
)

const (
	// repeatEvery finds a strip that has gone, and corrects one that has restarted.
	repeatEvery = 30 * time.Second
	retryEvery  = 3 * time.Second
)

// binding is a strip as its manifest has it.
type binding struct {
	satellite, zone, address string
	brightness               int
	// takenBy is an earlier Satellite with the same strip.
	takenBy string
}

type strip struct {
	binding
	problem latest.Value[string]
	// stop returns once the strip has been told to go dark.
	stop func()
}

func bindings(satellites []v1.Satellite) (all []binding) {
	owners := map[string]string{}
	for _, satellite := range satellites {
		if wled := satellite.Spec.WLED; wled != nil {
			address := wled.HostPort()
			all = append(all, binding{satellite.Name, satellite.Spec.Zone, address, int(wled.Brightness), owners[address]})
			if owners[address] == "" {
				owners[address] = satellite.Name
			}
		}
	}
	return all
}

// StripProblem is why a Satellite's strip does not follow, or empty.
func (s *Service) StripProblem(satellite string) string {
	for _, strip := range s.strips.Now() {
		if strip.satellite == satellite {
			return strip.problem.Now()
		}
	}
	return ""
}

// keepStrips gives each strip a goroutine of its own, so that an absent one delays nothing.
func (s *Service) keepStrips(ctx context.Context) {
	defer s.bind(ctx, nil)
	for compiled := range s.Compiled.All(ctx) {
		s.bind(ctx, bindings(compiled.Spec.Satellites))
	}
}

func (s *Service) bind(ctx context.Context, wanted []binding) {
	running := map[binding]*strip{}
	var stopping sync.WaitGroup
	for _, old := range s.strips.Now() {
		if slices.Contains(wanted, old.binding) {
			running[old.binding] = old
		} else {
			stopping.Go(old.stop)
		}
	}
	// A strip's last word under its old manifest must not come after its first under the new.
	stopping.Wait()
	var strips []*strip
	for _, b := range wanted {
		if running[b] == nil {
			running[b] = startStrip(ctx, b, &s.merged)
		}
		strips = append(strips, running[b])
	}
	s.strips.Set(strips)
}

func startStrip(ctx context.Context, b binding, merged *latest.Value[*presencev1.WatchResponse]) *strip {
	ctx, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	s := &strip{binding: b, stop: func() {
		cancel()
		following.Wait()
	}}
	if b.takenBy != "" {
		s.note(fmt.Errorf("follows the Satellite %s already; give it to one of them", b.takenBy))
	} else {
		following.Go(func() { s.follow(ctx, merged) })
	}
	return s
}

// follow sends one request at a time, each with the presence of that moment, so the last state wins.
func (s *strip) follow(ctx context.Context, merged *latest.Value[*presencev1.WatchResponse]) {
	// A request that was cut short could still arrive, after the one that follows it.
	show := func(l look) error { return showOnWLED(context.WithoutCancel(ctx), s.address, l, s.brightness) }
	var sent look
	var again time.Time
	for ctx.Err() == nil {
		now, changed := merged.Get()
		if wanted := lookIn(s.zone, now.GetZones()); wanted != sent || !time.Now().Before(again) {
			err := show(wanted)
			s.note(err)
			if sent, again = wanted, time.Now().Add(repeatEvery); err != nil {
				again = time.Now().Add(retryEvery)
			}
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(time.Until(again)):
		}
	}
	if sent != (look{}) && s.problem.Now() == "" {
		_ = show(look{}) // Nobody is left to tell.
	}
}

func (s *strip) note(err error) {
	problem := ""
	if err != nil {
		problem = fmt.Sprintf("its WLED strip at %s %v", s.address, err)
	}
	if problem != "" && problem != s.problem.Now() {
		slog.Warn("a strip does not follow presence", "satellite", s.satellite, "problem", problem)
	}
	s.problem.Set(problem)
}
