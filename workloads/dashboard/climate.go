package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
)

func registerClimate(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return climatev1.RegisterClimateServiceHandlerClient(ctx, mux, climatev1.NewClimateServiceClient(to.home))
}
