package sound

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gen2brain/malgo"
)

// cardPrefix starts the ALSA names that reach a card and convert to whatever format it needs.
const cardPrefix = "plughw:"

// candidates returns the names to try, best first.
func (b Backend) candidates(kind Kind, name string, devices []Device) []string {
	if b == ALSA {
		if name != "" {
			// ALSA opens more names than it lists.
			return []string{name}
		}
		return alsaCandidates(kind, devices)
	}
	var names []string
	for _, device := range devices {
		switch {
		case device.Kind != kind:
		case name != "":
			if name == device.Name || name == device.Description {
				names = append(names, device.Name)
			}
		case strings.HasSuffix(device.Name, ".monitor") || device.Name == "auto_null":
			// A server without hardware offers these as its defaults, and they hear and say nothing.
		case device.Default:
			names = slices.Insert(names, 0, device.Name)
		default:
			names = append(names, device.Name)
		}
	}
	return names
}

// alsaCandidates tries the default, then each card. But where the first card has no microphone, as
// on a Raspberry Pi, the default loudspeaker is often an empty socket: a speakerphone goes first.
func alsaCandidates(kind Kind, devices []Device) []string {
	cards := map[Kind][]string{}
	for _, device := range devices {
		if strings.HasPrefix(device.Name, cardPrefix) {
			cards[device.Kind] = append(cards[device.Kind], device.Name)
		}
	}
	names := append([]string{"default"}, cards[kind]...)
	if microphones := cards[Microphone]; kind == Loudspeaker && len(microphones) > 0 && slices.Index(cards[kind], microphones[0]) > 0 {
		names = slices.Insert(names, 0, microphones[0])
	}
	return names
}

func missing(kind Kind, name string) error {
	if name == "" {
		return fmt.Errorf("no %s was found: plug one in, and check that `nova-satellite devices` lists it", kind)
	}
	return fmt.Errorf("%s %q was not found: plug it in, or choose one that `nova-satellite devices` lists", kind, name)
}

func refused(kind Kind, name string, err error) error {
	remedy := "check that it is plugged in, or choose one that `nova-satellite devices` lists"
	switch {
	case errors.Is(err, malgo.ErrAccessDenied):
		remedy = "add this user to the audio group"
	case errors.Is(err, malgo.ErrBusy):
		remedy = "stop the program that holds it, or use the pulse backend if that is a sound server"
	}
	return fmt.Errorf("%s %q could not be opened (%w): %s", kind, name, err, remedy)
}
