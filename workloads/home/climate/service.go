package climate

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	longestOffTimer = 24 * time.Hour
	maxIDLength     = 200
)

// Callers lists who may call the service.
var Callers = rpc.Callers{
	climatev1.ClimateService_ListThermostats_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI},
	climatev1.ClimateService_ResumeControl_FullMethodName:   {pki.Turn, pki.Dashboard, pki.CLI},
	climatev1.ClimateService_SetOffTimer_FullMethodName:     {pki.Turn, pki.Dashboard, pki.CLI},
	climatev1.ClimateService_CancelOffTimer_FullMethodName:  {pki.Turn, pki.Dashboard, pki.CLI},
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { climatev1.RegisterClimateServiceServer(server, s) }

// ListThermostats tells of every zone that has opted in.
func (s *Service) ListThermostats(context.Context, *climatev1.ListThermostatsRequest) (*climatev1.ListThermostatsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.review(clock())
	response := &climatev1.ListThermostatsResponse{}
	for i := range s.zones {
		response.Thermostats = append(response.Thermostats, s.describe(i))
	}
	slices.SortFunc(response.Thermostats, func(a, b *climatev1.Thermostat) int { return strings.Compare(a.GetZoneName(), b.GetZoneName()) })
	return response, nil
}

// ResumeControl ends a suspension.
func (s *Service) ResumeControl(ctx context.Context, request *climatev1.ResumeControlRequest) (*climatev1.ResumeControlResponse, error) {
	response := &climatev1.ResumeControlResponse{}
	var err error
	response.Thermostat, err = s.change(ctx, request.GetZone(), func(w *wishes, _ time.Time) error {
		response.WasSuspended = w.suspended()
		s.resume(request.GetZone())
		return nil
	})
	return response, err
}

// SetOffTimer refuses a timer that it cannot store, since a restart would lose it.
func (s *Service) SetOffTimer(ctx context.Context, request *climatev1.SetOffTimerRequest) (*climatev1.SetOffTimerResponse, error) {
	delay := request.GetDelay().AsDuration()
	if delay < time.Second || delay > longestOffTimer {
		return nil, status.Error(codes.InvalidArgument, "an off-timer runs for between one second and 24 hours")
	}
	if len(request.GetRequestId()) > maxIDLength {
		return nil, status.Errorf(codes.InvalidArgument, "a request id is at most %d bytes long", maxIDLength)
	}
	thermostat, err := s.change(ctx, request.GetZone(), func(w *wishes, now time.Time) error {
		if request.GetRequestId() != "" && request.GetRequestId() == w.OffRequest {
			return nil
		}
		before := *w
		w.OffAt, w.OffRequest = now.Add(delay), request.GetRequestId()
		if err := s.save(ctx); err != nil {
			*w = before
			slog.Error("an off-timer was refused", "error", err)
			return status.Error(codes.Unavailable, "the timer cannot be stored; the disk may be full")
		}
		return nil
	})
	return &climatev1.SetOffTimerResponse{Thermostat: thermostat}, err
}

// CancelOffTimer removes a timer that has not yet fired.
func (s *Service) CancelOffTimer(ctx context.Context, request *climatev1.CancelOffTimerRequest) (*climatev1.CancelOffTimerResponse, error) {
	response := &climatev1.CancelOffTimerResponse{}
	var err error
	response.Thermostat, err = s.change(ctx, request.GetZone(), func(w *wishes, _ time.Time) error {
		response.Cancelled, w.OffAt = !w.OffAt.IsZero(), time.Time{}
		return nil
	})
	return response, err
}

func (s *Service) change(ctx context.Context, id string, change func(*wishes, time.Time) error) (*climatev1.Thermostat, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := clock()
	s.review(now)
	if s.indexOf(id) >= 0 {
		if err := change(s.wishes[id], now); err != nil {
			return nil, err
		}
		s.conclude(ctx, now)
	}
	if i := s.indexOf(id); i >= 0 {
		return s.describe(i), nil
	}
	if name := s.view.Zone(id).GetName(); name != "" {
		return nil, status.Errorf(codes.NotFound, "%s is not set up for climate control", name)
	}
	return nil, status.Error(codes.NotFound, "there is no such zone")
}

func (s *Service) describe(i int) *climatev1.Thermostat {
	z, d := s.zones[i], s.decisions[i]
	thermostat := &climatev1.Thermostat{
		Zone: z.Zone, ZoneName: z.name, Device: thermostatPrefix + z.Zone, Unit: z.Unit,
		SensorName: z.room.from, Thermistor: z.room.thermistor, Target: z.target, On: z.wishes.On, Mode: string(z.wishes.Mode),
		State: d.state, Reason: d.reason, Until: timestampOf(d.until), OffAt: timestampOf(z.wishes.OffAt),
	}
	if z.room.known {
		thermostat.Temperature = new(tenths(z.room.degrees))
	}
	for _, e := range z.equipment {
		described := &climatev1.Equipment{Device: e.id, Name: e.name, Compressor: e.compressor, Available: e.live()}
		if e.live() {
			described.Mode = string(e.Seen.Mode)
		}
		if e.Asked.Mode != e.Seen.Mode {
			described.Asked = string(e.Asked.Mode)
		}
		thermostat.Equipment = append(thermostat.Equipment, described)
	}
	return thermostat
}

func timestampOf(at time.Time) *timestamppb.Timestamp {
	if at.IsZero() {
		return nil
	}
	return timestamppb.New(at)
}
