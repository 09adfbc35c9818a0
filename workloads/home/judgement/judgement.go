// Package judgement stands between whatever Nova observes and whatever it does unasked. No language model has a part in it.
package judgement

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	// A look comes at least every lookEvery, and at most every restBetween however busy the house is.
	lookEvery, restBetween = 30 * time.Second, 500 * time.Millisecond
	// A longer gap between looks is a sleeping host or a clock that jumped, and is not time watched.
	longestGap = 2 * time.Minute

	weighingFailed = "weighing them failed, which the log explains"
)

// Loudspeakers are the household's.
type Loudspeakers interface {
	// Say queues a sentence for a zone, or for the house. A repeated id is ignored.
	Say(ctx context.Context, id, zone, text string, rings bool) error
	// Alarm needs no storage. One that does not ring is played once.
	Alarm(id, text string, rings bool)
	// Sounding reports whether an alarm has yet to be played out or stopped.
	Sounding(id string) bool
	// Withdraw ends either sort.
	Withdraw(ctx context.Context, id string) error
}

// Deps are the service's ways to the rest of Nova.
type Deps struct {
	House        *latest.Value[*house.House]
	Compiled     *latest.Value[*config.Compiled]
	Loudspeakers Loudspeakers
	Send         message.Send
	Execute      func(context.Context, *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error)
	Weather      func(context.Context, *weatherv1.GetWeatherRequest) (*weatherv1.GetWeatherResponse, error)
	// Degraded gives a clause for each reason why Nova should not trust itself. It must be quick.
	Degraded func() []string
	// Told hears of each alert for the whole household when Nova speaks up about it, and when it is over. It must be quick.
	Told func(*judgementv1.Alert)
	Now  func() time.Time
}

// diary is what there is one of.
type diary struct {
	QuietUntil   time.Time `json:"quietUntil,omitzero"`
	LastTurnover time.Time `json:"lastTurnover,omitzero"`
	LastRollUp   time.Time `json:"lastRollUp,omitzero"`
	// SummaryOwed is the morning whose summary has yet to be spoken.
	SummaryOwed time.Time `json:"summaryOwed,omitzero"`
}

// only is the id of a record of which there is one.
const only = ""

// Service implements JudgementService.
type Service struct {
	judgementv1.UnimplementedJudgementServiceServer
	db       *sql.DB
	deps     Deps
	sentinel *sentinel
	// board is read without the lock, so that screens show an alarm whatever becomes of the rest.
	board   latest.Value[board]
	testing latest.Value[bool]
	stirs   chan struct{}
	doings  chan doing

	mu          sync.Mutex
	shelves     shelves
	diaries     shelf[diary]
	memories    shelf[watch.Memory]
	sources     shelf[ledger.Source]
	matters     shelf[matter]
	standings   shelf[standing]
	adjustments shelf[adjustment]
	proposals   shelf[proposal]
	predictions shelf[prediction]
	reviews     shelf[judgementv1.Review]
	turnovers   shelf[judgementv1.Turnover]

	watcher *watch.Watcher
	index   *watch.Index
	// open holds the matters that have not ended, by key.
	open map[string]*matter
	// signed leads from a run of readings to the source that gave it first.
	signed                map[ledger.Signature]string
	unkept                []string
	started, looked, kept time.Time
	outlook               outlook
	unstored, failed      error
}

// New reads what earlier runs stored.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	s := &Service{
		db: db, deps: deps, sentinel: &sentinel{deps: deps}, watcher: watch.New(), open: map[string]*matter{}, started: deps.Now(),
		signed: map[ledger.Signature]string{}, stirs: make(chan struct{}, 1), doings: make(chan doing, maxDoings),
	}
	s.shelves = shelves{
		"diary": &s.diaries, "memory": &s.memories, "source": &s.sources, "alert": &s.matters, "standing": &s.standings, "adjustment": &s.adjustments,
		"proposal": &s.proposals, "prediction": &s.predictions, "review": &s.reviews, "turnover": &s.turnovers,
	}
	if err := s.shelves.load(ctx, db); err != nil {
		return nil, err
	}
	if memory := s.memories.get(only); memory != nil {
		s.watcher.Memory = *memory
	}
	for _, m := range s.matters.records {
		if m.Ended.IsZero() {
			s.open[m.Key()] = m
		}
		if m.Ended.IsZero() && m.isAlarm() {
			s.sentinel.resume(m)
		}
	}
	return s, nil
}

