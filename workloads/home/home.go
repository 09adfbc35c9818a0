// Package home wires the workload that holds the live house, the gate and the database.
package home

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"maps"
	"net"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	listv1 "nova.home.arpa/nova/api/proto/nova/list/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/home/announcement"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/events"
	"nova.home.arpa/nova/workloads/home/gate"
	"nova.home.arpa/nova/workloads/home/household"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/judgement"
	"nova.home.arpa/nova/workloads/home/list"
	"nova.home.arpa/nova/workloads/home/memory"
	"nova.home.arpa/nova/workloads/home/message"
	"nova.home.arpa/nova/workloads/home/panel"
	"nova.home.arpa/nova/workloads/home/presence"
	"nova.home.arpa/nova/workloads/home/purge"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/state"
	"nova.home.arpa/nova/workloads/home/store"
	"nova.home.arpa/nova/workloads/home/timer"
	"nova.home.arpa/nova/workloads/home/weather"
)

// Options says where home keeps its data and finds its manifests.
type Options struct {
	DataDir    string
	SecretsDir string
	// ManifestsDir is set on one host, where a backup takes files from it and from the data directory.
	ManifestsDir string
	// TokenFile, when set, takes the place of the Secret that holds Home Assistant's token.
	TokenFile   string
	Credentials *pki.Credentials
	Resources   grpc.ClientConnInterface
	// Outside fetches calendars. It is nil where that workload does not run.
	Outside grpc.ClientConnInterface
	// Adapters says where the adapters that this host runs listen. It is nil in a cluster, where each has a Service.
	Adapters *latest.Value[map[string]adapter.Route]
	// NoAdapters calls none, whatever the manifests declare.
	NoAdapters    bool
	ServerOptions []grpc.ServerOption
	// Demo keeps a database of its own, which features fill with samples.
	Demo bool
}

// Home is the workload.
type Home struct {
	db   *sql.DB
	lock io.Closer
	// restored is when home last started from a backup, or zero.
	restored      time.Time
	state         *state.State
	link          *state.Link
	gate          *gate.Gate
	journal       *journal.Journal
	events        *events.Log
	account       *household.Service
	resources     resourcesv1.ResourcesServiceClient
	timers        *timer.Service
	announcements *announcement.Service
	presence      *presence.Service
	weather       *weather.Service
	judgement     *judgement.Service
	memory        *memory.Service
	// send reaches people through the household's Channels.
	send message.Send
	// index is what facts, lessons and documents are found by.
	index *search.Index
	// proposals are the changes to the manifests that await an owner.
	proposals *latest.Value[[]string]
	// due lists what else panels show as due, beside timers.
	due []panel.Source
	// erasers remove what features have stored about a person.
	erasers []purge.Eraser
	server  *grpc.Server
	callers rpc.Callers
	loops   []func(context.Context) error
}

