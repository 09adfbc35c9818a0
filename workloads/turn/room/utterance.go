package room

import (
	"slices"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/election"
	"nova.home.arpa/nova/workloads/turn/speakers"
	"nova.home.arpa/nova/workloads/turn/wake"
	"nova.home.arpa/nova/workloads/turn/words"
)

// utterance is one stretch of speech at one satellite, from its first sound until it becomes a turn
// or is dropped. Points on the ear's clock are durations.
type utterance struct {
	opened time.Time
	// start is where its speech began, and speech is how much there has been.
	start, speech time.Duration
	copy          *election.Copy

	// pressed, held and released follow the talk button.
	pressed, held, released bool
	// summoned says that the wake word came alone, and its audio has been discarded.
	summoned bool
	// crowded says that other talk was going on, so silence may never come.
	crowded bool
	burst   burst
	// woken says that it has been taken for a request, if only for a while.
	woken bool
	// outheard says that another satellite had a clearer copy, or a clearer call at the same time.
	outheard bool
	// overNova says that it began while Nova was speaking, here or elsewhere.
	overNova bool
	// hushed says that it has ended a sound, and hushedRing that this was a ring.
	hushed, hushedRing bool
	// merged says that it has already restarted one turn.
	merged bool

	// decode is the one under way, or nil.
	decode *decode
	// lastDecode is where the audio had got to at the latest decode.
	lastDecode time.Duration
	reading    *reading
	// said is the latest words of a request under way, and guess what has been built on their start.
	said  []string
	guess *dialogue.Guess
	// voice is whose the speech in voiceSpan is, and doubted is since when a follow-up has waited for that.
	voice     *speakers.Voice
	voiceSpan [2]time.Duration
	doubted   time.Time
}

// decode is a request for text.
type decode struct {
	id      uint64
	at      time.Time
	urgency urgency
	// covers is where the speech had ended at the time; whole says that nothing was cut in mid-word.
	covers time.Duration
	whole  bool
	// ofBurst says that the rest of the utterance is left out.
	ofBurst bool
}

// reading is what was made of a decode.
type reading struct {
	decode
	answered   time.Time
	text       string
	confidence *float32
	wake       wake.Match
	// request is the part of the text that is for Nova, if any is.
	request    string
	understood bool
	// wakeless is how this zone takes such a request with no wake word; empty if it does not.
	wakeless v1.Wakeless
	// trimmed says that other talk followed the request.
	trimmed bool
	// since is how far the speech had got when the request was first read so.
	since time.Duration
	// wait is the silence that ends the utterance, and kind says why.
	wait time.Duration
	kind string
}

// follow notes since when the request has been as it is.
func (r *reading) follow(earlier *reading) {
	if r.since = r.covers; earlier != nil && slices.Equal(words.Texts(earlier.request), words.Texts(r.request)) {
		r.since = earlier.since
	}
}

// settled reports whether a whole request has stayed the same, although sound went on.
func (r *reading) settled() bool {
	return r.understood && r.covers-r.since >= max(r.wait, closeScanEvery)
}

// called reports whether the speech is meant for Nova, whatever it turns out to say.
func (u *utterance) called() bool {
	return u.pressed || u.summoned || u.reading != nil && u.reading.wake.Address == wake.Call
}

const (
	// maxRequestWords bounds the search for a request at the head of other talk.
	maxRequestWords = 20
	// After a request, leastOther words show other talk. Fewer may be its own end, misheard or still
	// being said, and after a word such as "in" so may twice as many.
	leastOther = 3
)

// leadingRequest is the longest beginning of a text that is a whole, understood request. Where the
// recogniser marked sentences, only they are tried.
func leadingRequest(reader Reader, text, zone string) (string, bool) {
	all := words.Split(text)
	all = all[:min(len(all), maxRequestWords+1)]
	punctuated := len(all) > 1 && slices.ContainsFunc(all[1:], func(word words.Word) bool { return word.Opens })
	for i := len(all) - 1; i > 0; i-- {
		rest := len(all) - i
		if words.Continuations[all[i].Text] && rest < 2*leastOther || !all[i].Opens && (punctuated || min(i, rest) < leastOther) {
			continue
		}
		if sense := reader.Read(text[:all[i-1].End], zone); sense.Understood && sense.Completeness != dialogue.Unfinished {
			return text[:all[i-1].End], true
		}
	}
	return "", false
}
