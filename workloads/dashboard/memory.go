package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
)

func registerMemory(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return memoryv1.RegisterMemoryServiceHandlerClient(ctx, mux, memoryv1.NewMemoryServiceClient(to.home))
}
