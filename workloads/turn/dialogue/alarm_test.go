package dialogue

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

var tuesdayNoon = time.Date(2027, 3, 2, 12, 0, 0, 0, time.UTC)

// timerBook keeps alarms and delayed commands, and selects them by id, kind and time of day.
type timerBook struct {
	timerv1.TimerServiceClient
	all []*timerv1.Timer
	ids int
}

func (b *timerBook) add(t *timerv1.Timer) *timerv1.Timer {
	b.ids++
	t.Id, b.all = strconv.Itoa(b.ids), append(b.all, t)
	return t
}

func (b *timerBook) matching(s *timerv1.Selector) []*timerv1.Timer {
	return slices.DeleteFunc(slices.Clone(b.all), func(t *timerv1.Timer) bool {
		return s.GetId() != "" && s.GetId() != t.GetId() || s.GetKind() != t.GetKind() || s.GetTime() != nil && !proto.Equal(s.GetTime(), t.GetTime())
	})
}

func (b *timerBook) SetAlarm(_ context.Context, r *timerv1.SetAlarmRequest, _ ...grpc.CallOption) (*timerv1.SetAlarmResponse, error) {
	due := time.Date(2027, 3, 2, int(r.GetTime().GetHour()), int(r.GetTime().GetMinute()), 0, 0, time.UTC)
	for due.Before(r.GetNotBefore().AsTime()) || r.Weekdays != nil && !slices.Contains(r.GetWeekdays(), weekdays([]time.Weekday{due.Weekday()})[0]) {
		due = due.AddDate(0, 0, 1)
	}
	alarm := &timerv1.Timer{Kind: timerv1.Kind_KIND_ALARM, Time: r.GetTime(), Weekdays: r.GetWeekdays(), DueAt: timestamppb.New(due)}
	return &timerv1.SetAlarmResponse{Timer: b.add(alarm)}, nil
}

func (b *timerBook) DelayCommand(_ context.Context, r *timerv1.DelayCommandRequest, _ ...grpc.CallOption) (*timerv1.DelayCommandResponse, error) {
	command := &timerv1.Timer{Kind: timerv1.Kind_KIND_COMMAND, Name: r.GetName(), Remaining: r.GetDelay(), Actions: r.GetActions()}
	return &timerv1.DelayCommandResponse{Timer: b.add(command)}, nil
}

func (b *timerBook) ListTimers(_ context.Context, r *timerv1.ListTimersRequest, _ ...grpc.CallOption) (*timerv1.ListTimersResponse, error) {
	return &timerv1.ListTimersResponse{Timers: b.matching(r.GetSelector())}, nil
}

func (b *timerBook) ChangeTimers(_ context.Context, r *timerv1.ChangeTimersRequest, _ ...grpc.CallOption) (*timerv1.ChangeTimersResponse, error) {
	cancelled := b.matching(r.GetSelector())
	b.all = slices.DeleteFunc(b.all, func(t *timerv1.Timer) bool { return slices.Contains(cancelled, t) })
	return &timerv1.ChangeTimersResponse{Changed: cancelled}, nil
}

func TestARepeatingAlarmGoesOnlyWhenClearlyAsked(t *testing.T) {
	for _, c := range []struct{ said, reply, left string }{
		{"cancel tomorrow's alarm", "Skipping 6 AM tomorrow. The alarm next rings at 6 AM on Thursday.", "Thu 06:00"},
		{"delete the alarm for sunday", "There's no alarm then.", "Wed 06:00"},
		{"silence the alarm", "Shall I cancel the alarm for 6 AM on weekdays for good?", "Wed 06:00"},
		{"silence the alarm | yes", "Cancelled the alarm for 6 AM on weekdays.", ""},
		{"delete my weekday alarm", "Cancelled the alarm for 6 AM on weekdays.", ""},
		{"no, 6:20", "Moved the alarm to 6:20 AM on weekdays.", "Wed 06:20"},
		{"move tomorrow's alarm to nine", "Moved the alarm to 9 AM tomorrow.", "Wed 09:00, Thu 06:00"},
	} {
		book, d := &timerBook{}, New(Deps{})
		d.timers = book
		var result Result
		for text := range strings.SplitSeq("wake me at six on weekdays |"+c.said, "|") {
			turn := d.Contextualize(Utterance{Text: text, Now: tuesdayNoon}, house.New(nil, nil, &housev1.Link{Up: true}), &householdv1.Settings{TimeZone: "UTC"})
			result = d.Carry(t.Context(), turn, d.Interpret(t.Context(), turn))
		}
		var left []string
		for _, alarm := range book.all {
			left = append(left, alarm.GetDueAt().AsTime().Format("Mon 15:04"))
		}
		if reply := strings.Join(result.sentences, " "); reply != c.reply || strings.Join(left, ", ") != c.left {
			t.Errorf("%q\n got %s %v\nwant %s [%s]", c.said, reply, left, c.reply, c.left)
		}
	}
}

