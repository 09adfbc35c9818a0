package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// A correction is known by what it is made of, and not by its form: one device, and around it only
// small words and the words of the request that it corrects. Any other word makes it talk.

const longestCorrection, longestSmallPhrase, longestDevice = 18, 4, 6

// force is how surely a reply corrects.
type force int

const (
	// bare is "the desk lamp", denying "no, the desk lamp", meaning "I meant the desk lamp" and
	// defining "that's what we call the desk lamp".
	bare force = iota
	denying
	meaning
	defining
)

// correction is the device that a reply offers in place of the last request's.
type correction struct {
	device []language.Word
	force  force
}

// correction has no device if the words are anything else.
func (r *reader) correction(words []language.Word) correction {
	last := r.Memory.Missed
	if last == "" && len(r.Memory.Devices) > 0 {
		last = r.Memory.Words
	}
	if last == "" || r.Memory.Elsewhere || len(words) > longestCorrection {
		return correction{}
	}
	force := r.forceOf(words)
	if force == bare && r.Memory.Missed == "" {
		return correction{}
	}
	echoes := r.lang.Words(last)
	if r.Memory.Missed == "" && len(r.Memory.Devices) == 1 {
		echoes = append(echoes, r.lang.Words(r.House.Device(r.Memory.Devices[0]).GetName())...)
	}
	small, spare := r.spareWords(words, echoes, force)
	first, end := slices.Index(spare, false), len(words)
	for end > 0 && spare[end-1] {
		end--
	}
	if core := r.pastDenial(words); first < 0 || r.lang.Is("question", core) && !r.lang.Is("name.explaining", core) {
		return correction{}
	}
	// The device's name may have words of the request in it, so the longest is tried first.
	for length := longestDevice; length >= end-first; length-- {
		for at := max(end-length, 0); at <= first && at+length <= len(words); at++ {
			device := words[at : at+length]
			if small[at] || small[at+length-1] || slices.ContainsFunc(device[:length-1], func(w language.Word) bool { return w.Pause }) {
				continue
			}
			if at > 0 && r.lang.Is("name.article", words[at-1:at+1]) {
				device = words[at-1 : at+length]
			}
			id := r.soleDevice(device)
			if id == "" {
				continue
			}
			before, after := words[:at+length-len(device)], words[at+length:]
			if r.refuses(before) || r.lang.Is("name.remark", after) && !r.lang.Is("name.explained", after) ||
				force == bare && house.Guarded(r.House.Device(id)) || force < meaning && r.Memory.Missed == "" && slices.Contains(r.Memory.Devices, id) {
				return correction{}
			}
			return correction{device, force}
		}
	}
	return correction{}
}

// pastDenial drops any "oh no, that's wrong" from the start.
func (r *reader) pastDenial(words []language.Word) []language.Word {
	if rest := r.slot("name.opening", "text", words); rest != nil {
		return r.pastDenial(rest)
	}
	return words
}

func (r *reader) forceOf(words []language.Word) (most force) {
	for i := range words {
		switch word := words[i : i+1]; {
		case r.lang.Is("name.defining", word):
			return defining
		case r.lang.Is("name.meaning", word):
			most = meaning
		case r.lang.Is("name.denying", word):
			most = max(most, denying)
		}
	}
	return most
}

// spareWords marks the small words, and all the words that need be no part of the device's name.
func (r *reader) spareWords(words, echoes []language.Word, force force) (small, spare []bool) {
	small, spare = make([]bool, len(words)), make([]bool, len(words))
	for at, word := range words {
		for length := 1; length <= min(longestSmallPhrase, len(words)-at); length++ {
			if phrase := words[at : at+length]; r.lang.Is("name.small", phrase) {
				for i := range phrase {
					small[at+i] = true
				}
			}
		}
		// "No, turn on the fan" is a request of its own.
		echoed := slices.ContainsFunc(echoes, func(w language.Word) bool { return w.Stem == word.Stem }) && (force >= meaning || !r.lang.Is("name.doing", words[at:at+1]))
		spare[at] = small[at] || echoed
	}
	return small, spare
}

// refuses reports whether the words before a device deny it, as "not" does and "not that one" does not.
func (r *reader) refuses(before []language.Word) bool {
	for i, word := range slices.Backward(before) {
		if word.Pause {
			break
		}
		if r.lang.Is("name.not", before[i:i+1]) {
			return !r.lang.Is("name.denied", before[i+1:])
		}
	}
	return false
}

// soleDevice is the one device that the words name, if they do nothing else.
func (r *reader) soleDevice(words []language.Word) string {
	apart, budget := *r, maxReadings/10
	apart.budget = &budget
	targets := apart.asTargets(words)
	if len(targets) != 1 || !targets[0].described() {
		return ""
	}
	c, _ := apart.choose(targets[0], purpose{reads: true, fit: func(match) fit { return natural }})
	if len(c.matches) != 1 {
		return ""
	}
	return c.matches[0].device.GetId()
}

// takes reports whether a correction is to be taken for one, and not for a request or an answer.
func (r *reader) takes(c correction, words []language.Word) bool {
	if c.device == nil || c.force > denying {
		return c.device != nil
	}
	if ask := r.Memory.Ask; ask != nil && len(ask.Devices)+len(ask.Zones) > 0 {
		return c.force == denying
	}
	if c.force == denying {
		return true
	}
	apart, budget := *r, maxReadings/3
	apart.budget = &budget
	own := apart.sentence(words)
	return !own.doable() || !slices.ContainsFunc(own.Steps, plan.Step.Changes)
}
