// Package household gives home's account of the household itself: settings, health and past turns.
package household

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/state"
)

const (
	defaultTurns = 5
	maxTurns     = 200
	// forgetEvery is how long expired words may linger on disk. They are hidden from the moment they expire.
	forgetEvery = 10 * time.Minute
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	householdv1.HouseholdService_WatchSettings_FullMethodName: {pki.Turn},
	householdv1.HouseholdService_ReportVoice_FullMethodName:   {pki.Turn},
	householdv1.HouseholdService_CommitTurn_FullMethodName:    {pki.Turn},
	householdv1.HouseholdService_GetStatus_FullMethodName:     {pki.Dashboard, pki.CLI},
	householdv1.HouseholdService_Discover_FullMethodName:      {pki.Dashboard, pki.CLI},
	householdv1.HouseholdService_ListTurns_FullMethodName:     {pki.CLI},
}

// Service implements HouseholdService.
type Service struct {
	householdv1.UnimplementedHouseholdServiceServer
	State   *state.State
	Journal *journal.Journal
	// JournalError is why the journal cannot be written, or nil.
	JournalError func() error
	// Judges each see every verdict, and may fail one by what their feature knows. They must be quick.
	Judges []func(*resourcesv1.Verdict)
	// Losses each say what a feature has lost, or nothing. They must be quick.
	Losses []func() string
	// StripProblem is why a satellite's light strip does not follow it, or empty. It may be nil.
	StripProblem func(satellite string) string
	// Recorded is a recorded voice's revision, which is empty unless it can be cloned. It may be nil.
	Recorded func(voice string) string
	// Muted is what must not be listened to, and a channel that closes when that changes.
	Muted func(*config.Compiled) (*householdv1.Muted, <-chan struct{})

	voice          latest.Value[voiceReport]
	resourcesError latest.Value[error]
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) {
	householdv1.RegisterHouseholdServiceServer(server, s)
}

func (s *Service) compiled() (*config.Compiled, error) {
	if compiled := s.State.Compiled.Now(); compiled != nil {
		return compiled, nil
	}
	return nil, status.Error(codes.Unavailable, "home is waiting for the household's manifests")
}

// Settings adds the mutes to a configuration's, so that turn never knows a satellite without knowing
// whether it is muted. The channel closes when a mute changes.
func (s *Service) Settings(compiled *config.Compiled) (*householdv1.Settings, <-chan struct{}) {
	settings := proto.CloneOf(compiled.Settings)
	var changed <-chan struct{}
	settings.Muted, changed = s.Muted(compiled)
	return settings, changed
}

// WatchSettings implements HouseholdService.
func (s *Service) WatchSettings(_ *householdv1.WatchSettingsRequest, stream householdv1.HouseholdService_WatchSettingsServer) error {
	var sent, settings *householdv1.Settings
	for {
		var mutesChanged <-chan struct{}
		compiled, recompiled := s.State.Compiled.Get()
		if compiled != nil {
			settings, mutesChanged = s.Settings(compiled)
		}
		if !proto.Equal(sent, settings) {
			sent = settings
			if err := stream.Send(&householdv1.WatchSettingsResponse{Settings: sent}); err != nil {
				return err
			}
		}
		select {
		case <-stream.Context().Done():
			return nil
		case <-recompiled:
		case <-mutesChanged:
		}
	}
}

// ReportVoice implements HouseholdService.
func (s *Service) ReportVoice(_ context.Context, report *householdv1.ReportVoiceRequest) (*householdv1.ReportVoiceResponse, error) {
	s.voice.Set(voiceReport{report, time.Now()})
	return &householdv1.ReportVoiceResponse{}, nil
}

// CommitTurn implements HouseholdService.
func (s *Service) CommitTurn(ctx context.Context, request *householdv1.CommitTurnRequest) (*householdv1.CommitTurnResponse, error) {
	compiled, err := s.compiled()
	if err != nil {
		return nil, err
	}
	turn := request.GetTurn()
	if compiled.Settings.GetTranscriptRetention().AsDuration() == 0 {
		turn = &turnv1.Turn{Trace: turn.GetTrace()}
	}
	return &householdv1.CommitTurnResponse{}, s.Journal.WriteTurn(ctx, turn)
}

// ListTurns implements HouseholdService.
func (s *Service) ListTurns(ctx context.Context, request *householdv1.ListTurnsRequest) (*householdv1.ListTurnsResponse, error) {
	compiled, err := s.compiled()
	if err != nil {
		return nil, err
	}
	limit := int(min(cmp.Or(request.GetLimit(), defaultTurns), maxTurns))
	turns, err := s.Journal.Turns(ctx, limit, time.Now().Add(-compiled.Settings.GetTranscriptRetention().AsDuration()))
	return &householdv1.ListTurnsResponse{Turns: turns}, err
}

// Expire deletes what has outlived its retention, until ctx ends.
func (s *Service) Expire(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case now := <-time.After(forgetEvery):
			// Without a Household the owner's own retention is not known, and a default must not cut it short.
			compiled := s.State.Compiled.Now()
			if compiled == nil || compiled.Spec.Household.Name == "" {
				continue
			}
			words, entries := compiled.Settings.GetTranscriptRetention(), compiled.Settings.GetJournalRetention()
			if err := s.Journal.Forget(ctx, now.Add(-words.AsDuration()), now.Add(-entries.AsDuration())); err != nil {
				slog.Error("old entries stay for now", "error", err)
			}
		}
	}
}
