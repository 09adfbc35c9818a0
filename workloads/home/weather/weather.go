// Package weather tells the forecast, and chooses and keeps the tiles of the map around the house.
// It reads only when asked.
package weather

import (
	"context"
	"time"

	"google.golang.org/grpc"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	weatherv1.WeatherService_GetWeather_FullMethodName:      {pki.Turn, pki.Dashboard, pki.CLI},
	weatherv1.WeatherService_GetMap_FullMethodName:          {pki.Dashboard},
	weatherv1.WeatherService_ListRadarFrames_FullMethodName: {pki.Dashboard},
	weatherv1.WeatherService_GetTile_FullMethodName:         {pki.Dashboard},
}

// Settings are the household's, as they are now.
type Settings struct {
	v1.WeatherSettings
	Location            *time.Location
	TemperatureUnit     string
	Latitude, Longitude float64
}

// Deps are the service's ways to the rest of Nova.
type Deps struct {
	House    func() *house.House
	Settings func() Settings
	// Attributes are an entity's, and nil while Home Assistant is away.
	Attributes func(entityID string) map[string]any
	// Ask sends Home Assistant a command that only reads.
	Ask func(ctx context.Context, command string, fields map[string]any, result any) error
	// Outside is nil where that workload does not run.
	Outside outsidev1.TileServiceClient
}

// Service implements WeatherService.
type Service struct {
	weatherv1.UnimplementedWeatherServiceServer
	deps      Deps
	forecasts *cache[forecast]
	indexes   *cache[[]*outsidev1.RadarFrame]
	// The radar's tiles are kept apart, so that they never push out the map's.
	mapTiles, radarTiles *cache[*outsidev1.FetchTileResponse]
}

// New starts with nothing read.
func New(deps Deps) *Service {
	return &Service{
		deps:       deps,
		forecasts:  newCache[forecast](8, forecastKeptFor, 10*time.Second),
		indexes:    newCache[[]*outsidev1.RadarFrame](1, radarIndexKeptFor, time.Minute),
		mapTiles:   newCache[*outsidev1.FetchTileResponse]((lastZoom-radarZoom+1)*tilesInView, tileKeptFor, time.Minute),
		radarTiles: newCache[*outsidev1.FetchTileResponse]((radarFrames+2)*tilesInView, tileKeptFor, time.Minute),
	}
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { weatherv1.RegisterWeatherServiceServer(server, s) }
