package webhook

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	webhookv1 "nova.home.arpa/nova/api/proto/nova/webhook/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	webhookv1.WebhookService_ListWebhooks_FullMethodName:  {pki.Dashboard, pki.CLI},
	webhookv1.WebhookService_ResumeWebhook_FullMethodName: {pki.Dashboard, pki.CLI},
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { webhookv1.RegisterWebhookServiceServer(server, s) }

// ListWebhooks implements WebhookService.
func (s *Service) ListWebhooks(context.Context, *webhookv1.ListWebhooksRequest) (*webhookv1.ListWebhooksResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	response := &webhookv1.ListWebhooksResponse{}
	for _, name := range slices.Sorted(maps.Keys(s.senders)) {
		response.Webhooks = append(response.Webhooks, s.senders[name].status.Now())
	}
	return response, nil
}

// ResumeWebhook implements WebhookService.
func (s *Service) ResumeWebhook(ctx context.Context, request *webhookv1.ResumeWebhookRequest) (*webhookv1.ResumeWebhookResponse, error) {
	asked := resume{request, make(chan error, 1)}
	select {
	case s.resumes <- asked:
		return &webhookv1.ResumeWebhookResponse{}, <-asked.result
	case <-ctx.Done():
		return nil, status.FromContextError(ctx.Err()).Err()
	}
}

func (s *Service) resume(ctx context.Context, request *webhookv1.ResumeWebhookRequest) error {
	name := request.GetName()
	running := s.senders[name]
	switch {
	case running == nil:
		return problem.NotFound.Errorf("there is no Webhook %.64q; nova webhook list shows them", name)
	case running.settings.Fault != "":
		return problem.FailedPrecondition.Errorf("mend the Webhook first: %s", running.settings.Fault)
	case running.status.Now().GetState() == webhookv1.State_STATE_DELIVERING && !request.GetSkipBacklog():
		return nil
	}
	s.halt(name)
	var err error
	if request.GetSkipBacklog() {
		err = s.deps.Log.Advance(ctx, sinkOf(name), s.deps.Log.Newest())
	}
	if err == nil {
		_, err = s.db.ExecContext(ctx, `UPDATE webhooks SET parked = '' WHERE name = ?`, name)
	}
	if err != nil {
		return fmt.Errorf("resume the webhook %s: %w", name, err)
	}
	return s.start(ctx, name, running.settings)
}

// Judge fails the verdict of a Webhook whose deliveries fail.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindWebhook || !verdict.GetReady() {
		return
	}
	s.mu.Lock()
	running := s.senders[verdict.GetName()]
	s.mu.Unlock()
	var now *webhookv1.Webhook
	if running != nil {
		now = running.status.Now()
	}
	switch now.GetState() {
	case webhookv1.State_STATE_DELIVERING:
	case webhookv1.State_STATE_RETRYING:
		config.Fail(verdict, "Retrying", "%s; Nova keeps trying", now.GetProblem())
	case webhookv1.State_STATE_PARKED:
		config.Fail(verdict, "Parked", "it is parked, since %s; mend that, then run nova webhook resume %s", now.GetProblem(), verdict.GetName())
	default:
		config.Fail(verdict, "Starting", "it is not being sent events yet")
	}
}
