package host_test

import (
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

func TestMemoryIsNeitherLostNorSpreadByAccident(t *testing.T) {
	h := start(t, host.Options{})
	owner := h.person("owner")

	t.Run("forget it, after an answer, may only mean never mind", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", `
			remember that the drill is in the garage => I'll remember
			where is the drill => in the garage
			oh forget it => Shall I forget
			no => Okay
			where is the drill => in the garage
			forget that => Shall I forget
			yes => I've forgotten
			where is the drill => !garage`)
	})

	t.Run("no warning keeps a fact's words", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", "the puppy is with Gran => !remember")
		owner.wantMemories("?kinds=KIND_WARNING&query=puppy", "the puppy is with Gran")
		h.ownerTypes("kitchen", "remember privately that the puppy is with Gran => for you alone")
		owner.wantMemories("?kinds=KIND_WARNING&query=puppy")
		h.ownerTypes("kitchen", `
			remember that the safe code is 4711 => I'll remember
			what time is it => It's
			the safe code is 4711 => !remember`)
		owner.wantMemories("?kinds=KIND_WARNING&query=4711", "the safe code is 4711")
		h.ownerTypes("kitchen", `
			remember that the safe code is 1234 => Until now
			forget the safe code => I've forgotten`)
		owner.wantMemories("?withPast=true&query=4711")
	})

	t.Run("what was private stays so when it changes", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", `
			remember privately that the present is in the loft => for you alone
			remember that the present is in the shed => for you alone
			where is the present => in the shed ! loft
			who is my secret Santa => !Kit
			wrong, Kit => for you alone
			who is my secret Santa => Kit
			that's wrong, the secret Santa is Robin => for you alone`)
		h.person("adult").types("where is the present => !shed\nwho is the secret Santa => !Robin")
		h.ownerTypes("kitchen", "remember for everyone that the present is in the hall => I'll remember ! alone")
	})

	t.Run("a password's capitals can be put right", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", `
			remember that the wifi password is otter42 => I'll remember
			remember that the wifi password is OTTER42 => I'll remember
			Remember that the Wifi password is OTTER42. => I already know
			what's the wifi password => OTTER42`)
	})

	t.Run("insistence on a reading teaches nothing", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", `
			turn off the floor lamp => Floor Lamp
			is the floor lamp on => No
			that's wrong, the floor lamp is on => being told otherwise
			remember that the kitchen lights are on => being told otherwise
			what's the temperature in the bedroom => degrees
			that's wrong, the bedroom is 30 degrees => being told otherwise
			what's the date => It's
			that's wrong, today is Monday => being told otherwise
			is the floor lamp on => No
			that's wrong, bins go out on Tuesday => I'll remember`)
	})

	t.Run("a shrug or a remark corrects nothing", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", "remember that the recital is on Friday at 3 => I'll remember")
		for _, shrug := range []string{"I don't know", "thanks", "sorry, you're right", "not sure"} {
			h.ownerTypes("kitchen", "when is the recital => Friday at 3\nthat's wrong => right answer\n"+shrug+" => Okay")
		}
		h.ownerTypes("kitchen", `
			when is the recital => Friday at 3
			no, that's too early => Shall I
			no => Okay
			when is the recital => Friday at 3
			no, it's on Saturday => I'll remember that the recital is on Saturday`)
	})
}
