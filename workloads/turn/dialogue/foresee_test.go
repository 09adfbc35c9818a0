package dialogue

import (
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/model"
)

func TestAGuessIsReusedOnlyByAnExactExtension(t *testing.T) {
	guess := &Guess{words: []string{"how", "far", "is"}, head: &model.Head{}}
	for text, reused := range map[string]bool{"How far is the moon?": true, "how far isn't": false, "how far": false, "so how far is it": false} {
		if got := guess.headFor(text) != nil; got != reused {
			t.Errorf("%q: reused is %t", text, got)
		}
	}
}

// The dialogue has no connection to home, so a call to it would panic.
func TestWordsAreWeighedAndRepliesForeseenWithoutHome(t *testing.T) {
	toggle := func(id, name, kind, capability string, sensitive bool) *housev1.Device {
		return &housev1.Device{Id: id, Name: name, Kind: kind, Available: true, Spoken: true, Capabilities: []*housev1.Capability{
			{Name: capability, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(true), Sensitive: sensitive, SafeValues: []*housev1.Value{house.On(true)}},
		}}
	}
	view := house.New(nil, []*housev1.Device{
		toggle("light.desk", "Desk lamp", house.KindLight, house.Power, false), toggle("lock.shed", "Shed", house.KindLock, house.Locked, true),
	}, &housev1.Link{Up: true})
	d := New(Deps{})
	for text, want := range map[string]struct {
		ordinary bool
		reply    string
	}{
		"turn off the desk lamp":                {true, "Switched off the Desk lamp."},
		"turn on the desk lamp":                 {true, "The Desk lamp is already on."},
		"turn off the desk lamp in ten minutes": {false, ""},
		"don't turn off the desk lamp":          {false, ""},
		"is the desk lamp on":                   {false, "Yes, the Desk lamp is on."},
		"set a timer for a minute":              {false, ""},
		"unlock the shed":                       {false, "I need approval to unlock the Shed. Tap it on the panel."},
	} {
		c := d.Contextualize(Utterance{Text: text}, view, &householdv1.Settings{})
		if ordinary, reply := d.Sense(c).Ordinary, d.Foresee(c); ordinary != want.ordinary || reply != want.reply {
			t.Errorf("%q: ordinary is %t, and the reply %q", text, ordinary, reply)
		}
	}
}
