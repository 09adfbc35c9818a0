package sound

import (
	"slices"
	"testing"
)

func TestCandidates(t *testing.T) {
	const jack, usb = "plughw:CARD=Headphones,DEV=0", "plughw:CARD=USB,DEV=0"
	board := []Device{
		{Kind: Microphone, Name: "hw:CARD=USB,DEV=0"}, {Kind: Microphone, Name: usb},
		{Kind: Loudspeaker, Name: "jack"}, {Kind: Loudspeaker, Name: jack}, {Kind: Loudspeaker, Name: usb},
	}
	desktop := []Device{
		{Kind: Microphone, Name: "out.monitor"}, {Kind: Microphone, Name: "camera", Description: "Web Camera"},
		{Kind: Microphone, Name: "desk", Default: true}, {Kind: Loudspeaker, Name: "out", Default: true},
	}
	bare := []Device{{Kind: Microphone, Name: "auto_null.monitor", Default: true}, {Kind: Loudspeaker, Name: "auto_null", Default: true}}
	for _, c := range []struct {
		behaviour string
		backend   Backend
		kind      Kind
		name      string
		devices   []Device
		want      []string
	}{
		{"a card stands in for a default that cannot record", ALSA, Microphone, "", board, []string{"default", usb}},
		{"a speakerphone answers where it listens", ALSA, Loudspeaker, "", board, []string{usb, "default", jack, usb}},
		{"without a microphone the default leads", ALSA, Loudspeaker, "", board[2:], []string{"default", jack, usb}},
		{"an ALSA name need not be listed", ALSA, Microphone, "hw:1", board, []string{"hw:1"}},
		{"the server's default leads", Pulse, Microphone, "", desktop, []string{"desk", "camera"}},
		{"a description names a device", Pulse, Microphone, "Web Camera", desktop, []string{"camera"}},
		{"a monitor serves when named", Pulse, Microphone, "out.monitor", desktop, []string{"out.monitor"}},
		{"nothing stands in for a named device", Pulse, Microphone, "out", desktop, nil},
		{"a monitor is no microphone", Pulse, Microphone, "", bare, nil},
		{"the dummy output is no loudspeaker", Pulse, Loudspeaker, "", bare, nil},
	} {
		if got := c.backend.candidates(c.kind, c.name, c.devices); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.behaviour, got, c.want)
		}
	}
}
