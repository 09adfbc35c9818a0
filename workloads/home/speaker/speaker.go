// Package speaker keeps the voices that Nova knows, as templates and never as sound. A voice can
// begin a profile, and only someone signed in can join one to a Person.
package speaker

import (
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/voiceprint"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	// unclaimedLife is how long a profile awaits approval. Nothing that a voice does makes it longer.
	unclaimedLife = 72 * time.Hour
	maxUnclaimed  = 16
	// reviewEvery bounds how long a clock that was set, or the end of a guest's stay, goes unnoticed.
	reviewEvery = time.Minute
)

var errStarting = status.Error(codes.Unavailable, "home is waiting for the household's manifests")

// Callers says who may use the services. Whatever hears sound cannot approve.
var Callers = rpc.Callers{
	speakerv1.ProfileService_ListProfiles_FullMethodName:   {pki.Dashboard},
	speakerv1.ProfileService_ApproveProfile_FullMethodName: {pki.Dashboard},
	speakerv1.ProfileService_RenameProfile_FullMethodName:  {pki.Dashboard},
	speakerv1.ProfileService_MergeProfiles_FullMethodName:  {pki.Dashboard},
	speakerv1.ProfileService_DeleteProfile_FullMethodName:  {pki.Dashboard},

	speakerv1.RecognitionService_Watch_FullMethodName:     {pki.Turn},
	speakerv1.RecognitionService_Identify_FullMethodName:  {pki.Turn},
	speakerv1.RecognitionService_Learn_FullMethodName:     {pki.Turn},
	speakerv1.RecognitionService_Introduce_FullMethodName: {pki.Turn},
}

// Service implements ProfileService and RecognitionService.
type Service struct {
	speakerv1.UnimplementedProfileServiceServer
	speakerv1.UnimplementedRecognitionServiceServer
	db       *sql.DB
	compiled *latest.Value[*config.Compiled]

	// editing orders the changes to profiles and purges. A match never waits for it.
	editing  sync.Mutex
	profiles latest.Value[profiles]
	purges   latest.Value[uint64]
	// heard is the model of the latest sample.
	heard latest.Value[model]
}

// New reads the stored profiles.
func New(ctx context.Context, db *sql.DB, compiled *latest.Value[*config.Compiled]) (*Service, error) {
	stored, err := load(ctx, db)
	s := &Service{db: db, compiled: compiled}
	s.profiles.Set(stored)
	if len(stored) > 0 {
		s.heard.Set(stored[len(stored)-1].Model)
	}
	return s, err
}

// Register adds the services to a server.
func (s *Service) Register(server *grpc.Server) {
	speakerv1.RegisterProfileServiceServer(server, s)
	speakerv1.RegisterRecognitionServiceServer(server, s)
}

// Run deletes unclaimed profiles at their time, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for {
		_, recompiled := s.compiled.Get()
		wait := reviewEvery
		err := s.edit(ctx, func(all profiles) (profiles, error) { return s.standing(all), nil })
		if err != nil {
			slog.Error("voice profiles were not reviewed; trying again", "error", err)
		}
		for _, p := range s.profiles.Now() {
			if err == nil && unclaimed(p) {
				wait = min(wait, time.Until(p.Expires))
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-recompiled:
		case <-time.After(wait):
		}
	}
}

// standing leaves out what has expired, and takes the approval from a profile whose Person has gone:
// a newcomer with the same name inherits nothing.
func (s *Service) standing(all profiles) profiles {
	now, compiled := time.Now(), s.compiled.Now()
	all = slices.DeleteFunc(slices.Clone(all), func(p profile) bool { return unclaimed(p) && !now.Before(p.Expires) })
	for i, p := range all {
		if compiled != nil && approved(p) && !present(compiled, p.Person) {
			all[i].Person, all[i].Former, all[i].Expires = "", p.Person, now.Add(unclaimedLife)
		}
	}
	return all
}

func present(compiled *config.Compiled, person string) bool {
	until := compiled.Spec.Person(person).Until
	return compiled.PersonName(person) != "" && (person == rpc.Owner || until == nil || until.After(time.Now()))
}

// people lists the Persons who are present, the owner first.
func people(compiled *config.Compiled) []string {
	names := []string{rpc.Owner}
	for _, person := range compiled.Spec.People {
		if person.Name != rpc.Owner && present(compiled, person.Name) {
			names = append(names, person.Name)
		}
	}
	return names
}

// thresholds are the Household's, where it has any.
func (s *Service) thresholds(of model) voiceprint.Thresholds {
	thresholds := voiceprint.Thresholds{Match: of.Threshold, Margin: of.Margin}
	if compiled := s.compiled.Now(); compiled != nil && compiled.Spec.Household.Spec.Speakers != nil {
		chosen := compiled.Spec.Household.Spec.Speakers
		if chosen.Threshold != nil {
			thresholds.Match = *chosen.Threshold
		}
		if chosen.Margin != nil {
			thresholds.Margin = *chosen.Margin
		}
	}
	return thresholds
}

// Purge deletes a person's profile, and the unclaimed ones that were theirs or go by any of their names.
// People introduce themselves by the first words of a name.
func (s *Service) Purge(ctx context.Context, person string, names []string) (count int, err error) {
	err = s.edit(ctx, func(all profiles) (profiles, error) {
		s.purges.Set(s.purges.Now() + 1)
		kept := slices.DeleteFunc(all, func(p profile) bool {
			called := func(name string) bool {
				return strings.HasPrefix(strings.ToLower(name)+" ", strings.ToLower(p.Name)+" ")
			}
			return p.Person == person || p.Former == person || unclaimed(p) && slices.ContainsFunc(names, called)
		})
		count = len(all) - len(kept)
		return kept, nil
	})
	return count, err
}
