// Package tiles fetches map and radar images, and the radar's list of frames.
package tiles

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/version"
)

const (
	maxBytes = 512 << 10
	// radarTile asks for 256 pixels in the Universal Blue colours, smoothed, with snow set apart.
	radarTile = "/256/{z}/{x}/{y}/2/1_1.png"
)

var (
	rainViewer = regexp.MustCompile(`^https://[a-z0-9-]+\.rainviewer\.com$`)
	framePath  = regexp.MustCompile(`^(/[\w-]+)+$`)
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	outsidev1.TileService_FetchTile_FullMethodName:       {pki.Home},
	outsidev1.TileService_FetchRadarIndex_FullMethodName: {pki.Home},
}

// Service implements TileService.
type Service struct {
	outsidev1.UnimplementedTileServiceServer
	client *http.Client
}

// New follows no redirect, since the household agreed to one server.
func New() *Service {
	return &Service{client: &http.Client{
		Timeout:       15 * time.Second,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxConnsPerHost: 2, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterTileServiceServer(server, s) }

// FetchTile implements TileService. It goes by the bytes, as they will be served from Nova's own origin.
func (s *Service) FetchTile(ctx context.Context, request *outsidev1.FetchTileRequest) (*outsidev1.FetchTileResponse, error) {
	body, from, err := s.get(ctx, request.GetUrl())
	if err != nil {
		return nil, err
	}
	contentType := http.DetectContentType(body)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, contentType) {
		return nil, trouble(from, "sent something other than a picture")
	}
	return &outsidev1.FetchTileResponse{Image: body, ContentType: contentType}, nil
}

// FetchRadarIndex implements TileService.
func (s *Service) FetchRadarIndex(ctx context.Context, request *outsidev1.FetchRadarIndexRequest) (*outsidev1.FetchRadarIndexResponse, error) {
	body, from, err := s.get(ctx, request.GetUrl())
	if err != nil {
		return nil, err
	}
	return readIndex(body, from)
}

func readIndex(body []byte, from *url.URL) (*outsidev1.FetchRadarIndexResponse, error) {
	var index struct {
		Host  string `json:"host"`
		Radar struct {
			Past []struct {
				Time int64  `json:"time"`
				Path string `json:"path"`
			} `json:"past"`
		} `json:"radar"`
	}
	if json.Unmarshal(body, &index) != nil {
		return nil, trouble(from, "sent something other than a list of radar pictures")
	}
	response := &outsidev1.FetchRadarIndexResponse{}
	for _, frame := range index.Radar.Past {
		if frame.Time > 0 && framePath.MatchString(frame.Path) {
			response.Frames = append(response.Frames, &outsidev1.RadarFrame{Time: frame.Time, Url: index.Host + frame.Path + radarTile})
		}
	}
	if len(response.GetFrames()) == 0 {
		return nil, trouble(from, "has no radar pictures just now")
	}
	// The list is somebody else's, and must not choose where Nova's requests go.
	if origin := from.Scheme + "://" + from.Host; index.Host != origin && (!rainViewer.MatchString(origin) || !rainViewer.MatchString(index.Host)) {
		return nil, trouble(from, "keeps its pictures on another server, which the household has not agreed to")
	}
	slices.SortFunc(response.Frames, func(a, b *outsidev1.RadarFrame) int { return cmp.Compare(a.GetTime(), b.GetTime()) })
	return response, nil
}

func (s *Service) get(ctx context.Context, address string) (body []byte, from *url.URL, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, nil, status.Error(codes.Aborted, "an address in the Household's weather settings cannot be read")
	}
	from = request.URL
	// OpenStreetMap asks each program to name itself.
	request.Header.Set("User-Agent", "Nova/"+version.Version+" (household wall panel)")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, from, trouble(from, "can't be reached")
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, from, trouble(from, "answered with "+cmp.Or(http.StatusText(response.StatusCode), "an error"))
	}
	switch body, err = io.ReadAll(io.LimitReader(response.Body, maxBytes+1)); {
	case err != nil:
		return nil, from, trouble(from, "broke off its answer")
	case len(body) > maxBytes:
		return nil, from, trouble(from, "sent more than 512 KiB")
	}
	return body, from, nil
}

// trouble names only the host, since the rest of an address may hold a key.
func trouble(with *url.URL, what string) error {
	return status.Errorf(codes.Aborted, "the server %s %s", with.Hostname(), what)
}