func TestALongerSpanReplacesTheEndOfAShorterOne(t *testing.T) {
	view := house.New(nil, []*housev1.Device{{Id: "stat", Name: "Stove", Kind: house.KindClimate, Capabilities: []*housev1.Capability{
		{Name: house.Mode, Shape: housev1.Shape_SHAPE_CHOICE, Value: house.Text("heat"), Choices: []string{"heat", "off"}},
	}}}, &housev1.Link{Up: true})
	book, d := &timerBook{}, New(Deps{})
	d.timers = book
	for _, span := range []time.Duration{time.Minute, time.Hour} {
		e := &errand{Dialogue: d, Context: Context{view: view}}
		e.write.Lang, e.write.House = d.lang, view
		e.endLater(t.Context(), plan.Step{For: span, Actions: []plan.Action{{Device: "stat", Capability: house.Mode, Value: house.Text("heat")}}})
		if len(book.all) != 1 || book.all[0].GetRemaining().AsDuration() != span || book.all[0].GetActions()[0].GetValue().GetText() != "off" {
			t.Errorf("got %v, want only an end that turns it off in %s", book.all, span)
		}
	}
}

func TestAnUnlockingThatAwaitsApprovalEndsAfterTheTapAndPutsOffNoLocking(t *testing.T) {
	view := house.New(nil, []*housev1.Device{{Id: "door", Name: "Door", Kind: house.KindLock, Capabilities: []*housev1.Capability{
		{Name: house.Locked, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(false), Sensitive: true, SafeValues: []*housev1.Value{house.On(true)}},
	}}}, &housev1.Link{Up: true})
	book, d := &timerBook{}, New(Deps{})
	d.timers = book
	for _, span := range []time.Duration{10 * time.Second, time.Hour} {
		d.newErrand(Context{view: view}).report(t.Context(),
			plan.Step{For: span, Actions: []plan.Action{{Device: "door", Capability: house.Locked, Value: house.On(false)}}},
			[]*housev1.Outcome{{Device: "door", Capability: house.Locked, Wanted: house.On(false), Verdict: housev1.Verdict_VERDICT_NEEDS_APPROVAL}})
	}
	if len(book.all) != 2 || book.all[0].GetRemaining().AsDuration() != 90*time.Second {
		t.Errorf("got %v, want a locking in 90 s, and another", book.all)
	}
}

func TestARetractionEndsFreeText(t *testing.T) {
	view, d := house.New(nil, nil, &housev1.Link{Up: true}), New(Deps{})
	for text, steps := range map[string]int{
		"announce the bus is here, forget it": 0, "announce lunch never mind": 0, "announce that we should leave it": 1, "announce never mind the rain": 1,
	} {
		if got := d.Contextualize(Utterance{Text: text}, view, nil).parsed().Plan; len(got.Steps) != steps {
			t.Errorf("%q gave %s, want %d steps", text, got.Summary(), steps)
		}
	}
}

func TestTheVocabularyHoldsTheVerbsThatOpenReplies(t *testing.T) {
	vocabulary := New(Deps{}).Vocabulary(house.New(nil, nil, nil))
	for _, verb := range []string{"turned", "pressed", "resumed", "cancelled", "skipped"} {
		if !slices.Contains(vocabulary, verb) {
			t.Errorf("the vocabulary lacks %q", verb)
		}
	}
}
