package dashboard

import (
	"context"
	"errors"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	listv1 "nova.home.arpa/nova/api/proto/nova/list/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
)

func registerReminder(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	return errors.Join(
		reminderv1.RegisterReminderServiceHandlerClient(ctx, mux, reminderv1.NewReminderServiceClient(to.home)),
		listv1.RegisterListServiceHandlerClient(ctx, mux, listv1.NewListServiceClient(to.home)),
	)
}
