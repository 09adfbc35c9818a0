// Package activity tells who or what changed each thing: from the journal for what was asked of
// Nova, and from its own record for what was only seen to happen.
package activity

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"math"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	activityv1 "nova.home.arpa/nova/api/proto/nova/activity/v1"
	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

// spare entries are read beyond a page, for those that share a microsecond with either of its ends.
const spare = 8

//go:embed migrations/*.sql
var migrations embed.FS

// Callers says who may use the service.
var Callers = rpc.Callers{activityv1.ActivityService_ListActivity_FullMethodName: {pki.Dashboard, pki.CLI}}

// Deps is what the service reads.
type Deps struct {
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	Journal  *journal.Journal
	// Publish, when set, is told of each change that is seen.
	Publish func(*eventv1.Event)
}

// Service implements ActivityService. Outside changes are recorded only while Run is running.
type Service struct {
	activityv1.UnimplementedActivityServiceServer
	db      *sql.DB
	deps    Deps
	witness *witness
}

// New prepares the service's table.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return &Service{db: db, deps: deps, witness: newWitness()}, store.Migrate(ctx, db, "activity", files)
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { activityv1.RegisterActivityServiceServer(server, s) }

// ListActivity implements ActivityService.
func (s *Service) ListActivity(ctx context.Context, request *activityv1.ListActivityRequest) (*activityv1.ListActivityResponse, error) {
	after, err := page.After(request)
	if err != nil {
		return nil, err
	}
	until := time.UnixMicro(math.MaxInt64)
	if after != nil {
		until = time.UnixMicro(-after.Number)
	}
	compiled := s.deps.Compiled.Now()
	if compiled == nil {
		return nil, status.Error(codes.Unavailable, "home is waiting for the household's manifests")
	}
	entries, err := s.gather(ctx, teller{s.deps.House.Now(), compiled.Spec, request.GetDevice()}, until, page.Size(request, page.Usual)+spare,
		time.Now().Add(-compiled.Settings.GetTranscriptRetention().AsDuration()))
	if err != nil {
		return nil, err
	}
	response := &activityv1.ListActivityResponse{}
	response.Entries, response.NextPageToken, err = page.Of(request, page.Usual, entries, func(entry *activityv1.Entry) page.Key {
		return page.Newest(entry.GetAt().AsTime(), entry.GetId())
	})
	if err != nil {
		return nil, err
	}
	// They were kept until here so that each source's page was whole.
	response.Entries = slices.DeleteFunc(response.Entries, func(entry *activityv1.Entry) bool { return len(entry.GetChanges()) == 0 && entry.GetTurn() == nil })
	return response, nil
}

// gather reads the latest of each source. An entry that is not worth telling has no changes and no turn.
func (s *Service) gather(ctx context.Context, tell teller, until time.Time, limit int, wordsAfter time.Time) (entries []*activityv1.Entry, err error) {
	requests, requestsErr := s.deps.Journal.Requests(ctx, tell.device, until, limit)
	seen, seenErr := s.sightings(ctx, tell.device, until, limit)
	var turns []*turnv1.Turn
	if tell.device == "" {
		turns, err = s.deps.Journal.TurnsUntil(ctx, until, limit, wordsAfter)
	}
	if err := errors.Join(err, requestsErr, seenErr); err != nil {
		return nil, err
	}
	for _, asked := range requests {
		var turn *turnv1.Turn
		if id := asked.Request.GetTurnId(); id != "" {
			if turn, err = s.deps.Journal.Turn(ctx, id, wordsAfter); err != nil {
				return nil, err
			}
		}
		entries = append(entries, tell.request(asked, turn))
	}
	for _, turn := range turns {
		entries = append(entries, tell.turn(turn))
	}
	for _, one := range seen {
		entries = append(entries, tell.sighting(one))
	}
	return entries, nil
}
