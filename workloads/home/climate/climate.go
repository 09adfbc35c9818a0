// Package climate holds the temperature of the zones that opt in.
//
// Each pass witnesses the house, hands a snapshot to a pure planner, and offers what that wants to a
// queue, which sends it through the gate when it has settled and the device is ready for it. All
// that is remembered is what people asked for and what devices did.
package climate

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"io/fs"
	"log/slog"
	"sync"
	"time"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/store"
)

// longestSleep bounds how late a stale thermometer, or a clock that was set, is noticed.
const longestSleep = 30 * time.Second

//go:embed migrations/*.sql
var migrations embed.FS

// Deps is what the planner needs from the rest of home.
type Deps struct {
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	// Execute is the gate.
	Execute func(context.Context, *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error)
	// Publish puts the thermostats in the house.
	Publish func([]*housev1.Device)
	// Silence is how long ago an entity last reported, even if only to repeat its value.
	Silence func(ctx context.Context, entityID string) (time.Duration, error)
}

// Service keeps the thermostats. Nothing is sent unless Run is running.
type Service struct {
	climatev1.UnimplementedClimateServiceServer

	db      *sql.DB
	deps    Deps
	woken   chan struct{}
	errands sync.WaitGroup

	mu           sync.Mutex
	wishes       map[string]*wishes
	records      map[string]*record
	thermometers map[string]*thermometer
	queue        queue
	saved        map[string]string
	saveFailed   bool
	// policies come from compiled, and strangers from layout.
	compiled  *config.Compiled
	policies  []config.Climate
	layout    *house.Layout
	strangers []string
	// The last pass's snapshot and plan.
	view      *house.House
	zones     []zone
	decisions []decision
	published []face
}

// New prepares the service's table, and reads what earlier runs left.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "climate", files); err != nil {
		return nil, err
	}
	s := &Service{
		db: db, deps: deps, woken: make(chan struct{}, 1), queue: queue{}, saved: map[string]string{},
		wishes: map[string]*wishes{}, records: map[string]*record{}, thermometers: map[string]*thermometer{},
	}
	return s, s.load(ctx)
}

// Run holds the temperatures until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	defer s.errands.Wait()
	timer := time.NewTimer(longestSleep)
	defer timer.Stop()
	for ctx.Err() == nil {
		_, houseChanged := s.deps.House.Get()
		_, reconfigured := s.deps.Compiled.Get()
		timer.Reset(time.Until(s.pass(ctx)))
		select {
		case <-ctx.Done():
		case <-houseChanged:
		case <-reconfigured:
		case <-s.woken:
		case <-timer.C:
		}
	}
	return nil
}

func (s *Service) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

// clock has no monotonic reading, so that a time means the same before and after it is stored.
func clock() time.Time { return time.Now().UTC() }

// pass sends what is due, and says when there is next something to do.
func (s *Service) pass(ctx context.Context) (next time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := clock()
	s.review(now)
	s.inquire(ctx, now)

	next = now.Add(longestSleep)
	wanted := map[string]setting{}
	for i, z := range s.zones {
		next = sooner(sooner(next, z.wishes.OffAt), s.decisions[i].until)
		for j, e := range z.equipment {
			wanted[e.id] = s.decisions[i].wanted[j]
		}
	}
	sends := map[string][]*housev1.Action{}
	for id, r := range s.records {
		if !r.StopOrdered.IsZero() {
			wanted[id] = setting{Mode: off}
		}
		device := s.deviceOf(id, r)
		switch due := s.queue.offer(device, id, r, wanted[id], now); {
		case due.IsZero():
		case due.After(now):
			next = sooner(next, due)
		default:
			sends[id] = r.take(device, wanted[id], now)
			s.wake()
		}
	}
	// A command is stored before it leaves, so that its effect is known for Nova's own after a crash.
	s.saveOrGoOn(ctx)
	for id, actions := range sends {
		zone := s.records[id].Zone
		s.errands.Go(func() { s.send(ctx, id, zone, actions) })
	}
	return next
}

// saveOrGoOn does not let a full disk keep a heater on. The next pass tries again.
func (s *Service) saveOrGoOn(ctx context.Context) {
	err := s.save(ctx)
	if err != nil && !s.saveFailed {
		slog.Error("thermostats will not survive a restart", "error", err)
	}
	s.saveFailed = err != nil
}

// send notes only a refusal. Whether a command worked is for the device's reports to say, which
// may come long after the gate's verdict.
func (s *Service) send(ctx context.Context, id, zone string, actions []*housev1.Action) {
	response, err := s.deps.Execute(ctx, &housev1.ExecuteRequest{
		RequestId: "climate-" + rand.Text(), Actions: actions, Principal: "climate", Zone: zone,
		Channel: housev1.Channel_CHANNEL_CLIMATE, Assurance: housev1.Assurance_ASSURANCE_TOUCHED,
	})
	if err != nil && ctx.Err() == nil {
		slog.Warn("a thermostat's command was not sent", "device", id, "error", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, outcome := range response.GetOutcomes() {
		refused := outcome.GetVerdict() == housev1.Verdict_VERDICT_REFUSED || outcome.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL
		if r := s.records[id]; refused && r != nil && r.Asked.Mode != "" {
			r.Refusal = outcome.GetReason()
			s.wake()
		}
	}
}
