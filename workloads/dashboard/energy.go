package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
)

func registerEnergy(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return energyv1.RegisterEnergyServiceHandlerClient(ctx, mux, energyv1.NewEnergyServiceClient(to.home))
}
