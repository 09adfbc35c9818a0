package channel

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	channelv1 "nova.home.arpa/nova/api/proto/nova/channel/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	attemptTimeout = 35 * time.Second
	outsideAway    = "Nova's outside workload is not answering"
)

// deliver makes one attempt, and returns nil if the service took the message.
func (s *Service) deliver(ctx context.Context, request *outsidev1.DeliverRequest) *outsidev1.Setback {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	if request.GetMessenger().GetKind() == outsidev1.Messenger_KIND_UNSPECIFIED {
		if err := s.deps.Notify(ctx, strings.TrimPrefix(request.GetAccount(), "notify."), notification(request)); err != nil {
			return &outsidev1.Setback{Problem: err.Error()}
		}
		return nil
	}
	if s.deps.Outside != nil {
		if response, err := s.deps.Outside.Deliver(ctx, request); err == nil {
			return response.GetSetback()
		}
	}
	return &outsidev1.Setback{Problem: outsideAway}
}

// notification has the fields of both of Home Assistant's phone apps, each of which ignores the other's.
func notification(request *outsidev1.DeliverRequest) map[string]any {
	// The Android app reads HTML.
	plain := strings.NewReplacer("< ", "< ", "<", "‹")
	text := plain.Replace(request.GetText())
	// The apps take some single words for orders, such as request_location_update.
	if text == "TTS" || strings.Contains(text, "_") && !strings.ContainsAny(text, " \n./") {
		text += "."
	}
	// With a tag, a second attempt takes the first one's place.
	data := map[string]any{"tag": "nova-" + request.GetId(), "priority": "high"}
	if request.GetUrgent() {
		data["ttl"], data["channel"] = 0, "alarm_stream"
		data["push"] = map[string]any{"sound": map[string]any{"name": "default", "critical": 1, "volume": 1.0}}
	}
	fields := map[string]any{"message": text, "data": data}
	if request.GetTitle() != "" {
		fields["title"] = plain.Replace(request.GetTitle())
	}
	return fields
}

// TestChannel implements ChannelService.
func (s *Service) TestChannel(ctx context.Context, request *channelv1.TestChannelRequest) (*channelv1.TestChannelResponse, error) {
	s.mu.Lock()
	name := request.GetName()
	plan, line := s.plan.Now(), s.lines[name]
	s.mu.Unlock()
	if line == nil {
		return nil, status.Errorf(codes.NotFound, "there is no Channel %q in use; nova status lists them, and says what stops one", name)
	}
	text := "Nova can reach you here."
	if request.GetUrgent() {
		text = "This is how an alarm arrives. Nothing is wrong."
	}
	title, parts := mannersOf(plan.Channels[name]).compose("A test from Nova", text)
	response := &channelv1.TestChannelResponse{}
	var attempts sync.WaitGroup
	for _, to := range plan.addresses(name) {
		if request.GetPerson() != "" && request.GetPerson() != to.Person {
			continue
		}
		attempt := &channelv1.Attempt{Person: to.Person, Account: to.Account}
		response.Attempts = append(response.Attempts, attempt)
		attempts.Go(func() {
			l := letter{ID: rand.Text(), To: to, Title: title, Parts: parts, Urgent: request.GetUrgent(), Written: time.Now()}
			setback := s.deliver(ctx, l.request(plan))
			if attempt.Problem = setback.GetProblem(); ctx.Err() != nil {
				return
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			if line.note(to, setback); setback == nil {
				s.hasten(name)
			}
		})
	}
	attempts.Wait()
	if len(response.GetAttempts()) == 0 {
		return nil, status.Errorf(codes.FailedPrecondition, "the Channel %q lists no account to send it to; add one to spec.people", name)
	}
	return response, nil
}
