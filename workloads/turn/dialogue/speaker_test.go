package dialogue

import (
	"fmt"
	"strings"
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// briefVoice is too short to tell by.
func briefVoice() *speakers.Voice {
	recogniser := &speakers.Recogniser{Settings: &latest.Value[*householdv1.Settings]{}}
	recogniser.Settings.Set(&householdv1.Settings{Engines: []*householdv1.Engine{{Role: "speaker", Active: true}}})
	return recogniser.Hear(speakers.Clip{})
}

func TestAShortFollowUpHearsNoCalendarThatItsOpenerWouldNot(t *testing.T) {
	for _, c := range []struct{ signedIn, opener, want string }{
		{"sam", "robin", ""}, {"sam", "sam", "sam"}, {"sam", "", "sam"}, {"", "robin", ""},
	} {
		voice := briefVoice()
		voice.Follows(speakers.Verdict{Voice: rpc.Voice{Person: c.opener}})
		if got := (Utterance{Principal: c.signedIn, Voice: voice}).asker(t.Context()); got != c.want {
			t.Errorf("%+v: the asker is %q", c, got)
		}
	}
}

func TestASentenceSaidForItsSoundNeverReachesTheModel(t *testing.T) {
	d := New(Deps{})
	contextOf := func(text string) Context {
		u := Utterance{TurnID: text, Text: text, Channel: housev1.Channel_CHANNEL_VOICE, Now: tuesdayNoon, Voice: briefVoice()}
		return d.Contextualize(u, house.New(nil, nil, &housev1.Link{Up: true}), &householdv1.Settings{TimeZone: "UTC"})
	}
	for _, text := range []string{"my name is Priya", "Somebody brought a lemon cake"} {
		turn := contextOf(text)
		d.Carry(t.Context(), turn, d.Interpret(t.Context(), turn))
	}
	if history := contextOf("do that").forModel().History; len(history) != 2 || strings.Contains(fmt.Sprint(history), "lemon") {
		t.Errorf("the model is told %v", history)
	}
}
