package webhook_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	webhookv1 "nova.home.arpa/nova/api/proto/nova/webhook/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/events"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
	"nova.home.arpa/nova/workloads/home/webhook"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	taken   = &outsidev1.PostEventResponse{}
	failing = &outsidev1.PostEventResponse{Problem: "it answered 500"}
)

// rig stands in for outside, and has one Webhook, named hook, for alerts.
type rig struct {
	*webhook.Service
	t        *testing.T
	db       *sql.DB
	log      *events.Log
	compiled latest.Value[*config.Compiled]
	// answer is nil while outside is away.
	answer latest.Value[*outsidev1.PostEventResponse]
	stop   func()

	mu        sync.Mutex
	attempts  int
	delivered []string
}

func inBubble(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, db: must(store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db")))}
		defer r.db.Close()
		r.answer.Set(taken)
		r.declare("http://first", "alert.*")
		r.start()
		defer func() { r.stop() }()
		test(t, r)
	})
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(r.t.Context())
	view := &latest.Value[*house.House]{}
	view.Set(house.New(nil, nil, nil))
	r.log = must(events.Open(ctx, r.db, events.Deps{Journal: must(journal.Open(ctx, r.db)), House: view, Retention: func() time.Duration { return 0 }}))
	r.Service = must(webhook.New(ctx, r.db, webhook.Deps{Log: r.log, Compiled: &r.compiled, Outside: r}))
	var running sync.WaitGroup
	running.Go(func() { _ = r.log.Run(ctx) })
	running.Go(func() { _ = r.Run(ctx) })
	r.stop = func() { cancel(); running.Wait() }
	synctest.Wait()
}

func (r *rig) restart() { r.stop(); r.start() }

func (r *rig) declare(url string, types ...string) {
	declared := v1.Webhook{Spec: v1.WebhookSpec{URL: url, Events: types, SigningSecretRef: v1.SecretKeyRef{Name: "a", Key: "b"}}}
	declared.Name = "hook"
	r.compiled.Set(&config.Compiled{Spec: &config.Spec{Webhooks: []v1.Webhook{declared}}})
	synctest.Wait()
}

func (r *rig) PostEvent(_ context.Context, request *outsidev1.PostEventRequest, _ ...grpc.CallOption) (*outsidev1.PostEventResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts++
	answer := r.answer.Now()
	switch body := gjson.ParseBytes(request.GetBody()); {
	case answer == nil:
		return nil, errors.New("away")
	case answer == taken && body.Get("type").String() == eventv1.EventsLost:
		r.delivered = append(r.delivered, "lost")
	case answer == taken:
		r.delivered = append(r.delivered, body.Get("data.alert.id").String())
	}
	return answer, nil
}

func (r *rig) raise(ids ...string) {
	for _, id := range ids {
		r.log.Publish(&eventv1.Event{Type: eventv1.DeviceChanged})
		r.log.Publish(&eventv1.Event{Type: eventv1.AlertRaised, Data: &eventv1.Data{Of: &eventv1.Data_Alert{Alert: &eventv1.Alert{Id: id}}}})
	}
}

// want waits, checks the verdict's reason and what was delivered, and returns how many attempts that took.
func (r *rig) want(wait time.Duration, reason, delivered string) (attempts int) {
	r.t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	verdict := &resourcesv1.Verdict{Kind: v1.KindWebhook, Name: "hook", Ready: true, Reason: "Delivering"}
	r.Judge(verdict)
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := strings.Join(r.delivered, " "); verdict.GetReason() != reason || got != delivered {
		r.t.Errorf("got %v with %q delivered, want %s with %q", verdict, got, reason, delivered)
	}
	attempts, r.attempts, r.delivered = r.attempts, 0, nil
	return attempts
}

func (r *rig) resume(skip bool) {
	must(r.ResumeWebhook(r.t.Context(), &webhookv1.ResumeWebhookRequest{Name: "hook", SkipBacklog: skip}))
}

func TestEventsComeOnceAndInOrderThroughAFailureAndARestart(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.raise("a")
		r.want(time.Second, "Delivering", "a")
		r.answer.Set(failing)
		r.raise("b", "c")
		if got := r.want(time.Hour, "Retrying", ""); got < 13 || got > 18 {
			t.Errorf("it tried %d times in an hour, want about 15", got)
		}
		r.answer.Set(taken)
		r.restart()
		r.want(time.Second, "Delivering", "b c")
	})
}

func TestItIsParkedAfterADayUntilItIsResumed(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.answer.Set(failing)
		r.raise("a")
		r.want(24*time.Hour-time.Minute, "Retrying", "")
		r.want(2*time.Minute, "Parked", "")
		if told := must((&events.Service{Log: r.log}).ListLog(t.Context(), &eventv1.ListLogRequest{Types: []string{"webhook.*"}})).GetEvents(); len(told) != 1 {
			t.Errorf("the log has %v, want one webhook.parked", told)
		}
		r.answer.Set(taken)
		r.restart()
		r.raise("b")
		r.want(time.Hour, "Parked", "")
		r.resume(false)
		r.want(time.Second, "Delivering", "a b")
	})
}

func TestAReceiverMayAskForAPauseOrForNoMore(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.answer.Set(&outsidev1.PostEventResponse{Problem: "it is busy", RetryAfter: durationpb.New(5 * time.Minute)})
		r.raise("a")
		if got := r.want(4*time.Minute, "Retrying", ""); got != 1 {
			t.Errorf("it tried %d times within the pause, want 1", got)
		}
		r.answer.Set(&outsidev1.PostEventResponse{Problem: "it is gone", Gone: true})
		r.want(2*time.Minute, "Parked", "")
		r.answer.Set(taken)
		r.resume(true)
		r.raise("b")
		r.want(time.Second, "Delivering", "b")
	})
}

func TestANewAddressEndsTheParkingAndAGapIsTold(t *testing.T) {
	inBubble(t, func(_ *testing.T, r *rig) {
		r.answer.Set(&outsidev1.PostEventResponse{Problem: "it is gone", Gone: true})
		r.raise("a")
		r.want(events.Window+2*time.Hour, "Parked", "")
		r.raise("b")
		r.answer.Set(taken)
		r.declare("http://second", "alert.*")
		r.want(time.Second, "Delivering", "lost b")
	})
}

func TestNovasOwnTroubleParksNothing(t *testing.T) {
	inBubble(t, func(_ *testing.T, r *rig) {
		r.answer.Set(nil)
		r.raise("a")
		r.want(25*time.Hour, "Retrying", "")
		r.answer.Set(taken)
		r.want(time.Minute, "Delivering", "a")
	})
}

func TestOneThatIsRefusedOrRemovedGetsNothing(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		r.declare("http://first", "alert.*", "alerts")
		r.raise("a")
		time.Sleep(time.Second)
		for name, want := range map[string]problem.Reason{"hook": problem.FailedPrecondition, "other": problem.NotFound} {
			if _, err := r.ResumeWebhook(t.Context(), &webhookv1.ResumeWebhookRequest{Name: name}); problem.Of(err) != want {
				t.Errorf("resuming %s gave %v, want %s", name, err, want.Name)
			}
		}
		r.compiled.Set(&config.Compiled{Spec: &config.Spec{}})
		synctest.Wait()
		r.declare("http://first", "alert.*")
		r.raise("b")
		r.want(time.Second, "Delivering", "b")
	})
}