// Open locks and migrates the database. Close releases it.
func Open(ctx context.Context, options Options) (*Home, error) {
	lock, err := store.Lock(options.DataDir)
	if err != nil {
		return nil, err
	}
	h := &Home{lock: lock, callers: rpc.Callers{}}
	if h.db, h.restored, err = Directory(options.DataDir).Open(ctx, options.Demo); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	h.server = rpc.NewServer(options.Credentials, h.callers, options.ServerOptions...)
	if err := h.wire(ctx, options); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *Home) wire(ctx context.Context, options Options) error {
	configStore, err := config.OpenStore(ctx, h.db)
	if err != nil {
		return err
	}
	stored, learned, err := configStore.Load(ctx)
	if err != nil {
		return err
	}
	if h.journal, err = journal.Open(ctx, h.db); err != nil {
		return err
	}
	h.state = state.New(learned)
	h.link = &state.Link{State: h.state, SecretsDir: options.SecretsDir, TokenFile: options.TokenFile}
	h.gate = gate.New(&h.state.House, h.link, h.journal)
	h.account = &household.Service{State: h.state, Journal: h.journal, JournalError: h.gate.JournalError}
	h.resources = resourcesv1.NewResourcesServiceClient(options.Resources)

	if err := h.wireEvents(ctx); err != nil {
		return err
	}
	h.serve(&gate.Service{Gate: h.gate, Journal: h.journal}, gate.Callers)
	h.serve(h.account, household.Callers)
	h.loops = append(h.loops, h.link.Run, h.gate.Run, h.account.Expire,
		func(ctx context.Context) error { return h.account.FollowResources(ctx, h.resources, stored) },
		func(ctx context.Context) error { return h.account.Report(ctx, h.resources) },
		func(ctx context.Context) error { return h.account.Persist(ctx, configStore) },
	)
	for _, wire := range []func(context.Context, Options) error{
		h.wireSearch, h.wireDocument,
		h.wireIdentity, h.wireChannels, h.wireFeatures, h.wirePresence, h.wireMute, h.wireVoice, h.wireWorkspace, h.wireMemory,
		h.wireRoutine, h.wireClimate, h.wireReminder, h.wireCalendar, h.wireEnergy, h.wireCamera, h.wireAdapters, h.wireWeather, h.wirePanel,
		h.wireJudgement, h.wireMonitors, h.wireReach, h.wireAuthority, h.wireSpeaker, h.wireWebhooks, h.wireNATS, h.wirePurge, h.wireBackup, h.wireDoctor,
	} {
		if err := wire(ctx, options); err != nil {
			return err
		}
	}
	return nil
}

// serve adds a service and its callers. It must come before Run.
func (h *Home) serve(service interface{ Register(*grpc.Server) }, callers rpc.Callers) {
	service.Register(h.server)
	maps.Copy(h.callers, callers)
}

func (h *Home) wireFeatures(ctx context.Context, _ Options) error {
	announcements, err := announcement.New(ctx, h.db)
	if err != nil {
		return err
	}
	h.announcements = announcements
	if err := announcements.Forgo(ctx, h.restored); err != nil {
		return err
	}
	h.timers, err = timer.New(ctx, h.db, timer.Deps{Announcer: announcements, Execute: h.gate.Execute, House: &h.state.House, Location: h.location, Restored: h.restored})
	if err != nil {
		return err
	}
	lists := list.New(&h.state.House, func(ctx context.Context, entityID string) ([]*listv1.Item, error) {
		items, err := h.link.Items(ctx, entityID)
		var listed []*listv1.Item
		for _, item := range items {
			listed = append(listed, &listv1.Item{Summary: item.Summary, Done: item.Done})
		}
		return listed, err
	})
	h.serve(announcements, announcement.Callers)
	h.serve(h.timers, timer.Callers)
	h.serve(lists, list.Callers)
	h.loops = append(h.loops, func(ctx context.Context) error {
		// Alarms need the household's time zone.
		for range h.state.Compiled.All(ctx) {
			return h.timers.Run(ctx)
		}
		return nil
	})
	return nil
}

func (h *Home) location() *time.Location {
	if compiled := h.state.Compiled.Now(); compiled != nil {
		return compiled.Location
	}
	return time.UTC
}

// Run serves until ctx ends.
func (h *Home) Run(ctx context.Context, listener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	telemetry.Offer(ctx, h.gauges)
	group.Go(func() error { return rpc.Serve(ctx, h.server, listener) })
	for _, loop := range h.loops {
		group.Go(func() error { return loop(ctx) })
	}
	return group.Wait()
}

// Ready reports whether home has a configuration to serve. It does not depend on Home Assistant,
// whose absence home must be reachable to explain.
func (h *Home) Ready() bool { return h.state.Compiled.Now() != nil }

// House is the live house.
func (h *Home) House() *latest.Value[*house.House] { return &h.state.House }

// Sync returns once the house holds all that Home Assistant did before the call, with the settings then.
func (h *Home) Sync(ctx context.Context) (*householdv1.Settings, error) {
	if err := h.link.Sync(ctx); err != nil {
		return nil, err
	}
	settings, _ := h.account.Settings(h.state.Compiled.Now())
	return settings, nil
}

// Close releases the database, once Run has returned.
func (h *Home) Close() error { return errors.Join(h.db.Close(), h.lock.Close()) }
