// Package purge erases what home's features have stored about one person.
package purge

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	purgev1 "nova.home.arpa/nova/api/proto/nova/purge/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/store"
)

// Callers says who may use the service.
var Callers = rpc.Callers{purgev1.PurgeService_Purge_FullMethodName: {pki.Dashboard, pki.CLI}}

// Eraser removes one sort of record.
type Eraser struct {
	What string
	// Erase takes a Person's metadata.name and all that they are called, and counts what it removed.
	Erase func(ctx context.Context, person string, names []string) (int, error)
}

// Service implements PurgeService.
type Service struct {
	purgev1.UnimplementedPurgeServiceServer
	DB       *sql.DB
	Compiled *latest.Value[*config.Compiled]
	Erasers  []Eraser

	purging sync.Mutex
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { purgev1.RegisterPurgeServiceServer(server, s) }

// Purge implements PurgeService. It finishes whatever becomes of the caller, who may be the one signed out.
func (s *Service) Purge(ctx context.Context, request *purgev1.PurgeRequest) (*purgev1.PurgeResponse, error) {
	compiled := s.Compiled.Now()
	if compiled == nil {
		return nil, status.Error(codes.Unavailable, "home is waiting for the household's manifests")
	}
	person, names, err := resolve(compiled, strings.TrimSpace(request.GetPerson()))
	if err != nil {
		return nil, err
	}
	s.purging.Lock()
	defer s.purging.Unlock()
	ctx = context.WithoutCancel(ctx)
	response := &purgev1.PurgeResponse{Person: person, Kept: kept(compiled, person)}
	for _, eraser := range s.Erasers {
		count, err := eraser.Erase(ctx, person, names)
		if err != nil {
			return nil, status.Errorf(codes.Internal, "the purge stopped at %s, so run it again: %v", eraser.What, err)
		}
		if count > 0 {
			response.Removed = append(response.Removed, &purgev1.Removal{What: eraser.What, Count: uint32(count)})
		}
	}
	if err := store.Scrub(ctx, s.DB); err != nil {
		return nil, status.Errorf(codes.Internal, "the records are deleted, and the file may still hold traces, so run it again: %v", err)
	}
	return response, nil
}

// resolve takes a metadata.name before what someone is called. A name that is nobody's may be that of
// someone who has left, or one that only a voice has claimed.
func resolve(compiled *config.Compiled, given string) (person string, names []string, err error) {
	if given == "" {
		return "", nil, status.Error(codes.InvalidArgument, "say whom to purge")
	}
	person = strings.ToLower(given)
	if compiled.PersonName(person) == "" {
		var called []string
		for _, declared := range compiled.Spec.People {
			if strings.EqualFold(compiled.PersonName(declared.Name), given) {
				called = append(called, declared.Name)
			}
		}
		switch len(called) {
		case 0:
			return strings.Join(strings.Fields(person), "-"), []string{given, strings.ReplaceAll(given, "-", " ")}, nil
		case 1:
			person = called[0]
		default:
			return "", nil, status.Errorf(codes.InvalidArgument, "several people are called %s; name one of %s", given, strings.Join(called, ", "))
		}
	}
	return person, []string{person, compiled.PersonName(person)}, nil
}

func kept(compiled *config.Compiled, person string) (kept []string) {
	spec := compiled.Spec.Person(person)
	for _, declared := range compiled.Spec.People {
		if declared.Name == person {
			kept = append(kept, fmt.Sprintf("The Person %s, and any manifest that names them, since a purge changes no manifest. Delete those, and purge again.", person))
		}
	}
	if len(spec.Grants) > 0 {
		kept = append(kept, "The counted uses of the grants that they still have, which would otherwise be theirs again.")
	}
	var calendars []string
	for _, calendar := range compiled.Calendars().All {
		if calendar.Spec.Person == person {
			calendars = append(calendars, calendar.Name)
		}
	}
	if slices.Sort(calendars); len(calendars) > 0 {
		kept = append(kept, fmt.Sprintf("Their Calendars (%s), which Nova reads again within five minutes unless they are deleted.", strings.Join(calendars, ", ")))
	}
	for _, folder := range compiled.Spec.Household.Spec.Documents.Watched() {
		if folder.Person == person {
			kept = append(kept, fmt.Sprintf("The files of their watched folder %s, which Nova reads again within a minute unless it is taken off spec.documents.", folder.Name))
		}
	}
	return append(kept,
		"When and how the house was changed, without their name, so that a purge cannot hide what happened.",
		"Reminders, lists, cameras' recordings, recorded voices for Nova to speak in, and speech that was not recognised, since Nova does not know them to be theirs.",
		"Backups, logs and whatever Home Assistant holds, which are outside Nova's database.")
}
