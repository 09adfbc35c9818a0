package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
)

func registerRoutine(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return routinev1.RegisterRoutineServiceHandlerClient(ctx, mux, routinev1.NewRoutineServiceClient(to.home))
}
