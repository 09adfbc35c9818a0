package host_test

import (
	"net/http"
	"strings"
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

var muteRoutes = map[string]string{
	"GET mutes":      signedIn,
	"POST mutes":     controllers,
	"POST mutes/end": ownAdults + " pin",
}

func TestNoWordsEndOrShortenAMuteEvenFromTheOwner(t *testing.T) {
	h := start(t, host.Options{}, [3]string{"Satellite", "shelf", "{zone: kitchen, paired: {}}"})
	child, owner := h.person("child"), h.person("owner")
	say := func(v *visitor, text, reply string) {
		t.Helper()
		v.want("POST say", `{"zone":"kitchen","text":"`+text+`"}`, http.StatusOK, reply)
	}
	say(child, "don't mute the microphone", "")
	say(child, "are the microphones muted", "The microphones in the Kitchen aren't muted.")
	say(owner, "mute the microphone", "I'm not listening in the Kitchen until an adult ends the mute. I have no word from the shelf satellite, so its microphone may be open.")
	say(owner, "undo that", "I can't undo that.")
	say(owner, "unmute the microphone", "An adult can")
	say(owner, "mute the microphone for five seconds", "until an adult ends the mute")
	child.want("POST mutes", `{"zone":"kitchen","duration":"1s","principal":"owner"}`, http.StatusOK, "kitchen")
	owner.token("1,2,3,4,5,6").want("POST mutes/end", `{"zone":"kitchen","after":"1s"}`, http.StatusForbidden, "no token may unmute")
	if listed := child.want("GET mutes", "", http.StatusOK, "shelf").body; strings.Contains(listed, "until") || strings.Contains(listed, "owner") {
		t.Errorf("a child was shown %s, want a mute with no end and nobody's name", listed)
	}
	owner.want("GET mutes", "", http.StatusOK, `"owner"`)
	owner.want("POST mutes/end", `{"zone":"kitchen"}`, http.StatusOK, "")
	say(child, "is the microphone muted", "aren't muted")
}
