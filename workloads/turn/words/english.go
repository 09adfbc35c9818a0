package words

import "strings"

// The English that listening needs. Lists are as Texts would give them, joined by spaces.
var (
	// Greetings may come before a wake word.
	Greetings = set("hey, hi, hello, ok, okay, oh, um, uh, so, yo, and, please")
	// Calls are the greetings that mark a wake word even in the middle of other talk.
	Calls = set("hey, ok, okay")
	// Misheard lists what recognisers write for a wake word, where that is more than a spelling of the same sounds.
	Misheard = map[string]map[string]bool{"nova": set("noah, nofa, nofor, novo, knova, over, ova, anover, andover")}
	// Courtesies may surround a stop phrase.
	Courtesies = set("ok, okay, please, now, thanks, oh, no, just, alright")
	// Stops end a reply or a ringing timer.
	Stops = set("stop, stop stop, stop it, stop that, stop talking, stop ringing, cancel, quiet, be quiet, silence, shush, hush, shut up, enough, thats enough, never mind, nevermind, dismiss")
	// Dismissals end a ringing timer too.
	Dismissals = set("stop timer, stop the timer, stop alarm, stop the alarm, cancel timer, cancel the timer, cancel alarm, cancel the alarm, " +
		"turn it off, turn off the alarm, turn the alarm off, turn off the timer, turn the timer off, alarm off, timer off, im up, im awake, got it")
	// Continuations open words that add to a request, or correct it.
	Continuations = set("in, at, to, for, by, and, but, except, not, only, just")
	// Backchannels show that someone is listening, and ask for nothing.
	Backchannels = set("yeah, yes, yep, right, ok, okay, sure, i see, mm hm, mhm, mm hmm, uh huh, aha, got it, thanks, thank you")
	// Fillers are no words at all.
	Fillers = set("um, uh, er, erm, hm, hmm, mm, ah, oh")
)

// What Nova says when a turn ends before it is understood.
const (
	NoSpeech     = "I heard no speech. Check that the microphone is on, and speak closer to it."
	CannotHear   = "I can't hear just now, because speech recognition is not running. Typing still works."
	TooLong      = "That was more than 30 seconds. Please say it in shorter parts."
	HomeAway     = "I can't reach the house just now. Try again in a moment."
	StillWorking = "One moment."
	Busy         = "I'm still busy with earlier requests."
	Stopped      = "Stopped."
)

// NotKept stands in the record for a private reply.
const NotKept = "The answer came from a personal calendar or from memory, so it is not kept."

// Muted is shown to someone who tries to talk through a muted microphone.
const Muted = "The microphones here are muted."

// Unreachable is kept by satellites, to say by themselves. It has no wake word, for other rooms may hear it.
const Unreachable = "I can't reach my server just now."

func set(list string) map[string]bool {
	members := map[string]bool{}
	for member := range strings.SplitSeq(list, ", ") {
		members[member] = true
	}
	return members
}

// Sound reduces a spelling to roughly how it is said, so that "Novah" and "no ver" equal "Nova".
func Sound(spelling string) string {
	sound := spellings.Replace(spelling + "$")
	var reduced []rune
	for _, r := range strings.TrimSuffix(sound, "$") {
		if len(reduced) == 0 || reduced[len(reduced)-1] != r {
			reduced = append(reduced, r)
		}
	}
	return string(reduced)
}

var spellings = strings.NewReplacer("ah$", "a", "er$", "a", "ar$", "a", "uh$", "a", "ey$", "i", "ie$", "i", "y$", "i",
	"ph", "f", "ck", "k", "ce", "se", "ci", "si", "c", "k", "z", "s", "ee", "i", "oa", "o", "ow", "o")
