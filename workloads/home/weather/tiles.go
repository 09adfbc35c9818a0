package weather

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	radarIndexKeptFor = 5 * time.Minute
	radarStaleAfter   = 30 * time.Minute
	// radarFrames are the last hour's, at RainViewer's pace.
	radarFrames  = 6
	tileKeptFor  = 7 * 24 * time.Hour
	fetchTimeout = 20 * time.Second
)

var (
	errNoRadar     = status.Error(codes.FailedPrecondition, "rain radar is off; it leaves the house, so turn it on in the Household's weather settings")
	errNoTile      = status.Error(codes.NotFound, "that tile is not part of the map around the house")
	errOutsideAway = status.Error(codes.Unavailable, "Nova's outside service is not answering, so the map cannot be fetched")
)

// GetMap implements WeatherService.
func (s *Service) GetMap(context.Context, *weatherv1.GetMapRequest) (*weatherv1.GetMapResponse, error) {
	settings := s.deps.Settings()
	response := &weatherv1.GetMapResponse{Views: views(settings)}
	if settings.Map {
		response.Map = source(settings.MapURL, settings.MapCredit, v1.DefaultMapURL, v1.DefaultMapAttribution)
	}
	if settings.Radar {
		response.Radar = source(settings.RadarURL, "", v1.DefaultRadarURL, v1.DefaultRadarAttribution)
	}
	if settings.UsesOutside() && len(response.GetViews()) == 0 {
		response.Problem = "the house has no place on the map; set its location in Home Assistant"
	}
	return response, nil
}

// source gives only the host, since the rest of an address may hold a key.
func source(address, credit, usualAddress, usualCredit string) *weatherv1.Source {
	if address = cmp.Or(address, usualAddress); address == usualAddress {
		credit = usualCredit
	}
	var host string
	if parsed, err := url.Parse(address); err == nil {
		host = parsed.Hostname()
	}
	return &weatherv1.Source{Host: host, Credit: cmp.Or(credit, host)}
}

// ListRadarFrames implements WeatherService.
func (s *Service) ListRadarFrames(ctx context.Context, _ *weatherv1.ListRadarFramesRequest) (*weatherv1.ListRadarFramesResponse, error) {
	frames, err := s.frames(ctx, s.deps.Settings())
	if err != nil {
		return nil, err
	}
	response := &weatherv1.ListRadarFramesResponse{}
	for _, frame := range frames[max(0, len(frames)-radarFrames):] {
		response.Frames = append(response.Frames, frame.GetTime())
		response.Stale = time.Since(time.Unix(frame.GetTime(), 0)) > radarStaleAfter
	}
	return response, nil
}

// frames has one more than is listed, for a screen whose list is a little behind.
func (s *Service) frames(ctx context.Context, settings Settings) ([]*outsidev1.RadarFrame, error) {
	if !settings.Radar {
		return nil, errNoRadar
	}
	address := cmp.Or(settings.RadarURL, v1.DefaultRadarURL)
	return fetch(ctx, s, s.indexes, address, func(ctx context.Context) ([]*outsidev1.RadarFrame, error) {
		index, err := s.deps.Outside.FetchRadarIndex(ctx, &outsidev1.FetchRadarIndexRequest{Url: address})
		return index.GetFrames()[max(0, len(index.GetFrames())-radarFrames-1):], err
	})
}

// GetTile implements WeatherService.
func (s *Service) GetTile(ctx context.Context, request *weatherv1.GetTileRequest) (*weatherv1.GetTileResponse, error) {
	settings, isRadar := s.deps.Settings(), request.GetFrame() != 0
	if !slices.ContainsFunc(views(settings), func(view *weatherv1.View) bool {
		tiles := view.GetMap()
		if isRadar {
			tiles = view.GetRadar()
		}
		return slices.ContainsFunc(tiles, func(tile *weatherv1.Tile) bool {
			return tile.GetZoom() == request.GetZoom() && tile.GetX() == request.GetX() && tile.GetY() == request.GetY()
		})
	}) {
		return nil, errNoTile
	}
	template, kept := cmp.Or(settings.MapURL, v1.DefaultMapURL), s.mapTiles
	if isRadar {
		frames, err := s.frames(ctx, settings)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(frames, func(frame *outsidev1.RadarFrame) bool { return frame.GetTime() == request.GetFrame() })
		if i < 0 {
			return nil, status.Error(codes.NotFound, "the radar has no picture from that time")
		}
		template, kept = frames[i].GetUrl(), s.radarTiles
	}
	address := strings.NewReplacer("{z}", fmt.Sprint(request.GetZoom()), "{x}", fmt.Sprint(request.GetX()), "{y}", fmt.Sprint(request.GetY())).Replace(template)
	tile, err := fetch(ctx, s, kept, address, func(ctx context.Context) (*outsidev1.FetchTileResponse, error) {
		return s.deps.Outside.FetchTile(ctx, &outsidev1.FetchTileRequest{Url: address})
	})
	if err != nil {
		return nil, err
	}
	return &weatherv1.GetTileResponse{Image: tile.GetImage(), ContentType: tile.GetContentType()}, nil
}

// fetch fails only when nothing was ever read from the address.
func fetch[T any](ctx context.Context, s *Service, kept *cache[T], address string, ask func(context.Context) (T, error)) (T, error) {
	read := kept.get(ctx, address, func(ctx context.Context) (none T, _ error) {
		if s.deps.Outside == nil {
			return none, errOutsideAway
		}
		ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
		defer cancel()
		return ask(ctx)
	})
	switch {
	case !read.readAt.IsZero():
		return read.value, nil
	case status.Code(read.err) == codes.Aborted:
		return read.value, status.Error(codes.Unavailable, status.Convert(read.err).Message())
	}
	return read.value, errOutsideAway
}
