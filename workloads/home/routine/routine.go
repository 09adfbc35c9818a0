// Package routine runs the household's routines: it watches their triggers, and takes each run
// through its steps. Every step is stored as begun before it is sent, under a request id that the
// gate knows again, so a restart neither loses nor repeats one.
package routine

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/message"
	"nova.home.arpa/nova/workloads/home/routine/sun"
	"nova.home.arpa/nova/workloads/home/store"
)

// longestSleep bounds how long a clock that has been set goes unnoticed.
const longestSleep = 5 * time.Minute

//go:embed migrations/*.sql
var migrations embed.FS

// Deps is what routines need of the rest of home.
type Deps struct {
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	Execute  func(context.Context, *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error)
	Announce func(context.Context, *announcementv1.AnnounceRequest) (*announcementv1.AnnounceResponse, error)
	Send     message.Send
	AddMood  func(context.Context, *presencev1.AddMoodRequest) (*presencev1.AddMoodResponse, error)
	// Publish puts the routines in the house as devices.
	Publish func([]*housev1.Device)
	// Lamps lists those that follow the day.
	Lamps func() []*routinev1.Lamp
	// Restored is when home last started from a backup.
	Restored time.Time
}

// Service is every routine and run.
type Service struct {
	routinev1.UnimplementedRoutineServiceServer

	deps Deps
	wake chan struct{}
	// acting counts the steps that are being carried out.
	acting sync.WaitGroup

	mu       sync.Mutex
	book     book
	compiled *config.Compiled
	routines []*definition
	watches  map[string]*watch
	// runs is oldest first.
	runs   []*run
	people map[string]*whereabouts
	brakes brakes
	// stale is set when the published devices are out of date.
	stale bool
	// unstored is why the last commit failed.
	unstored error
}

// definition is a routine as it is declared now.
type definition struct {
	name, called string
	spec         v1.RoutineSpec
	verdict      *resourcesv1.Verdict
	// watches are those of its triggers that go by the clock, the sun or a state.
	watches []*watch
}

// runnable is false for a routine that no trigger may start.
func (d *definition) runnable() bool {
	return !d.spec.Paused && len(d.spec.Steps) > 0 && d.verdict.GetReason() != config.ReasonBadOrder
}

// New reads back the runs that were under way. Run carries them on.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "routine", files); err != nil {
		return nil, err
	}
	s := &Service{
		deps: deps, wake: make(chan struct{}, 1), book: book{db: db, unwritten: map[recordKey]any{}},
		watches: map[string]*watch{}, people: map[string]*whereabouts{}, brakes: brakes{paces: map[string]*pace{}},
	}
	err = errors.Join(
		load(ctx, db, kindRun, func(_ string, r *run) { s.runs = append(s.runs, r.recovered(time.Now())) }),
		load(ctx, db, kindWatch, func(id string, w *watch) { s.watches[id] = w }),
		load(ctx, db, kindPerson, func(id string, w *whereabouts) { s.people[id] = w }),
	)
	s.forgo(deps.Restored)
	return s, err
}

// forgo ends the runs that a backup caught under way, and has its triggers start from now: the house
// went on after the backup, and may have done all that they would.
func (s *Service) forgo(restored time.Time) {
	for _, r := range s.runs {
		if r.running() && r.Started.Before(restored) {
			r.cancel("Nova was restored from a backup", restored)
			s.keep(r)
		}
	}
	for id, w := range s.watches {
		if w.Through.Before(restored) {
			delete(s.watches, id)
			s.book.put(kindWatch, id, nil)
		}
	}
}

// Run fires triggers and advances runs until ctx ends, and then waits for the steps that are out.
func (s *Service) Run(ctx context.Context) error {
	defer s.acting.Wait()
	sleep := time.NewTimer(longestSleep)
	defer sleep.Stop()
	for {
		_, reconfigured := s.deps.Compiled.Get()
		view, changed := s.deps.House.Get()
		sleep.Reset(time.Until(s.turn(ctx, view)))
		select {
		case <-ctx.Done():
			return nil
		case <-reconfigured:
		case <-changed:
		case <-s.wake:
		case <-sleep.C:
		}
	}
}

// turn does all that is due, and says when more will be.
func (s *Service) turn(ctx context.Context, view *house.House) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	next := now.Add(longestSleep)
	if !s.configure(now) || ctx.Err() != nil {
		return next
	}
	for _, d := range s.routines {
		for _, w := range d.watches {
			next = sooner(next, s.check(d, w, view, now))
		}
	}
	for _, r := range s.runs {
		if r.advance(view, now) {
			s.keep(r)
		}
		next = sooner(next, r.nextDeadline())
	}
	s.settle(ctx)
	for _, r := range s.runs {
		s.act(ctx, r, view)
	}
	return next
}

// change alters the service from outside its loop. What it changed is stored before it returns.
func (s *Service) change(ctx context.Context, alter func(now time.Time) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if !s.configure(now) {
		return errStarting
	}
	err := alter(now)
	s.settle(ctx)
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return err
}

// settle stores and publishes what has changed. Routines go on when the disk is full, as the gate does.
func (s *Service) settle(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	if s.stale {
		for _, r := range s.runs {
			s.tellFailures(ctx, r)
		}
		s.forgetOldRuns()
	}
	err := s.book.commit(ctx)
	if err != nil && s.unstored == nil {
		slog.Error("routines cannot be stored, so a restart would lose their runs", "error", err)
	}
	s.unstored = err
	if s.stale {
		s.stale = false
		s.deps.Publish(s.devices())
	}
}

func (s *Service) keep(r *run) {
	s.book.put(kindRun, r.ID, r)
	s.stale = true
}

// configure takes in the latest manifests, and reports whether there have been any.
func (s *Service) configure(now time.Time) bool {
	compiled := s.deps.Compiled.Now()
	if compiled == s.compiled {
		return compiled != nil
	}
	s.compiled, s.routines, s.stale = compiled, nil, true
	for _, declared := range compiled.Spec.Routines {
		d := &definition{name: declared.Name, called: config.RoutineName(&declared), spec: declared.Spec}
		if at := slices.IndexFunc(compiled.Verdicts, func(v *resourcesv1.Verdict) bool {
			return v.GetKind() == v1.KindRoutine && v.GetName() == d.name
		}); at >= 0 {
			d.verdict = compiled.Verdicts[at]
		}
		s.routines = append(s.routines, d)
	}
	s.rewatch(now)
	return true
}

func (s *Service) definition(name string) *definition {
	if at := slices.IndexFunc(s.routines, func(d *definition) bool { return d.name == name }); at >= 0 {
		return s.routines[at]
	}
	return nil
}

func (s *Service) almanac() almanac {
	return almanac{s.compiled.Location, sun.Place{Latitude: s.compiled.Learned.Latitude, Longitude: s.compiled.Learned.Longitude}}
}

// sooner takes the zero time for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
