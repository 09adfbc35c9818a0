// Package camera knows the household's cameras and who may see them. It relays Home Assistant's
// stills, and leaves video to the camera workload.
package camera

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/singleflight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

// staleAfter is three of the workload's reports.
const staleAfter = 15 * time.Second

// Callers says who may use the service.
var Callers = rpc.Callers{
	camerav1.CameraService_ListCameras_FullMethodName:   {pki.Dashboard, pki.Turn, pki.CLI},
	camerav1.CameraService_RelayStill_FullMethodName:    {pki.Dashboard, pki.Camera},
	camerav1.CameraService_WatchSources_FullMethodName:  {pki.Camera},
	camerav1.CameraService_ReportStreams_FullMethodName: {pki.Camera},
}

// Service implements CameraService.
type Service struct {
	camerav1.UnimplementedCameraServiceServer
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	// Ask sends Home Assistant a command that only reads.
	Ask func(ctx context.Context, command string, fields map[string]any, result any) error

	report  latest.Value[report]
	fetches singleflight.Group
}

type report struct {
	streams map[string]*camerav1.Health
	at      time.Time
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { camerav1.RegisterCameraServiceServer(server, s) }

func (s *Service) all() (*config.Compiled, []camera) {
	compiled, view := s.Compiled.Now(), s.House.Now()
	if compiled == nil || view == nil {
		return nil, nil
	}
	return compiled, lineup(compiled, view)
}

// ListCameras implements CameraService.
func (s *Service) ListCameras(ctx context.Context, _ *camerav1.ListCamerasRequest) (*camerav1.ListCamerasResponse, error) {
	compiled, cameras := s.all()
	response := &camerav1.ListCamerasResponse{}
	for _, c := range cameras {
		if viewers(c.spec, compiled.Spec.People).Admits(rpc.Visitor(ctx)) {
			response.Cameras = append(response.Cameras, &camerav1.Camera{
				Id: c.id, Name: c.name(), Aliases: c.device.GetAliases(), Zone: cmp.Or(c.spec.Zone, c.device.GetZone()),
				Video: c.spec.RTSP != nil, Records: c.spec.Recording != nil, Health: s.health(compiled, c),
			})
		}
	}
	return response, nil
}

// entityProblem is why Home Assistant has no picture to give, or empty.
func (s *Service) entityProblem(c camera) string {
	switch {
	case c.spec.Entity == "":
		return ""
	case !s.House.Now().Link().GetUp():
		return "Nova cannot reach Home Assistant"
	case c.device == nil:
		return fmt.Sprintf("Nova imports no %s from Home Assistant", c.spec.Entity)
	case !c.device.GetAvailable():
		return "Home Assistant cannot reach it"
	default:
		return ""
	}
}

func (s *Service) health(compiled *config.Compiled, c camera) *camerav1.Health {
	last := s.report.Now()
	reported := last.streams[c.id]
	failed := func(problem string) *camerav1.Health {
		return &camerav1.Health{State: camerav1.State_STATE_FAILED, Problem: problem, RecordedSince: reported.GetRecordedSince()}
	}
	switch problem := s.entityProblem(c); {
	case problem != "":
		return failed(problem)
	case !c.spec.NeedsFFmpeg():
		return &camerav1.Health{State: camerav1.State_STATE_READY}
	case compiled.SendsToken(c.spec):
		return failed("its password is set to Home Assistant's token, which no camera is sent")
	case time.Since(last.at) > staleAfter:
		return failed("Nova's camera service is not running")
	case reported == nil:
		return &camerav1.Health{State: camerav1.State_STATE_CONNECTING}
	default:
		return reported
	}
}

var unready = map[camerav1.State]string{
	camerav1.State_STATE_CONNECTING: "Connecting",
	camerav1.State_STATE_RESTARTING: "Restarting",
	camerav1.State_STATE_GAVE_UP:    "GaveUp",
	camerav1.State_STATE_FAILED:     "Failed",
}

// Judge adds what is live to a Camera's verdict.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindCamera || !verdict.GetReady() {
		return
	}
	compiled, cameras := s.all()
	for _, c := range cameras {
		if c.id != verdict.GetName() {
			continue
		}
		health := s.health(compiled, c)
		message := health.GetProblem()
		if health.GetState() == camerav1.State_STATE_GAVE_UP {
			message += "; Nova tries again at " + health.GetRetryAt().AsTime().In(compiled.Location).Format("15:04")
		}
		if reason := unready[health.GetState()]; reason != "" {
			config.Fail(verdict, reason, "%s", cmp.Or(message, "no video has come yet"))
		} else if health.GetState() == camerav1.State_STATE_RECORDING {
			verdict.Reason, verdict.Message = "Recording", message
		}
	}
}

// RelayStill implements CameraService. The camera workload may have only those that it records.
func (s *Service) RelayStill(ctx context.Context, request *camerav1.RelayStillRequest) (*camerav1.RelayStillResponse, error) {
	compiled, cameras := s.all()
	for _, c := range cameras {
		allowed := viewers(c.spec, compiled.Spec.People).Admits(rpc.Visitor(ctx))
		if rpc.Caller(ctx).Role == pki.Camera {
			allowed = c.spec.Recording != nil
		}
		if c.id != request.GetCamera() || c.spec.Entity == "" || !allowed {
			continue
		}
		if problem := s.entityProblem(c); problem != "" {
			return nil, status.Error(codes.FailedPrecondition, problem)
		}
		still, err := s.still(ctx, compiled.Spec.Household.Spec.HomeAssistant.URL, wanted{c.spec.Entity, request.GetSmall()})
		if err != nil {
			return nil, status.Error(codes.FailedPrecondition, err.Error())
		}
		return &camerav1.RelayStillResponse{Still: still}, nil
	}
	return nil, status.Errorf(codes.NotFound, "there is no camera %q in Home Assistant that you may see", request.GetCamera())
}

// WatchSources implements CameraService.
func (s *Service) WatchSources(_ *camerav1.WatchSourcesRequest, stream camerav1.CameraService_WatchSourcesServer) error {
	var sent *camerav1.WatchSourcesResponse
	for compiled := range s.Compiled.All(stream.Context()) {
		if next := sources(compiled); !proto.Equal(sent, next) {
			if err := stream.Send(next); err != nil {
				return err
			}
			sent = next
		}
	}
	return nil
}

// ReportStreams implements CameraService.
func (s *Service) ReportStreams(_ context.Context, request *camerav1.ReportStreamsRequest) (*camerav1.ReportStreamsResponse, error) {
	s.report.Set(report{request.GetStreams(), time.Now()})
	return &camerav1.ReportStreamsResponse{}, nil
}
