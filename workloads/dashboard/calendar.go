package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
)

func registerCalendar(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return calendarv1.RegisterCalendarServiceHandlerClient(ctx, mux, calendarv1.NewCalendarServiceClient(to.home))
}
