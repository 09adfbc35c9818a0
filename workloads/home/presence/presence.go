// Package presence says what Nova is doing in each zone, to screens and to strips of lights.
package presence

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

// Callers says who may use the service. Only turn may report, so nobody else can set a state or the
// microphone's mark.
var Callers = rpc.Callers{
	presencev1.PresenceService_Watch_FullMethodName:       {pki.Dashboard, pki.CLI},
	presencev1.PresenceService_GetPresence_FullMethodName: {pki.Dashboard, pki.CLI},
	presencev1.PresenceService_AddMood_FullMethodName:     {pki.Dashboard, pki.CLI},
	presencev1.PresenceService_EndMood_FullMethodName:     {pki.Dashboard, pki.CLI},
	presencev1.PresenceService_Report_FullMethodName:      {pki.Turn},
}

// Service implements PresenceService. It stores nothing.
type Service struct {
	presencev1.UnimplementedPresenceServiceServer
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	// Approvals, when set, are those that await a tap.
	Approvals *latest.Value[[]*approvalv1.Approval]

	// editing orders the changes to report and moods.
	editing sync.Mutex
	report  latest.Value[*presencev1.ReportRequest]
	// reporter counts turn's streams, of which only the latest is believed.
	reporter int
	moods    latest.Value[[]mood]
	merged   latest.Value[*presencev1.WatchResponse]
	strips   latest.Value[[]*strip]
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { presencev1.RegisterPresenceServiceServer(server, s) }

// Run keeps presence current, and the strips following it, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var strips sync.WaitGroup
	defer strips.Wait()
	strips.Go(func() { s.keepStrips(ctx) })
	for {
		// The zones change only with a compilation, so a device's change wakes nothing here.
		compiled, recompiled := s.Compiled.Get()
		report, reported := s.report.Get()
		moods, moodsChanged := s.moods.Get()
		now := scene{layout: s.House.Now().Layout, report: report, moods: inForce(moods, time.Now())}
		var asked <-chan struct{}
		if s.Approvals != nil {
			now.approvals, asked = s.Approvals.Get()
		}
		if compiled != nil {
			now.satellites = compiled.Spec.Satellites
		}
		if next := (&presencev1.WatchResponse{Zones: now.merge()}); !proto.Equal(next, s.merged.Now()) {
			s.merged.Set(next)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-recompiled:
		case <-reported:
		case <-moodsChanged:
		case <-asked:
		case <-firstExpiry(now.moods):
		}
	}
}

// Watch implements PresenceService. A slow reader skips to the latest.
func (s *Service) Watch(_ *presencev1.WatchRequest, stream presencev1.PresenceService_WatchServer) error {
	for merged := range s.merged.All(stream.Context()) {
		if err := stream.Send(merged); err != nil {
			return err
		}
	}
	return nil
}

// GetPresence implements PresenceService.
func (s *Service) GetPresence(context.Context, *presencev1.GetPresenceRequest) (*presencev1.GetPresenceResponse, error) {
	response := &presencev1.GetPresenceResponse{Zones: s.merged.Now().GetZones()}
	for _, strip := range s.strips.Now() {
		response.Strips = append(response.Strips, &presencev1.Strip{Satellite: strip.satellite, Problem: strip.problem.Now()})
	}
	return response, nil
}

// Report implements PresenceService.
func (s *Service) Report(stream presencev1.PresenceService_ReportServer) error {
	s.editing.Lock()
	s.reporter++
	reporter := s.reporter
	s.editing.Unlock()
	defer s.believe(reporter, nil)
	for {
		switch report, err := stream.Recv(); {
		case errors.Is(err, io.EOF):
			return stream.SendAndClose(&presencev1.ReportResponse{})
		case err != nil:
			return err
		case !s.believe(reporter, report):
			return status.Error(codes.Aborted, "a later stream reports presence")
		}
	}
}

// Reported is turn's account, or nil while turn is away, and a channel that closes when it changes.
func (s *Service) Reported() (*presencev1.ReportRequest, <-chan struct{}) { return s.report.Get() }

// believe keeps a stream that was cut, and is found out late, from undoing its successor's report.
func (s *Service) believe(reporter int, report *presencev1.ReportRequest) bool {
	s.editing.Lock()
	defer s.editing.Unlock()
	if reporter == s.reporter {
		s.report.Set(report)
	}
	return reporter == s.reporter
}
