// Package panel describes what a panel draws: screens made from capabilities, summaries, and the
// glance at rest.
package panel

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/theme"
)

// rest follows each look at the house. A lone change goes out at once, and a busy house is summed
// up a few times a second. Controls do not wait on it.
const rest = 200 * time.Millisecond

// Callers says who may use the service.
var Callers = rpc.Callers{
	panelv1.PanelService_GetScreens_FullMethodName: {pki.Dashboard, pki.CLI},
	panelv1.PanelService_Watch_FullMethodName:      {pki.Dashboard},
	panelv1.PanelService_CancelDue_FullMethodName:  {pki.Dashboard},
}

// Timers is what is due.
type Timers interface {
	ListTimers(context.Context, *timerv1.ListTimersRequest) (*timerv1.ListTimersResponse, error)
	ChangeTimers(context.Context, *timerv1.ChangeTimersRequest) (*timerv1.ChangeTimersResponse, error)
	Changed() <-chan struct{}
}

// Service implements PanelService.
type Service struct {
	panelv1.UnimplementedPanelServiceServer
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	Timers   Timers
	// Sources have what else comes due.
	Sources []Source

	mu sync.Mutex
	// drawn is shared by all panels, so ten cost no more than one.
	drawn drawing
}

type drawing struct {
	house     *house.House
	compiled  *config.Compiled
	layout    *panelv1.Layout
	summaries map[string]*panelv1.Summary
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { panelv1.RegisterPanelServiceServer(server, s) }

func (s *Service) draw() drawing {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.drawn
	next.house, next.compiled = s.House.Now(), s.Compiled.Now()
	if next.compiled == nil {
		next.compiled = config.Compile(&config.Spec{}, nil, config.Learned{})
	}
	if next.compiled != s.drawn.compiled || next.house.Layout != s.drawn.house.Layout {
		if layout := Arrange(next.house, next.compiled.Settings.GetHouseholdName()); !proto.Equal(layout, next.layout) {
			next.layout = layout
		}
	}
	if next.house != s.drawn.house {
		next.summaries = Summarise(next.house)
	}
	s.drawn = next
	return next
}

func (d drawing) screens(panel string, timers []*timerv1.Timer) *panelv1.GetScreensResponse {
	spec, worn := d.compiled.Spec.Panel(panel)
	return &panelv1.GetScreensResponse{
		Layout: d.layout, Summaries: d.summaries,
		Look: &panelv1.Look{
			Tokens: theme.Tokens(worn), Zone: d.house.Zone(spec.Zone).GetId(), Lite: spec.Lite, Face: spec.Face, TimeZone: d.compiled.Settings.GetTimeZone(),
		},
		Glance: Glance(d.house, &d.compiled.Spec.Household.Spec, timers, time.Now().In(d.compiled.Location)),
	}
}

// GetScreens implements PanelService.
func (s *Service) GetScreens(ctx context.Context, request *panelv1.GetScreensRequest) (*panelv1.GetScreensResponse, error) {
	listed, err := s.Timers.ListTimers(ctx, &timerv1.ListTimersRequest{})
	screens := s.draw().screens(request.GetPanel(), listed.GetTimers())
	addDue(ctx, screens.GetGlance(), s.Sources)
	return screens, err
}

// Watch implements PanelService.
func (s *Service) Watch(request *panelv1.WatchRequest, stream grpc.ServerStreamingServer[panelv1.WatchResponse]) error {
	ctx := stream.Context()
	var (
		sent          *panelv1.GetScreensResponse
		timers        *timerv1.ListTimersResponse
		timersChanged <-chan struct{}
	)
	sourcesChanged, stop := follow(ctx, s.Sources)
	defer stop()
	for {
		if timersChanged == nil {
			timersChanged = s.Timers.Changed()
			// Unreadable timers must not take the controls with them; their own service says so.
			timers, _ = s.Timers.ListTimers(ctx, &timerv1.ListTimersRequest{})
		}
		_, houseChanged := s.House.Get()
		_, recompiled := s.Compiled.Get()
		screens := s.draw().screens(request.GetPanel(), timers.GetTimers())
		addDue(ctx, screens.GetGlance(), s.Sources)
		if news := since(sent, screens); proto.Size(news) > 0 {
			if err := stream.Send(news); err != nil {
				return err
			}
		}
		sent = screens
		rested := time.After(rest)
		select {
		case <-houseChanged:
		case <-recompiled:
		case <-sourcesChanged:
		case <-timersChanged:
			timersChanged = nil
		case <-time.After(time.Until(time.Now().Truncate(time.Minute).Add(time.Minute))):
		case <-ctx.Done():
			return nil
		}
		<-rested
	}
}

func since(sent, now *panelv1.GetScreensResponse) *panelv1.WatchResponse {
	news := &panelv1.WatchResponse{Summaries: map[string]*panelv1.Summary{}}
	if sent.GetLayout() != now.GetLayout() {
		news.Layout = now.GetLayout()
	}
	if !proto.Equal(sent.GetLook(), now.GetLook()) {
		news.Look = now.GetLook()
	}
	if !proto.Equal(sent.GetGlance(), now.GetGlance()) {
		news.Glance = now.GetGlance()
	}
	for zone, summary := range now.GetSummaries() {
		if !proto.Equal(sent.GetSummaries()[zone], summary) {
			news.Summaries[zone] = summary
		}
	}
	return news
}

// CancelDue implements PanelService.
func (s *Service) CancelDue(ctx context.Context, request *panelv1.CancelDueRequest) (*panelv1.CancelDueResponse, error) {
	// An empty selector would match any timer.
	if request.GetId() == "" {
		return nil, status.Error(codes.InvalidArgument, "give the id of what is due")
	}
	changed, err := s.Timers.ChangeTimers(ctx, &timerv1.ChangeTimersRequest{
		Operation: timerv1.Operation_OPERATION_CANCEL, Selector: &timerv1.Selector{Id: request.GetId()},
	})
	if err == nil && len(changed.GetChanged()) == 0 {
		err = status.Error(codes.NotFound, "it is no longer waiting: it has come due, or was cancelled")
	}
	return &panelv1.CancelDueResponse{}, err
}
