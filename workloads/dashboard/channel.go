package dashboard

import (
	"context"
	"errors"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	channelv1 "nova.home.arpa/nova/api/proto/nova/channel/v1"
	monitorv1 "nova.home.arpa/nova/api/proto/nova/monitor/v1"
)

func registerChannels(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return errors.Join(
		channelv1.RegisterChannelServiceHandlerClient(ctx, mux, channelv1.NewChannelServiceClient(to.home)),
		monitorv1.RegisterMonitorServiceHandlerClient(ctx, mux, monitorv1.NewMonitorServiceClient(to.home)),
	)
}
