package messenger

import (
	"context"
	"net/http"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const ntfyUsual, ntfyHighest = 3, 5

// ntfy only sends: its messages have no sender, so whoever could write to a topic could be anyone.
type ntfy struct{ *link }

func (n ntfy) authorization() string {
	if n.token == "" {
		return ""
	}
	return "Bearer " + n.token
}

func (n ntfy) check(ctx context.Context) error {
	var health struct{ Healthy bool }
	err := n.do(ctx, exchange{method: http.MethodGet, path: "/v1/health", authorization: n.authorization(), result: &health})
	if err == nil && !health.Healthy {
		return n.impostor()
	}
	return err
}

func (n ntfy) deliver(ctx context.Context, request *outsidev1.DeliverRequest) error {
	priority := ntfyUsual
	if request.GetUrgent() {
		priority = ntfyHighest
	}
	var published struct{ ID string }
	err := n.do(ctx, exchange{method: http.MethodPost, path: "/", authorization: n.authorization(), result: &published, body: map[string]any{
		"topic": request.GetAccount(), "title": request.GetTitle(), "message": request.GetText(), "priority": priority,
		// A second attempt takes the first one's place on the phone.
		"sequence_id": request.GetId(),
	}})
	if err == nil && published.ID == "" {
		return n.impostor()
	}
	return advise(err, "give Nova a token that may write to the topic", http.StatusForbidden)
}
