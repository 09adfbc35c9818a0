// Package monitor reads feeds, pages and searches on a schedule, and notices when they change.
package monitor

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	monitorv1 "nova.home.arpa/nova/api/proto/nova/monitor/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/message"
)

// maxAtOnce bounds the pages that outside holds in memory.
const maxAtOnce = 2

// Callers says who may use the service.
var Callers = rpc.Callers{monitorv1.MonitorService_CheckMonitor_FullMethodName: {pki.Dashboard, pki.CLI}}

// Observation is one fetch's result.
type Observation struct {
	// Monitor is its metadata.name, and Title what people call it.
	Monitor, Title string
	At             time.Time
	// Worked is false when the source could not be read.
	Worked bool
	// Summary says what changed, in outside text. It is empty unless something did.
	Summary string
	To      message.To
	// Key is the same when a change is observed again, as after a crash or an error.
	Key string
}

// Fact is what a Monitor holds now.
type Fact struct {
	Monitor, Subject, Value string
	// Person is whose it is, and empty for the household's.
	Person string
}

// Deps is what monitors need from the rest of home.
type Deps struct {
	// Sources and Search are nil where outside does not run.
	Sources outsidev1.SourceServiceClient
	Search  outsidev1.SearchServiceClient
	// Observe hears of every fetch. After an error, the next fetch brings the change again.
	Observe func(context.Context, Observation) error
	Record  func(context.Context, Fact) error
	// Restored is when home last started from a backup.
	Restored time.Time
}

// Plan is what the household monitors.
type Plan struct {
	// Monitors each have a display name.
	Monitors map[string]v1.MonitorSpec
	// Outside may be nil.
	Outside  *v1.OutsideSettings
	Location *time.Location
}

// Service implements MonitorService.
type Service struct {
	monitorv1.UnimplementedMonitorServiceServer

	db    *sql.DB
	deps  Deps
	slots chan struct{}

	// Only Run changes the map, so it may read it without the mutex.
	mu       sync.Mutex
	watches  map[string]*watch
	location *time.Location
}

// New brings the table up to date.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	return &Service{db: db, deps: deps, slots: make(chan struct{}, maxAtOnce), watches: map[string]*watch{}}, migrate(ctx, db)
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { monitorv1.RegisterMonitorServiceServer(server, s) }

// Run keeps each plan's monitors read, until the plans end.
func (s *Service) Run(ctx context.Context, plans iter.Seq[Plan]) {
	tidy := false
	for plan := range plans {
		kept := map[string]*watch{}
		for name, w := range s.watches {
			if spec, wanted := plan.Monitors[name]; wanted && reflect.DeepEqual(spec, w.spec) && reflect.DeepEqual(plan.Outside, w.outside) {
				kept[name] = w
			} else {
				w.stop()
				tidy = false
			}
		}
		if !tidy {
			err := keepOnly(ctx, s.db, plan.Monitors)
			if tidy = err == nil; !tidy && ctx.Err() == nil {
				slog.Warn("a removed monitor's last reading stays on disk for now", "error", err)
			}
		}
		for name, spec := range plan.Monitors {
			if kept[name] == nil {
				kept[name] = s.start(ctx, name, spec, plan.Outside)
			}
		}
		s.mu.Lock()
		s.watches, s.location = kept, plan.Location
		s.mu.Unlock()
	}
	for _, w := range s.watches {
		w.stop()
	}
}

// CheckMonitor implements MonitorService.
func (s *Service) CheckMonitor(ctx context.Context, request *monitorv1.CheckMonitorRequest) (*monitorv1.CheckMonitorResponse, error) {
	s.mu.Lock()
	w := s.watches[request.GetName()]
	s.mu.Unlock()
	if w == nil {
		return nil, status.Errorf(codes.NotFound, "there is no Monitor %q; nova status lists them", request.GetName())
	}
	checked := make(chan *monitorv1.CheckMonitorResponse, 1)
	select {
	case w.asked <- checked:
		return <-checked, nil
	case <-w.ended:
		return nil, status.Error(codes.Aborted, "the Monitor has just been changed; try again")
	case <-ctx.Done():
		return nil, status.FromContextError(ctx.Err()).Err()
	}
}

// Judge adds the last fetch to a Monitor's verdict.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindMonitor || !verdict.GetReady() {
		return
	}
	s.mu.Lock()
	w, location := s.watches[verdict.GetName()], s.location
	s.mu.Unlock()
	var h health
	if w != nil {
		h = w.health.Now()
	}
	const layout = "2 January at 15:04"
	switch {
	case h.problem != "" && h.read.IsZero():
		config.Fail(verdict, "NotRead", "%s", h.problem)
	case h.problem != "":
		config.Fail(verdict, "NotRead", "%s; it was last read on %s", h.problem, h.read.In(location).Format(layout))
	case h.read.IsZero():
		config.Fail(verdict, "Reading", "it is being read for the first time")
	case !h.changed.IsZero():
		verdict.Message = fmt.Sprintf("it last changed on %s", h.changed.In(location).Format(layout))
	}
}
