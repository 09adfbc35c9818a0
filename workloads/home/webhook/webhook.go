// Package webhook sends the event log to each Webhook's receiver, through outside.
package webhook

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"time"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	webhookv1 "nova.home.arpa/nova/api/proto/nova/webhook/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/events"
	"nova.home.arpa/nova/workloads/home/store"
)

// storageRetry is the pause after the database has failed.
const storageRetry = 10 * time.Second

//go:embed migrations/*.sql
var migrations embed.FS

// Deps is what the service reads and calls.
type Deps struct {
	Log      *events.Log
	Compiled *latest.Value[*config.Compiled]
	// Outside is nil where that workload does not run.
	Outside outsidev1.HookServiceClient
}

// Service implements WebhookService. Nothing is sent, or resumed, unless Run is running.
type Service struct {
	webhookv1.UnimplementedWebhookServiceServer
	db      *sql.DB
	deps    Deps
	resumes chan resume

	// Only Run changes senders, so it reads them without mu.
	mu      sync.Mutex
	senders map[string]*sender
}

type resume struct {
	request *webhookv1.ResumeWebhookRequest
	result  chan error
}

// settings are all that decides a delivery.
type settings struct {
	Spec    v1.WebhookSpec
	Allowed []string
	// Fault is why nothing may be sent.
	Fault string
}

func (s settings) String() string {
	encoded, _ := json.Marshal(s) // It holds only strings and a number.
	return string(encoded)
}

// New prepares the service's table.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return &Service{db: db, deps: deps, resumes: make(chan resume), senders: map[string]*sender{}}, store.Migrate(ctx, db, "webhook", files)
}

// Run keeps a sender for each Webhook until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		compiled, changed := s.deps.Compiled.Get()
		var retry <-chan time.Time
		if compiled != nil {
			if err := s.follow(ctx, compiled); err != nil && ctx.Err() == nil {
				slog.Error("the webhooks cannot be started", "error", err)
				retry = time.After(storageRetry)
			}
		}
		select {
		case asked := <-s.resumes:
			asked.result <- s.resume(ctx, asked.request)
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
	for _, running := range s.senders {
		running.stop()
	}
	return nil
}

func (s *Service) follow(ctx context.Context, compiled *config.Compiled) error {
	var names []string
	for _, declared := range compiled.Spec.Webhooks {
		names = append(names, declared.Name)
		_, fault := compiled.WebhookFault(declared.Spec)
		wanted := settings{declared.Spec, compiled.Spec.Household.Spec.Outside.Allowed(), fault}
		if running := s.senders[declared.Name]; running == nil || running.settings.String() != wanted.String() {
			s.halt(declared.Name)
			if err := s.start(ctx, declared.Name, wanted); err != nil {
				return err
			}
		}
	}
	var encoded []byte
	var stored []string
	err := s.db.QueryRowContext(ctx, `SELECT json_group_array(name) FROM webhooks`).Scan(&encoded)
	if err == nil {
		err = json.Unmarshal(encoded, &stored)
	}
	for _, name := range stored {
		if err == nil && !slices.Contains(names, name) {
			s.halt(name)
			if err = s.deps.Log.Forget(ctx, sinkOf(name)); err == nil {
				_, err = s.db.ExecContext(ctx, `DELETE FROM webhooks WHERE name = ?`, name)
			}
		}
	}
	return err
}

func sinkOf(name string) string { return "webhook/" + name }

func (s *Service) start(ctx context.Context, name string, wanted settings) error {
	var parked string
	var position uint64
	err := s.db.QueryRowContext(ctx, `INSERT INTO webhooks VALUES (?1, ?2, '')
		ON CONFLICT DO UPDATE SET parked = iif(settings = ?2, parked, ''), settings = ?2 RETURNING parked`, name, wanted.String()).Scan(&parked)
	if err == nil {
		position, err = s.deps.Log.Position(ctx, sinkOf(name))
	}
	if err != nil {
		return fmt.Errorf("start the webhook %s: %w", name, err)
	}
	started := &sender{service: s, name: name, settings: wanted, stop: func() {}}
	switch {
	case wanted.Fault != "":
		started.report(webhookv1.State_STATE_REFUSED, wanted.Fault, nil)
	case parked != "":
		started.report(webhookv1.State_STATE_PARKED, parked, nil)
	default:
		started.report(webhookv1.State_STATE_DELIVERING, "", nil)
		ctx, cancel := context.WithCancel(ctx)
		var sending sync.WaitGroup
		sending.Go(func() { started.run(ctx, position) })
		started.stop = func() { cancel(); sending.Wait() }
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.senders[name] = started
	return nil
}

func (s *Service) halt(name string) {
	if running := s.senders[name]; running != nil {
		running.stop()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.senders, name)
	}
}
