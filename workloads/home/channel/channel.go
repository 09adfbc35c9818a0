// Package channel sends the household's messages to people's phones, and makes turns of what they
// write back.
package channel

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"

	channelv1 "nova.home.arpa/nova/api/proto/nova/channel/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers says who may use the services.
var Callers = rpc.Callers{
	channelv1.ChannelService_TestChannel_FullMethodName: {pki.Dashboard, pki.CLI},
	channelv1.ChatService_WatchChats_FullMethodName:     {pki.Turn},
	channelv1.ChatService_AnswerChat_FullMethodName:     {pki.Turn},
}

// Deps is what channels need from the rest of home.
type Deps struct {
	// Notify calls one of Home Assistant's notify actions. Its errors are clauses for the householder.
	Notify func(ctx context.Context, action string, data map[string]any) error
	// Outside is nil where that workload does not run.
	Outside outsidev1.MessengerServiceClient
	// Restored is when home last started from a backup.
	Restored time.Time
}

// Service implements ChannelService and ChatService. Nothing is sent unless Run is running.
type Service struct {
	channelv1.UnimplementedChannelServiceServer
	channelv1.UnimplementedChatServiceServer

	db   *sql.DB
	deps Deps
	plan latest.Value[*Plan]
	// stirred is set whenever a letter comes, goes or is tried.
	stirred latest.Value[struct{}]
	// questions go to whichever turn is watching, and answers holds a chan string for each that was taken.
	questions chan *channelv1.WatchChatsResponse
	answers   sync.Map
	// writing orders the writes, and is taken before mu. No urgent message waits for it.
	writing sync.Mutex

	// mu is never held across the database or the network.
	mu      sync.Mutex
	letters []*letter
	marks   map[string]mark
	// unsaved has the ids of the letters and marks that the database is behind on.
	unsaved map[string]bool
	lines   map[string]*line
}

// line is what is known of one Channel since it was last changed.
type line struct {
	pace *rate.Limiter
	// paused is until when the service asked to be left alone.
	paused time.Time
	// failures has the last attempt's problem, by account.
	failures map[string]string
	// deaf says why the service cannot be listened to.
	deaf       string
	connected  bool
	stranger   string
	strangerAt time.Time
}

// New loads the letters that wait.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	s := &Service{
		db: db, deps: deps, questions: make(chan *channelv1.WatchChatsResponse),
		marks: map[string]mark{}, unsaved: map[string]bool{}, lines: map[string]*line{},
	}
	if err := s.load(ctx); err != nil {
		return nil, fmt.Errorf("load the messages that wait: %w", err)
	}
	return s, nil
}

// Register adds the services to a server.
func (s *Service) Register(server *grpc.Server) {
	channelv1.RegisterChannelServiceServer(server, s)
	channelv1.RegisterChatServiceServer(server, s)
}

// Run sends and listens as each plan says. The plans must end when ctx does.
func (s *Service) Run(ctx context.Context, plans iter.Seq[*Plan]) {
	var work sync.WaitGroup
	work.Go(func() { s.post(ctx) })
	work.Go(func() { s.keepSaved(ctx) })
	type following struct {
		settings string
		stop     context.CancelFunc
	}
	followed := map[string]following{}
	for plan := range plans {
		s.mu.Lock()
		for name, f := range followed {
			if f.settings != plan.settings(name) {
				f.stop()
				delete(followed, name)
				delete(s.lines, name)
				s.hasten(name)
			}
		}
		for name, spec := range plan.Channels {
			if _, known := followed[name]; known {
				continue
			}
			ctx, stop := context.WithCancel(ctx)
			l := &line{pace: mannersOf(spec).pace(), failures: map[string]string{}}
			followed[name], s.lines[name] = following{plan.settings(name), stop}, l
			if spec.UsesOutside() {
				work.Go(func() { s.follow(ctx, plan, name, l) })
			}
		}
		s.plan.Set(plan)
		s.mu.Unlock()
		s.stirred.Set(struct{}{})
	}
	work.Wait()
	s.saveOrWarn(context.WithoutCancel(ctx))
}

// digest is short enough for a nonce at Discord.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
