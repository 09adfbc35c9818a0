package dashboard

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	activityv1 "nova.home.arpa/nova/api/proto/nova/activity/v1"
	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	purgev1 "nova.home.arpa/nova/api/proto/nova/purge/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	webhookv1 "nova.home.arpa/nova/api/proto/nova/webhook/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/problem"
)

// backends are the workloads behind the routes.
type backends struct{ home, turn, camera workload }

// newGateway serves the routes that each service lists in its routes.yaml.
func newGateway(to backends) (http.Handler, error) {
	home, turn := to.home, to.turn
	noHeader := func(string) (string, bool) { return "", false }
	mux := runtime.NewServeMux(
		// Unlike the default, this refuses an unknown field: a misspelt zone would mean the whole house.
		runtime.WithMarshalerOption(runtime.MIMEWildcard, &marshaler{}),
		runtime.WithIncomingHeaderMatcher(noHeader),
		runtime.WithOutgoingHeaderMatcher(noHeader),
		runtime.WithDisablePathLengthFallback(),
		runtime.WithErrorHandler(func(_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, _ *http.Request, err error) {
			writeError(w, err)
		}),
		runtime.WithRoutingErrorHandler(func(_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, r *http.Request, code int) {
			reason := problem.RouteNotFound
			if code == http.StatusMethodNotAllowed {
				reason = problem.MethodNotAllowed
			}
			writeError(w, reason.Errorf("there is no route %s %s; /api/v1/openapi.json lists them", r.Method, strings.ToValidUTF8(r.URL.Path, "?")))
		}),
	)
	ctx := context.Background() // the generated functions do not use it
	return mux, errors.Join(
		housev1.RegisterHouseServiceHandlerClient(ctx, mux, housev1.NewHouseServiceClient(home)),
		householdv1.RegisterHouseholdServiceHandlerClient(ctx, mux, householdv1.NewHouseholdServiceClient(home)),
		workspacev1.RegisterWorkspaceServiceHandlerClient(ctx, mux, workspacev1.NewWorkspaceServiceClient(home)),
		panelv1.RegisterPanelServiceHandlerClient(ctx, mux, panelv1.NewPanelServiceClient(home)),
		activityv1.RegisterActivityServiceHandlerClient(ctx, mux, activityv1.NewActivityServiceClient(home)),
		mutev1.RegisterMuteServiceHandlerClient(ctx, mux, mutev1.NewMuteServiceClient(home)),
		presencev1.RegisterPresenceServiceHandlerClient(ctx, mux, presencev1.NewPresenceServiceClient(home)),
		approvalv1.RegisterApprovalServiceHandlerClient(ctx, mux, approvalv1.NewApprovalServiceClient(home)),
		speakerv1.RegisterProfileServiceHandlerClient(ctx, mux, speakerv1.NewProfileServiceClient(home)),
		speakerv1.RegisterEnrolmentServiceHandlerClient(ctx, mux, speakerv1.NewEnrolmentServiceClient(turn)),
		purgev1.RegisterPurgeServiceHandlerClient(ctx, mux, purgev1.NewPurgeServiceClient(home)),
		eventv1.RegisterEventServiceHandlerClient(ctx, mux, eventv1.NewEventServiceClient(home)),
		webhookv1.RegisterWebhookServiceHandlerClient(ctx, mux, webhookv1.NewWebhookServiceClient(home)),
		registerIdentity(ctx, mux, home),
		registerRoutine(ctx, mux, to),
		registerClimate(ctx, mux, to),
		registerTask(ctx, mux, to),
		registerReminder(ctx, mux, to),
		registerCalendar(ctx, mux, to),
		registerChannels(ctx, mux, to),
		registerEnergy(ctx, mux, to),
		registerDocument(ctx, mux, to),
		registerVoice(ctx, mux, to),
		registerCamera(ctx, mux, to),
		registerJudgement(ctx, mux, to),
		registerWeather(ctx, mux, to),
		registerMemory(ctx, mux, to),
		registerDoctor(ctx, mux, to),
		turnv1.RegisterTurnServiceHandlerClient(ctx, mux, turnv1.NewTurnServiceClient(turn)),
	)
}

func writeJSON(w http.ResponseWriter, code int, message proto.Message) {
	body, err := protojson.Marshal(message)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write(body)
}
