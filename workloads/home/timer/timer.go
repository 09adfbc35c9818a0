// Package timer keeps countdowns, wake-up alarms and delayed commands, and acts when they are due.
package timer

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/receipt"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	maxTimers         = 200
	maxLength         = 7 * 24 * time.Hour
	maxNameCharacters = 200
)

var errTooLong = status.Error(codes.InvalidArgument, "the longest I can wait is seven days")

//go:embed migrations/*.sql
var migrations embed.FS

// Callers lists who may call the service.
var Callers = rpc.Callers{
	timerv1.TimerService_StartTimer_FullMethodName:   {pki.Turn, pki.Dashboard, pki.CLI},
	timerv1.TimerService_SetAlarm_FullMethodName:     {pki.Turn, pki.Dashboard, pki.CLI},
	timerv1.TimerService_ListTimers_FullMethodName:   {pki.Turn, pki.Dashboard, pki.CLI},
	timerv1.TimerService_ChangeTimers_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI},
	// The request names its principal, and only these two are trusted to.
	timerv1.TimerService_DelayCommand_FullMethodName: {pki.Turn, pki.CLI},
}

// Announcer says something aloud, once for each id.
type Announcer interface {
	Post(ctx context.Context, notice *announcementv1.Announcement, due time.Time) error
}

// Deps is what timers need from the rest of home.
type Deps struct {
	Announcer Announcer
	// Execute is the gate.
	Execute func(context.Context, *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error)
	// House may hold nil until the first import.
	House *latest.Value[*house.House]
	// Location is the household's time zone, or nil while that is unknown.
	Location func() *time.Location
	// Restored is when home last started from a backup. A command due by then may have run already.
	Restored time.Time
}

// Service keeps the timers. Nothing comes due unless Run is running.
type Service struct {
	timerv1.UnimplementedTimerServiceServer

	db      *sql.DB
	deps    Deps
	changed latest.Value[struct{}]
	// settled follows each of Run's passes.
	settled latest.Value[struct{}]

	// mu keeps a timer from being changed while it is coming due.
	mu sync.Mutex
	// started holds the commands that are with the gate, and so past changing.
	started map[string]bool
}

// New prepares the service's tables.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "timer", files); err != nil {
		return nil, err
	}
	return &Service{db: db, deps: deps, started: map[string]bool{}}, nil
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { timerv1.RegisterTimerServiceServer(server, s) }

// StartTimer starts a countdown.
func (s *Service) StartTimer(ctx context.Context, request *timerv1.StartTimerRequest) (*timerv1.StartTimerResponse, error) {
	response := &timerv1.StartTimerResponse{}
	return response, s.write(ctx, request, response, func(b book, entries []entry, now time.Time) error {
		response.Timer = &timerv1.Timer{
			Kind: timerv1.Kind_KIND_COUNTDOWN, Name: request.GetName(), Zone: request.GetZone(), Duration: request.GetDuration(),
		}
		return start(ctx, b, entries, entry{Timer: response.Timer}, now)
	})
}

// DelayCommand stores actions for the gate to judge when they are due.
func (s *Service) DelayCommand(ctx context.Context, request *timerv1.DelayCommandRequest) (*timerv1.DelayCommandResponse, error) {
	if len(request.GetActions()) == 0 {
		return nil, status.Error(codes.InvalidArgument, "there is nothing to do")
	}
	response := &timerv1.DelayCommandResponse{}
	return response, s.write(ctx, request, response, func(b book, entries []entry, now time.Time) error {
		response.Timer = &timerv1.Timer{
			Kind: timerv1.Kind_KIND_COMMAND, Name: request.GetName(), Zone: request.GetZone(), Duration: request.GetDelay(),
			Actions: request.GetActions(), Principal: request.GetPrincipal(),
		}
		return start(ctx, b, entries, entry{Timer: response.Timer}, now)
	})
}

func start(ctx context.Context, b book, entries []entry, e entry, now time.Time) error {
	length := e.GetDuration().AsDuration()
	if length < time.Second {
		return status.Error(codes.InvalidArgument, "the shortest I can wait is one second")
	}
	if length > maxLength {
		return errTooLong
	}
	e.set(length, false, now)
	return add(ctx, b, entries, e)
}

func add(ctx context.Context, b book, entries []entry, e entry) error {
	if len(entries) >= maxTimers {
		return status.Errorf(codes.ResourceExhausted, "there are already %d timers and alarms, so cancel some first", maxTimers)
	}
	if utf8.RuneCountInString(e.GetName()) > maxNameCharacters {
		return status.Errorf(codes.InvalidArgument, "a name can be at most %d characters long", maxNameCharacters)
	}
	e.Id, e.Name = rand.Text(), strings.Join(strings.Fields(e.GetName()), " ")
	return b.put(ctx, e)
}

// ListTimers lists the timers that match.
func (s *Service) ListTimers(ctx context.Context, request *timerv1.ListTimersRequest) (*timerv1.ListTimersResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries, err := s.pending(ctx, book{s.db}, time.Now())
	if err != nil {
		return nil, err
	}
	return &timerv1.ListTimersResponse{Timers: timersOf(matching(entries, request.GetSelector(), s.layout()))}, nil
}

// write makes one request's changes in one transaction.
func (s *Service) write(ctx context.Context, request receipt.Request, response proto.Message, change func(book, []entry, time.Time) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("change timers: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	b, now := book{tx}, time.Now()
	entries, err := s.pending(ctx, b, now)
	if err != nil {
		return err
	}
	if err := receipts.Once(ctx, tx, request, response, now, func() error { return change(b, entries, now) }); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("change timers: %w", err)
	}
	s.changed.Set(struct{}{})
	return nil
}

// pending lists what is still waiting, soonest first and paused ones last. The caller holds mu.
func (s *Service) pending(ctx context.Context, b book, now time.Time) ([]entry, error) {
	entries, err := b.entries(ctx, now)
	entries = slices.DeleteFunc(entries, func(e entry) bool { return s.started[e.GetId()] })
	slices.SortStableFunc(entries, func(a, b entry) int {
		switch {
		case a.GetPaused() && b.GetPaused():
			return cmp.Compare(a.remainingAt(now), b.remainingAt(now))
		case a.GetPaused():
			return 1
		case b.GetPaused():
			return -1
		default:
			return a.due().Compare(b.due())
		}
	})
	return entries, err
}

func (s *Service) layout() *house.Layout {
	if current, _ := s.deps.House.Get(); current != nil {
		return current.Layout
	}
	return &house.Layout{}
}

func timersOf(entries []entry) []*timerv1.Timer {
	var timers []*timerv1.Timer
	for _, e := range entries {
		timers = append(timers, e.Timer)
	}
	return timers
}
