// Package announcement keeps what Nova has to say unasked, until turn reports having said it.
package announcement

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	maxCharacters = 500
	// Messages are refused well before the queue is full, so that they never crowd out a timer.
	maxWaitingMessages = 50
	maxWaiting         = 300
	// "Dinner is ready" is soon stale, whereas a missed alarm is worth knowing about.
	messageLifetime = 10 * time.Minute
	noticeLifetime  = 12 * time.Hour
	rereadAfter     = 5 * time.Second
)

//go:embed migrations/*.sql
var migrations embed.FS

// Callers lists who may call the service.
var Callers = rpc.Callers{
	announcementv1.AnnouncementService_Announce_FullMethodName:    {pki.Turn, pki.Dashboard, pki.CLI},
	announcementv1.AnnouncementService_Watch_FullMethodName:       {pki.Turn},
	announcementv1.AnnouncementService_Acknowledge_FullMethodName: {pki.Turn},
}

// Service is a durable queue of announcements.
type Service struct {
	announcementv1.UnimplementedAnnouncementServiceServer

	queue  queue
	alarms alarms
	// adding makes counting the queue and adding to it one step.
	adding  sync.Mutex
	changed latest.Value[struct{}]
	// forgone is the time up to which nothing is announced.
	forgone time.Time
}

// New prepares the service's table.
func New(ctx context.Context, db *sql.DB) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "announcement", files); err != nil {
		return nil, err
	}
	return &Service{queue: queue{db}}, nil
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) {
	announcementv1.RegisterAnnouncementServiceServer(server, s)
}

// Forgo drops whatever was due by the time that home started from a backup, which the house has
// heard already or no longer needs. It must come before the first Post.
func (s *Service) Forgo(ctx context.Context, restored time.Time) error {
	s.forgone = restored
	return s.queue.acknowledgeDueBy(ctx, restored)
}

// Post queues one of home's own notices, using its id, zone, text and whether it rings. A repeated
// id is ignored. A full queue drops its oldest.
func (s *Service) Post(ctx context.Context, notice *announcementv1.Announcement, due time.Time) error {
	if due.Before(s.forgone) {
		return nil
	}
	s.adding.Lock()
	defer s.adding.Unlock()
	if err := s.add(ctx, entry{
		id: notice.GetId(), zone: notice.GetZone(), text: notice.GetText(), rings: notice.GetRings(),
		due: due, expires: time.Now().Add(noticeLifetime),
	}); err != nil {
		return err
	}
	dropped, err := s.queue.keepNewest(ctx, maxWaiting)
	if dropped > 0 {
		telemetry.Announcements.Dropped(int(dropped))
		slog.Warn("dropped the oldest announcements, because no satellite has played them", "count", dropped)
	}
	return err
}

// Announce queues a person's message.
func (s *Service) Announce(ctx context.Context, request *announcementv1.AnnounceRequest) (*announcementv1.AnnounceResponse, error) {
	text := strings.TrimSpace(request.GetText())
	if text == "" {
		return nil, status.Error(codes.InvalidArgument, "the message is empty")
	}
	if utf8.RuneCountInString(text) > maxCharacters {
		return nil, status.Errorf(codes.InvalidArgument, "a message can be at most %d characters long", maxCharacters)
	}

	s.adding.Lock()
	defer s.adding.Unlock()
	now := time.Now()
	waiting, err := s.queue.waiting(ctx, now)
	if err != nil {
		return nil, err
	}
	if len(waiting) >= maxWaitingMessages {
		return nil, status.Error(codes.ResourceExhausted, "too many announcements are still waiting to be played")
	}
	// One request may send its message to several rooms.
	id := fmt.Sprintf("message/%s/%s", cmp.Or(request.GetRequestId(), rand.Text()), request.GetZone())
	if err := s.add(ctx, entry{id: id, zone: request.GetZone(), text: text, due: now, expires: now.Add(messageLifetime)}); err != nil {
		return nil, err
	}
	return &announcementv1.AnnounceResponse{Id: id}, nil
}

func (s *Service) add(ctx context.Context, e entry) error {
	if err := s.queue.add(ctx, e, time.Now()); err != nil {
		return err
	}
	s.changed.Set(struct{}{})
	return nil
}

// Watch sends what is waiting, and then each new announcement. Alarms never wait for the database.
func (s *Service) Watch(request *announcementv1.WatchRequest, stream grpc.ServerStreamingServer[announcementv1.WatchResponse]) error {
	var sending sync.Mutex
	send := func(message *announcementv1.WatchResponse) error {
		if message.GetWithdrawn() != "" && !request.GetWithWithdrawals() {
			return nil
		}
		sending.Lock()
		defer sending.Unlock()
		return stream.Send(message)
	}
	group, ctx := errgroup.WithContext(stream.Context())
	group.Go(func() error { return s.alarms.watch(ctx.Done(), send) })
	group.Go(func() error { return s.watchQueue(ctx, send) })
	return group.Wait()
}

func (s *Service) watchQueue(ctx context.Context, send func(*announcementv1.WatchResponse) error) error {
	var sent []entry
	for {
		_, changed := s.changed.Get()
		var retry <-chan time.Time
		waiting, err := s.queue.waiting(ctx, time.Now())
		if err != nil && ctx.Err() == nil {
			// The stream carries alarms too, so it stays open.
			slog.Error("announcements wait, because they cannot be read", "error", err)
			waiting, retry = sent, time.After(rereadAfter)
		}
		var news []*announcementv1.WatchResponse
		for _, e := range without(sent, waiting) {
			news = append(news, &announcementv1.WatchResponse{Withdrawn: e.id})
		}
		for _, e := range without(waiting, sent) {
			news = append(news, &announcementv1.WatchResponse{Announcement: e.deliveredAt(time.Now())})
		}
		for _, message := range news {
			if ctx.Err() != nil {
				break
			}
			if err := send(message); err != nil {
				return err
			}
		}
		sent = waiting
		select {
		case <-ctx.Done():
			return status.FromContextError(ctx.Err()).Err()
		case <-changed:
		case <-retry:
		}
	}
}

// Acknowledge ends an announcement.
func (s *Service) Acknowledge(ctx context.Context, request *announcementv1.AcknowledgeRequest) (*announcementv1.AcknowledgeResponse, error) {
	if s.alarms.end(request.GetId()) {
		return &announcementv1.AcknowledgeResponse{}, nil
	}
	if err := s.queue.acknowledge(ctx, request.GetId()); err != nil {
		return nil, err
	}
	s.changed.Set(struct{}{})
	return &announcementv1.AcknowledgeResponse{}, nil
}

func without(entries, others []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return slices.ContainsFunc(others, func(other entry) bool { return other.sequence == e.sequence })
	})
}
