package dashboard

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/klauspost/compress/gzhttp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
)

// pictures serves stills and video as they are, which JSON would make a third larger.
type pictures struct {
	cameras camerav1.CameraServiceClient
	footage camerav1.FootageServiceClient
}

func registerCamera(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	p := pictures{camerav1.NewCameraServiceClient(to.home), camerav1.NewFootageServiceClient(to.camera)}
	return errors.Join(
		camerav1.RegisterCameraServiceHandlerClient(ctx, mux, p.cameras),
		camerav1.RegisterFootageServiceHandlerClient(ctx, mux, p.footage),
		mux.HandlePath(http.MethodGet, "/api/v1/cameras/still", p.still),                    // GET /api/v1/cameras/still
		mux.HandlePath(http.MethodGet, "/api/v1/cameras/live", serveSegment(p.live)),        // GET /api/v1/cameras/live
		mux.HandlePath(http.MethodGet, "/api/v1/cameras/footage", serveSegment(p.recorded)), // GET /api/v1/cameras/footage
	)
}

// still asks home first, so that Home Assistant's cameras need no camera workload.
func (p pictures) still(w http.ResponseWriter, r *http.Request, _ map[string]string) {
	ctx, query := r.Context(), r.URL.Query()
	relayed, err := p.cameras.RelayStill(ctx, &camerav1.RelayStillRequest{Camera: query.Get("camera"), Small: query.Has("small")})
	still := relayed.GetStill()
	if status.Code(err) == codes.NotFound {
		var own *camerav1.GetStillResponse
		own, err = p.footage.GetStill(ctx, &camerav1.GetStillRequest{Camera: query.Get("camera")})
		still = own.GetStill()
	}
	if err != nil {
		writeError(w, err)
		return
	}
	writeMedia(w, still.GetMediaType(), still.GetImage())
}

func (p pictures) live(ctx context.Context, camera string, after *timestamppb.Timestamp) (*camerav1.Segment, error) {
	response, err := p.footage.GetLiveSegment(ctx, &camerav1.GetLiveSegmentRequest{Camera: camera, After: after})
	return response.GetSegment(), err
}

func (p pictures) recorded(ctx context.Context, camera string, after *timestamppb.Timestamp) (*camerav1.Segment, error) {
	response, err := p.footage.GetRecordedSegment(ctx, &camerav1.GetRecordedSegmentRequest{Camera: camera, After: after})
	return response.GetSegment(), err
}

func serveSegment(get func(context.Context, string, *timestamppb.Timestamp) (*camerav1.Segment, error)) runtime.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request, _ map[string]string) {
		var after *timestamppb.Timestamp
		if text := r.URL.Query().Get("after"); text != "" {
			parsed, err := time.Parse(time.RFC3339Nano, text)
			if err != nil {
				writeError(w, status.Error(codes.InvalidArgument, "give after as a time such as 2026-03-01T18:30:00Z"))
				return
			}
			after = timestamppb.New(parsed)
		}
		switch segment, err := get(r.Context(), r.URL.Query().Get("camera"), after); {
		case err != nil:
			writeError(w, err)
		case segment == nil:
			w.WriteHeader(http.StatusNoContent)
		default:
			w.Header().Set("Nova-Start", segment.GetSpan().GetStart().AsTime().Format(time.RFC3339Nano))
			w.Header().Set("Nova-End", segment.GetSpan().GetEnd().AsTime().Format(time.RFC3339Nano))
			writeMedia(w, segment.GetMediaType(), segment.GetVideo())
		}
	}
}

func writeMedia(w http.ResponseWriter, mediaType string, content []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set(gzhttp.HeaderNoCompression, "compressed already")
	_, _ = w.Write(content)
}
