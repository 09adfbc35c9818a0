package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
)

func registerJudgement(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return judgementv1.RegisterJudgementServiceHandlerClient(ctx, mux, judgementv1.NewJudgementServiceClient(to.home))
}
