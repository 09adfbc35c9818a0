package dialogue

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// rewording returns a turn that the parser cannot read, in a house whose model words it as given.
func rewording(t *testing.T, d *Dialogue, said, plain string) Context {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		content, _ := json.Marshal(fmt.Sprintf(`{"plain":%q}`, plain))
		_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\ndata: [DONE]\n\n", content)
	}))
	t.Cleanup(server.Close)
	lamp := &housev1.Device{Id: "light.arc", Name: "Arc lamp", Kind: house.KindLight, Available: true, Spoken: true,
		Capabilities: []*housev1.Capability{{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(true)}}}
	return d.Contextualize(Utterance{Text: said, Now: tuesdayNoon}, house.New(nil, []*housev1.Device{lamp}, &housev1.Link{Up: true}),
		&householdv1.Settings{TimeZone: "UTC", Engines: []*householdv1.Engine{{Role: "language", Active: true, Addresses: []string{server.URL}}}})
}

func TestAQuestionThatTheModelRewordsIsAnsweredByHome(t *testing.T) {
	d := New(Deps{})
	d.calendars = diary{title: "Choir"}
	turn := rewording(t, d, "where must I dash off to", "what is my next event")
	result := d.Carry(t.Context(), turn, d.Interpret(t.Context(), turn))
	if got, want := strings.Join(slices.Collect(d.Render(t.Context(), turn, result)), " "), "Next is Choir, at 1 PM today."; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestRewordingMakesAReminderAndChangesNothingElse(t *testing.T) {
	interpret := func(plain string) plan.Plan {
		d := New(Deps{})
		return d.Interpret(t.Context(), rewording(t, d, "the lawn wants seeing to", plain))
	}
	if p := interpret("remind me to mow at five"); len(p.Steps) != 1 || p.Steps[0].Reminder == nil || p.Steps[0].Reminder.Text != "mow" || p.Tier != plan.TierModel {
		t.Errorf("got %+v, want the model's reminder to mow", p)
	}
	if p := interpret("remind me to mow"); p.Ask == nil || p.Ask.For != plan.MissingWhen {
		t.Errorf("got %+v, want to be asked when", p)
	}
	for _, plain := range []string{"turn off the arc lamp", "cancel the reminder to mow", "undo", "snooze", "what is my next event and turn off the arc lamp", "lawn stuff"} {
		if p := interpret(plain); p.Understood() {
			t.Errorf("%q gave %+v, want nothing", plain, p)
		}
	}
}
