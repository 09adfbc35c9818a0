//go:build e2e

package durability_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
)

// first is far from today and from any clock change, so the times that follow it are plain sums.
var first = time.Date(2100, 6, 15, 9, 0, 0, 0, time.UTC)

// maxTimers keeps within the 200 that Nova holds.
const maxTimers = 120

// family sends random requests, and works out for itself what Nova must then hold. A snooze or a
// completion that was lost or doubled leaves a reminder at another time.
type family struct {
	random    *rand.Rand
	reminders reminderv1.ReminderServiceClient
	timers    timerv1.TimerServiceClient

	sent, timersSet int
	daily           []*daily
	long            []string
	// sounding has the announcements of the brief ones, which come due among the kills.
	sounding []string
}

type daily struct {
	id, text      string
	next, snoozed time.Time
}

func (d *daily) String() string {
	if !d.snoozed.IsZero() {
		return describe(d.text, reminderv1.State_STATE_SNOOZED, d.snoozed)
	}
	return describe(d.text, reminderv1.State_STATE_WAITING, d.next)
}

func describe(text string, state reminderv1.State, at time.Time) string {
	return fmt.Sprint(text, " ", state, " ", at.UTC())
}

type request struct {
	send         func(context.Context) error
	acknowledged func()
}

func (r *request) do(ctx context.Context) error {
	err := r.send(ctx)
	if err == nil {
		r.acknowledged()
	}
	return err
}

func newFamily(seed uint64) *family { return &family{random: rand.New(rand.NewPCG(seed, 0))} }

func (f *family) connect(home *grpc.ClientConn) {
	f.reminders, f.timers = reminderv1.NewReminderServiceClient(home), timerv1.NewTimerServiceClient(home)
}

func (f *family) next() *request {
	f.sent++
	id := fmt.Sprint(f.sent)
	switch roll := f.random.IntN(10); {
	case roll < 2 || len(f.daily) == 0:
		d := &daily{text: "daily " + id, next: first}
		return f.create(&reminderv1.CreateReminderRequest{RequestId: id, Text: d.text, At: timestamppb.New(first), Rule: "FREQ=DAILY"}, &d.id,
			func() { f.daily = append(f.daily, d) })
	case roll == 2:
		return f.create(&reminderv1.CreateReminderRequest{RequestId: id, Text: "brief " + id, At: timestamppb.New(time.Now().Add(5 * time.Millisecond))}, new(string),
			func() { f.sounding = append(f.sounding, "Reminder: brief "+id+".") })
	case roll == 3 && f.timersSet < maxTimers:
		return f.start(id, "brief "+id, time.Second, func() { f.sounding = append(f.sounding, "Your brief "+id+" timer is done.") })
	case roll == 4 && f.timersSet < maxTimers:
		return f.start(id, "long "+id, time.Hour, func() { f.long = append(f.long, "long "+id) })
	case roll < 8:
		return f.change(id, reminderv1.Operation_OPERATION_SNOOZE, func(d *daily) {
			if d.snoozed.IsZero() {
				d.snoozed, d.next = d.next, d.next.AddDate(0, 0, 1)
			}
			d.snoozed = d.snoozed.Add(time.Minute)
		})
	default:
		return f.change(id, reminderv1.Operation_OPERATION_COMPLETE, func(d *daily) {
			if d.snoozed.IsZero() {
				d.next = d.next.AddDate(0, 0, 1)
			}
			d.snoozed = time.Time{}
		})
	}
}

func (f *family) create(message *reminderv1.CreateReminderRequest, id *string, acknowledged func()) *request {
	return &request{func(ctx context.Context) error {
		response, err := f.reminders.CreateReminder(ctx, message)
		*id = response.GetReminder().GetId()
		return err
	}, acknowledged}
}

func (f *family) start(id, name string, length time.Duration, acknowledged func()) *request {
	f.timersSet++
	return &request{func(ctx context.Context) error {
		_, err := f.timers.StartTimer(ctx, &timerv1.StartTimerRequest{RequestId: id, Name: name, Duration: durationpb.New(length)})
		return err
	}, acknowledged}
}

func (f *family) change(id string, operation reminderv1.Operation, effect func(*daily)) *request {
	d := f.daily[f.random.IntN(len(f.daily))]
	return &request{func(ctx context.Context) error {
		_, err := f.reminders.ChangeReminders(ctx, &reminderv1.ChangeRemindersRequest{
			RequestId: id, Operation: operation, Selector: &reminderv1.Selector{Id: d.id}, Snooze: durationpb.New(time.Minute),
		})
		return err
	}, func() { effect(d) }}
}

func (f *family) promised() []string {
	all := append([]string{}, f.long...)
	for _, d := range f.daily {
		all = append(all, d.String())
	}
	return all
}

func (f *family) list(ctx context.Context) ([]*reminderv1.Reminder, []*timerv1.Timer) {
	reminders, err := f.reminders.ListReminders(ctx, &reminderv1.ListRemindersRequest{WithDone: true})
	Expect(err).NotTo(HaveOccurred())
	timers, err := f.timers.ListTimers(ctx, &timerv1.ListTimersRequest{})
	Expect(err).NotTo(HaveOccurred())
	return reminders.GetReminders(), timers.GetTimers()
}

func (f *family) held(ctx context.Context) (all []string) {
	reminders, timers := f.list(ctx)
	for _, r := range reminders {
		if strings.HasPrefix(r.GetText(), "daily") {
			all = append(all, describe(r.GetText(), r.GetState(), r.GetAt().AsTime()))
		}
	}
	for _, timer := range timers {
		if strings.HasPrefix(timer.GetName(), "long") {
			all = append(all, timer.GetName())
		}
	}
	return all
}

func (f *family) stillToSound(ctx context.Context) (names []string) {
	reminders, timers := f.list(ctx)
	for _, r := range reminders {
		if strings.HasPrefix(r.GetText(), "brief") && r.GetState() != reminderv1.State_STATE_DUE {
			names = append(names, r.GetText())
		}
	}
	for _, timer := range timers {
		if strings.HasPrefix(timer.GetName(), "brief") {
			names = append(names, timer.GetName())
		}
	}
	return names
}
