package eval

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/simhouse"
)

// Task is what a turn did besides changing states, by kind: timer, list_add, activate and so on.
type Task map[string]any

type object = map[string]any

// concerns reports whether the task is about a list, scene or script.
func (t Task) concerns(entityID string) bool {
	for _, detail := range t {
		if fields, _ := detail.(object); detail == entityID || fields["list"] == entityID {
			return true
		}
	}
	return false
}

func (t Task) onlyAsks() bool {
	for _, detail := range t {
		if fields, _ := detail.(object); fields["op"] != "status" {
			return false
		}
	}
	return true
}

// exchange is a call that home answered.
type exchange struct{ request, response any }

// witness records the calls to home, so that a task is what happened and not what was meant.
type witness struct {
	mu        sync.Mutex
	exchanges []exchange
}

func (w *witness) intercept(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
	response, err := next(ctx, request)
	if err == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.exchanges = append(w.exchanges, exchange{request, response})
	}
	return response, err
}

// take returns the calls since it was last called.
func (w *witness) take() []exchange {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.exchanges
	w.exchanges = nil
	return taken
}

// homeTasks reads timers, alarms, reminders and messages from the calls to home. Area maps a zone's id to
// Home Assistant's.
func homeTasks(exchanges []exchange, area func(zone string) string) Task {
	done, asked := Task{}, Task{}
	for _, e := range exchanges {
		switch request := e.request.(type) {
		case *timerv1.StartTimerRequest:
			timer := e.response.(*timerv1.StartTimerResponse).GetTimer()
			done["timer"] = object{"seconds": timer.GetDuration().GetSeconds(), "name": orNull(timer.GetName())}
		case *timerv1.DelayCommandRequest:
			done["delayed"] = object{"seconds": request.GetDelay().GetSeconds(), "command": request.GetName()}
		case *timerv1.SetAlarmRequest:
			days := []string{}
			for _, day := range e.response.(*timerv1.SetAlarmResponse).GetTimer().GetWeekdays() {
				days = append(days, strings.ToLower(time.Weekday(day%7).String()))
			}
			done["alarm"] = object{"hour": request.GetTime().GetHour(), "minute": request.GetTime().GetMinute(), "weekdays": days}
		case *reminderv1.CreateReminderRequest:
			done["reminder"] = object{"text": request.GetText(), "rule": orNull(request.GetRule())}
		case *reminderv1.ChangeRemindersRequest:
			if changed := e.response.(*reminderv1.ChangeRemindersResponse).GetChanged(); len(changed) > 0 {
				done["reminder_op"] = object{"op": strings.ToLower(strings.TrimPrefix(request.GetOperation().String(), "OPERATION_")), "text": changed[0].GetText()}
			}
		case *announcementv1.AnnounceRequest:
			done["message"] = object{"text": request.GetText(), "area": orNull(area(request.GetZone()))}
		case *timerv1.ListTimersRequest:
			if len(asked) == 0 {
				asked[operationKind(request.GetSelector())] = object{"op": "status", "which": which(request.GetSelector(), area)}
			}
		case *timerv1.ChangeTimersRequest:
			if len(e.response.(*timerv1.ChangeTimersResponse).GetChanged()) > 0 {
				done[operationKind(request.GetSelector())] = change(request, area)
			}
		}
	}
	if len(done) == 0 {
		return asked
	}
	return done
}

func operationKind(selector *timerv1.Selector) string {
	if selector.GetKind() == timerv1.Kind_KIND_ALARM {
		return "alarm_op"
	}
	return "timer_op"
}

func change(request *timerv1.ChangeTimersRequest, area func(string) string) object {
	op := strings.ToLower(strings.TrimPrefix(request.GetOperation().String(), "OPERATION_"))
	fields := object{"op": op, "which": which(request.GetSelector(), area)}
	switch {
	case op == "cancel" && request.GetAll():
		fields["op"] = "cancel_all"
	case op == "add", op == "subtract":
		fields["seconds"] = request.GetAmount().GetSeconds()
	}
	return fields
}

func which(selector *timerv1.Selector, area func(string) string) object {
	fields := object{}
	if selector.GetName() != "" {
		fields["name"] = selector.GetName()
	}
	if selector.GetZone() != "" {
		fields["area"] = area(selector.GetZone())
	}
	if selector.GetDuration() != nil {
		fields["duration"] = selector.GetDuration().GetSeconds()
	}
	return fields
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// addActivations adds the scene or script that the house was told to run.
func (t Task) addActivations(calls []simhouse.Call) {
	for _, call := range calls {
		if (call.Domain == "scene" || call.Domain == "script") && call.Service == "turn_on" && len(call.EntityIDs) > 0 {
			t["activate"] = call.EntityIDs[0]
		}
	}
}

// addListEdits adds how a list differs from what it was.
func (t Task) addListEdits(list string, before, after []simhouse.Item) {
	gone := slices.Clone(before)
	var fresh []simhouse.Item
	for _, item := range after {
		if i := slices.Index(gone, item); i >= 0 {
			gone = slices.Delete(gone, i, i+1)
		} else {
			fresh = append(fresh, item)
		}
	}
	for _, item := range fresh {
		kind := "list_add"
		if i := slices.Index(gone, simhouse.Item{Summary: item.Summary}); i >= 0 && item.Done {
			kind, gone = "list_complete", slices.Delete(gone, i, i+1)
		}
		t[kind] = object{"list": list, "item": item.Summary}
	}
	for _, item := range gone {
		t["list_remove"] = object{"list": list, "item": item.Summary}
	}
}

// leavesSomethingToSay reports whether a call queued an announcement, or made a timer due.
func (e exchange) leavesSomethingToSay() bool {
	switch response := e.response.(type) {
	case *announcementv1.AnnounceResponse:
		return true
	case *timerv1.ChangeTimersResponse:
		return slices.ContainsFunc(response.GetChanged(), func(timer *timerv1.Timer) bool { return timer.GetRemaining().AsDuration() == 0 })
	default:
		return false
	}
}

func (e exchange) readsJournal() bool {
	_, reads := e.request.(*housev1.ListChangesRequest)
	return reads
}
