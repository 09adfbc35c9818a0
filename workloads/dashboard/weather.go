package dashboard

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/grpc-ecosystem/grpc-gateway/v2/utilities"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
)

const tileSeconds = 24 * 60 * 60

func registerWeather(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	weather := weatherv1.NewWeatherServiceClient(to.home)
	return errors.Join(
		weatherv1.RegisterWeatherServiceHandlerClient(ctx, mux, weather),
		healthv1.RegisterHealthServiceHandlerClient(ctx, mux, healthv1.NewHealthServiceClient(to.home)),
		mux.HandlePath(http.MethodGet, "/api/v1/weather/tile", serveTile(weather)),
	)
}

// serveTile answers GET /api/v1/weather/tile with an image. The query holds a GetTileRequest.
func serveTile(weather weatherv1.WeatherServiceClient) runtime.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request, _ map[string]string) {
		request := &weatherv1.GetTileRequest{}
		if runtime.PopulateQueryParameters(request, r.URL.Query(), &utilities.DoubleArray{}) != nil {
			writeError(w, status.Error(codes.InvalidArgument, "give zoom, x, y and frame as whole numbers"))
			return
		}
		tile, err := weather.GetTile(r.Context(), request)
		if err != nil {
			writeError(w, err)
			return
		}
		w.Header().Set("Content-Type", tile.GetContentType())
		w.Header().Set("Cache-Control", fmt.Sprintf("private, max-age=%d", tileSeconds))
		_, _ = w.Write(tile.GetImage())
	}
}
