package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
)

func registerTask(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return taskv1.RegisterTaskServiceHandlerClient(ctx, mux, taskv1.NewTaskServiceClient(to.home))
}
