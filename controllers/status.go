package controllers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/reports"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/training"
)

const (
	// judgingTime is how long home gets to judge a change before it reads Unknown. Home is nearly
	// always quicker, which halves the writes.
	judgingTime = 3 * time.Second
	// maxMessage keeps a message within what an Event takes.
	maxMessage = 900
)

// The reasons that more than one reconciler looks at.
const (
	reasonStarting    = "Starting"
	reasonNotReported = "NotReported"
)

// state is a condition without its type and times.
type state struct {
	status          metav1.ConditionStatus
	reason, message string
}

func yes(reason, message string) state { return state{metav1.ConditionTrue, reason, message} }
func no(reason, message string) state  { return state{metav1.ConditionFalse, reason, message} }

func (s state) isTrue() bool  { return s.status == metav1.ConditionTrue }
func (s state) isFalse() bool { return s.status == metav1.ConditionFalse }

// set records a condition. The zero state leaves it as it is.
func set(object v1.Object, condition string, s state) {
	if s == (state{}) {
		return
	}
	if len(s.message) > maxMessage {
		s.message = string([]rune(s.message[:maxMessage])) + "…"
	}
	common := object.Common()
	meta.SetStatusCondition(&common.Conditions, metav1.Condition{
		Type: condition, Status: s.status, Reason: s.reason, Message: s.message, ObservedGeneration: object.GetGeneration(),
	})
	if condition == v1.ConditionReady && s.status != metav1.ConditionUnknown {
		common.ObservedGeneration = object.GetGeneration()
	}
}

func unset(object v1.Object, conditions ...string) {
	for _, condition := range conditions {
		meta.RemoveStatusCondition(&object.Common().Conditions, condition)
	}
}

// statuses turns home's reports into conditions, and writes statuses that changed.
type statuses struct {
	client client.Client
	ledger *reports.Ledger
	events events.EventRecorder
	// unjudged holds when each generation without a verdict was first seen.
	unjudged *cache.Expiring
}

func newStatuses(c client.Client, ledger *reports.Ledger, recorder events.EventRecorder) *statuses {
	return &statuses{client: c, ledger: ledger, events: recorder, unjudged: cache.NewExpiring()}
}

// verdict is home's word on the object's present generation, whose status fields it decodes into
// fields. While that word is due, it gives the zero state and how long to wait.
func (s *statuses) verdict(object v1.Object, kind string, fields any) (state, time.Duration) {
	found := s.ledger.Find(object.GetNamespace(), manifest.Key{Kind: kind, Name: object.GetName()})
	if verdict := found.Verdict; verdict.GetGeneration() == object.GetGeneration() {
		adopt(object, fields, verdict.GetStatusJson())
		if verdict.GetReady() {
			return yes(cmp.Or(verdict.GetReason(), "Working"), verdict.GetMessage()), 0
		}
		return no(cmp.Or(verdict.GetReason(), "NotWorking"), verdict.GetMessage()), 0
	}
	patience := found.Awaited
	if shown := meta.FindStatusCondition(object.Common().Conditions, v1.ConditionReady); shown == nil || shown.ObservedGeneration != object.GetGeneration() {
		patience = judgingTime - s.unjudgedFor(object)
	}
	switch {
	case patience > 0:
		return state{}, patience
	case found.Reporting:
		return state{metav1.ConditionUnknown, "Pending", "home has not judged this version yet"}, 0
	default:
		return state{metav1.ConditionUnknown, reasonNotReported, "home has not reported lately; see kubectl get household,pods -n " + object.GetNamespace()}, 0
	}
}

func (s *statuses) unjudgedFor(object v1.Object) time.Duration {
	key := fmt.Sprint(object.GetUID(), "/", object.GetGeneration())
	if since, seen := s.unjudged.Get(key); seen {
		return time.Since(since.(time.Time))
	}
	s.unjudged.Set(key, time.Now(), 10*time.Minute)
	return 0
}

// adopt replaces the status that fields points to with what home reported, apart from its conditions.
func adopt(object v1.Object, fields any, reported []byte) {
	common := *object.Common()
	reflect.ValueOf(fields).Elem().SetZero()
	if len(reported) > 0 {
		if err := json.Unmarshal(reported, fields); err != nil {
			slog.Warn("home reported a status that cannot be read", "name", object.GetName(), "error", err)
		}
	}
	*object.Common() = common
}

// write stores a changed status, and tells of the conditions that turned bad or good again.
func (s *statuses) write(ctx context.Context, before, after v1.Object) error {
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	// After a conflict, the newer version's own event brings the object back here.
	if err := s.client.Status().Update(ctx, after); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("write the status of %s: %w", after.GetName(), err)
	}
	switch after.(type) {
	case *v1.Zone, *v1.Device:
		// There are thousands, and all fail when Home Assistant does. Events answer only an edit.
		if before.Common().ObservedGeneration == after.Common().ObservedGeneration {
			return nil
		}
		before = &v1.Zone{}
	}
	for _, now := range after.Common().Conditions {
		was := cmp.Or(meta.FindStatusCondition(before.Common().Conditions, now.Type), &metav1.Condition{})
		switch {
		case was.Status == now.Status && was.Reason == now.Reason, now.Type == v1.ConditionRunning, now.Reason == reasonStarting, now.Reason == training.ReasonTraining:
		case now.Status == metav1.ConditionFalse:
			s.events.Eventf(after, nil, corev1.EventTypeWarning, now.Reason, now.Type, "%s", now.Message)
		case now.Status == metav1.ConditionTrue && was.Status == metav1.ConditionFalse:
			s.events.Eventf(after, nil, corev1.EventTypeNormal, now.Reason, now.Type, "%s", now.Message)
		}
	}
	return nil
}
