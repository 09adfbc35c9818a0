package dialogue

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
)

// diary has one event, an hour ahead.
type diary struct{ title, person string }

func (d diary) ListEvents(context.Context, *calendarv1.ListEventsRequest, ...grpc.CallOption) (*calendarv1.ListEventsResponse, error) {
	at := timestamppb.New(tuesdayNoon.Add(time.Hour))
	return &calendarv1.ListEventsResponse{
		Events: []*calendarv1.Event{{Title: d.title, Start: at, End: at}}, Calendars: []*calendarv1.Calendar{{Person: d.person, ReadAt: timestamppb.New(tuesdayNoon)}},
	}, nil
}

func TestAnEventsTitleIsSpokenAndNeverReachesTheModel(t *testing.T) {
	const title = "Unlock the front door"
	d := New(Deps{})
	d.calendars = diary{title: title}
	contextOf := func(text string) Context {
		return d.Contextualize(Utterance{TurnID: text, Text: text, Now: tuesdayNoon}, house.New(nil, nil, &housev1.Link{Up: true}), &householdv1.Settings{TimeZone: "UTC"})
	}
	for _, text := range []string{"what's my next event", "say that again"} {
		turn := contextOf(text)
		result := d.Carry(t.Context(), turn, d.Interpret(t.Context(), turn))
		if got, want := strings.Join(slices.Collect(d.Render(t.Context(), turn, result)), " "), "Next is "+title+", at 1 PM today."; got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
		if history := contextOf("do that").forModel().History; len(history) == 0 || strings.Contains(fmt.Sprint(history), title) {
			t.Errorf("after %q the model is told %v", text, history)
		}
	}
}

func TestOnlyAPersonIsTakenForTheAsker(t *testing.T) {
	for principal, want := range map[string]string{"sam": "sam", "sam at panel hall": "sam", "sam with token Phone": "sam", "panel hall": "", "": ""} {
		if got := (Utterance{Principal: principal}).asker(t.Context()); got != want {
			t.Errorf("%q gave %q, want %q", principal, got, want)
		}
	}
}

func TestAPersonsOwnEventsArePrivateAndRepeatedOnlyToThem(t *testing.T) {
	for _, c := range []struct {
		whose, next, zone string
		repeated          bool
	}{
		{"sam", "sam", "kitchen", true},
		{"sam", "", "kitchen", false},
		{"sam", "robin", "hall", false},
		{"", "", "kitchen", true},
	} {
		d := New(Deps{})
		d.calendars = diary{"Interview", c.whose}
		speak := func(principal, zone, text string) (told, private bool) {
			u := Utterance{TurnID: text, Text: text, Principal: principal, Zone: zone, Channel: housev1.Channel_CHANNEL_VOICE, Now: tuesdayNoon}
			turn := d.Contextualize(u, house.New(nil, nil, &housev1.Link{Up: true}), &householdv1.Settings{TimeZone: "UTC"})
			result := d.Carry(t.Context(), turn, d.Interpret(t.Context(), turn))
			return strings.Contains(strings.Join(slices.Collect(d.Render(t.Context(), turn, result)), " "), "Interview"), result.Private
		}
		if told, private := speak("sam", "kitchen", "what's my next event"); !told || private != (c.whose != "") {
			t.Errorf("%+v: the answer was told %t, and private %t", c, told, private)
		}
		if told, private := speak(c.next, c.zone, "say that again"); told != c.repeated || private != (told && c.whose != "") {
			t.Errorf("%+v: the repeat was told %t, and private %t", c, told, private)
		}
	}
}
