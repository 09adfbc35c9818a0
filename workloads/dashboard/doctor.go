package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/rpc"
)

type doctorService struct {
	doctorv1.UnimplementedDoctorServiceServer
	to backends
}

func registerDoctor(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return doctorv1.RegisterDoctorServiceHandlerServer(ctx, mux, doctorService{to: to})
}

// Diagnose checks the right itself, since a workload's refusal would only be one more finding.
func (s doctorService) Diagnose(ctx context.Context, _ *doctorv1.DiagnoseRequest) (*doctorv1.DiagnoseResponse, error) {
	if err := rpc.RequireOf(describe(visitorOf(ctx).session), accessv1.Right_RIGHT_CONFIGURE); err != nil {
		return nil, err
	}
	return doctor.Diagnose(ctx, doctor.Reach{Home: s.to.home, Turn: s.to.turn}), nil
}
