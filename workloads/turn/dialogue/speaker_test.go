package dialogue

import (
	"testing"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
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
