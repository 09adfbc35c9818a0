package rpc

import "strings"

// A voice leads a principal, where no token's name can imitate it.
const (
	voiceMark    = "voice of "
	presumedMark = "after the voice of "
	voiceJoint   = " through "
)

// Purged stands in the record for a person who was purged.
const Purged = "a purged person"

// Voice is the Person whom words sounded like. It is evidence, and never a sign-in.
type Voice struct {
	Person string
	// Presumed says that the words were too short to tell by, and followed that person's.
	Presumed bool
}

// WithVoice adds a voice to a principal: "voice of kit", or "voice of kit through panel hall".
func WithVoice(principal string, voice Voice) string {
	if voice.Person == "" {
		return principal
	}
	if principal != "" {
		principal = voiceJoint + principal
	}
	if voice.Presumed {
		return presumedMark + voice.Person + principal
	}
	return voiceMark + voice.Person + principal
}

// CutVoice takes apart what WithVoice returned.
func CutVoice(principal string) (voice Voice, signedIn string) {
	rest, found := strings.CutPrefix(principal, voiceMark)
	if !found {
		if rest, voice.Presumed = strings.CutPrefix(principal, presumedMark); !voice.Presumed {
			return voice, principal
		}
	}
	voice.Person, signedIn, _ = strings.Cut(rest, voiceJoint)
	return voice, signedIn
}

// Names reports whether a principal names a person, by their voice or their sign-in.
func Names(principal, person string) bool {
	voice, signedIn := CutVoice(principal)
	return person != "" && (voice.Person == person || PersonIn(signedIn) == person)
}

// IsOwnDevice reports whether a principal is signed in as a person, and by neither a token nor a wall panel.
func IsOwnDevice(principal string) bool {
	return PersonIn(principal) != "" && !strings.Contains(principal, " with token ") && !strings.Contains(principal, " at panel ")
}