// Run watches until ctx ends. Alarms have a goroutine of their own, which waits for nothing that the rest does.
func (s *Service) Run(ctx context.Context) error {
	var guarding sync.WaitGroup
	defer guarding.Wait()
	guarding.Go(func() { s.sentinel.run(ctx) })
	for ctx.Err() == nil {
		_, moved := s.deps.House.Get()
		_, recompiled := s.deps.Compiled.Get()
		_, alarmed := s.sentinel.alarms.Get()
		s.look(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(restBetween):
		}
		select {
		case <-ctx.Done():
		case <-moved:
		case <-recompiled:
		case <-alarmed:
		case <-s.stirs:
		case <-time.After(lookEvery):
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepConduct(true)
	s.save(ctx)
	return nil
}

// Step takes one look, for a caller that keeps a clock of its own in place of calling Run.
func (s *Service) Step(ctx context.Context) {
	s.sentinel.look(ctx)
	s.sentinel.sending.Wait()
	s.look(ctx)
}

// stir asks for a look soon.
func (s *Service) stir() {
	select {
	case s.stirs <- struct{}{}:
	default:
	}
}

// moment is the household as one look or one call sees it.
type moment struct {
	*config.Compiled
	v1.AlertSettings
	house *house.House
	// now is on the household's clock.
	now time.Time
}

// moment is false until there are manifests.
func (d Deps) moment() (moment, bool) {
	at := moment{Compiled: d.Compiled.Now(), house: d.House.Now(), now: d.Now()}
	if at.Compiled == nil {
		return at, false
	}
	if declared := at.Spec.Household.Spec.Alerts; declared != nil {
		at.AlertSettings = *declared
	}
	at.now = at.now.In(at.Location)
	return at, true
}

func (at moment) setting(name v1.WatchName) watch.Setting { return watch.SettingOf(name, at.Watches) }

// look survives a fault of its own, which holds every alert until a look goes well.
func (s *Service) look(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, ready := s.deps.moment()
	if !ready {
		return
	}
	defer func() {
		if fault := recover(); fault != nil {
			if s.failed == nil {
				slog.Error("alerts are held, because weighing them failed", "fault", fault, "stack", string(debug.Stack()))
			}
			s.failed = fmt.Errorf("%v", fault)
			held := s.board.Now()
			held.degraded = []string{weighingFailed}
			s.board.Set(held)
		}
	}()
	scene := s.sceneAt(ctx, at)
	s.follow(scene)
	found := s.watcher.Look(scene)
	s.check(s.watcher.Passings(scene), at)
	s.reconcile(ctx, slices.Concat(found, s.notices(at)), at)
	s.recordAlarms(at)
	s.noticeReversals(at)
	s.followRain(scene)
	s.decide(at)
	s.turnOver(ctx, scene, at)
	// What is about to be told is stored first, so that a restart tells it under the same id.
	s.save(ctx)
	s.tell(ctx, at)
	s.keepConduct(false)
	s.save(ctx)
	s.failed = nil
	s.publish(at)
}

func (s *Service) sceneAt(ctx context.Context, at moment) watch.Scene {
	s.index = watch.IndexOf(at.house, s.index)
	scene := watch.Scene{
		House: at.house, Index: s.index, Now: at.now, Declared: at.Watches, Rain: s.rainAhead(ctx, at),
		Open: func(key string) bool { return s.open[key] != nil }, Patience: s.patience,
	}
	if energy := at.Spec.Household.Spec.Energy; energy != nil {
		scene.Meter = energy.PowerMeter
	}
	if passed := at.now.Sub(s.looked); passed > 0 && passed <= longestGap {
		scene.Passed = passed
	}
	s.looked = at.now
	return scene
}

func (s *Service) save(ctx context.Context) {
	err := s.shelves.save(ctx, s.db)
	if err != nil && s.unstored == nil {
		slog.Error("alerts are held, because they cannot be stored", "error", err)
	}
	s.unstored = err
}

func (s *Service) degraded() []string {
	causes := s.deps.Degraded()
	if s.unstored != nil {
		causes = append(causes, "they cannot be stored")
	}
	return causes
}

// diary returns the record, to be read. Whoever changes it uses editDiary.
func (s *Service) diary() diary {
	if d := s.diaries.get(only); d != nil {
		return *d
	}
	return diary{}
}

func (s *Service) editDiary(edit func(*diary)) {
	d := s.diary()
	edit(&d)
	s.diaries.put(only, &d)
}
