package parse

import (
	"math"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/language"
)

// maxDeviations is how many words of one reading may take another sense than their likeliest.
const maxDeviations = 3

// term is one mark of one sense of some words.
type term struct {
	language.Mark
	words []language.Word
	// zones are those that the words could mean, and named says that the words are their very name.
	zones []string
	named bool
	// doubtful marks a word of a device's name that more often means something else.
	doubtful bool
	// located marks a place that follows a preposition.
	located bool
	length  time.Duration
}

func (t *term) plural() bool { return len(t.words) > 0 && t.words[len(t.words)-1].Plural() }

// option is one sense of the words at some position.
type option []term

// eachReading offers try the ways to read the words, likeliest first, until it accepts one. Frames
// is nil for a reading whose terms make no sense in their order.
func (r *reader) eachReading(words []language.Word, try func(terms []*term, frames []*frame) bool) {
	options := make([][]option, len(words))
	reading := make([]*term, 0, len(words)+4)
	var hopeless, deviated bool
	// doomed is the length of a reading's start after which no other ending can help.
	doomed := math.MaxInt
	var extend func(at, deviations int) bool
	extend = func(at, deviations int) bool {
		if at == len(words) {
			if deviations > 0 {
				return false
			}
			deviated = true
			*r.budget--
			// No other sense of another word can account for an unknown one.
			hopeless = slices.ContainsFunc(reading, func(t *term) bool { return t.Role == language.Unknown || t.Role == language.Cue })
			frames, failedAt := r.frames(words, reading)
			doomed = doomedAfter(reading, failedAt)
			return try(reading, frames) || *r.budget <= 0
		}
		if options[at] == nil {
			options[at] = r.options(words, at)
		}
		before := len(reading)
		for i, o := range options[at] {
			cost := min(i, 1)
			if cost > deviations || *r.budget <= 0 {
				break
			}
			for j := range o {
				reading = append(reading, &o[j])
			}
			if extend(at+len(o[0].words), deviations-cost) {
				return true
			}
			if reading = reading[:before]; before >= doomed {
				break
			}
			doomed = math.MaxInt
		}
		return false
	}
	if extend(0, 0) || hopeless {
		return
	}
	for deviations := 1; deviations <= maxDeviations && deviated; deviations++ {
		deviated, doomed = false, math.MaxInt
		if extend(0, deviations) {
			return
		}
	}
}

// doomedAfter counts the terms up to one that failed, with the neighbour that it may have looked at.
func doomedAfter(reading []*term, failedAt int) int {
	for i := failedAt + 1; failedAt >= 0 && i < len(reading); i++ {
		if reading[i].Role != language.Filler && &reading[i].words[0] != &reading[failedAt].words[0] {
			return i + 1
		}
	}
	return math.MaxInt
}

// senses keeps the options of each word of the whole utterance, which several grammars ask for.
type senses struct {
	of      []language.Word
	options [][]option
}

// options lists the senses of the words at a position: longest first, then likeliest.
func (r *reader) options(words []language.Word, at int) []option {
	if len(words) != len(r.senses.of) || &words[0] != &r.senses.of[0] {
		return r.lookUp(words, at)
	}
	if r.senses.options[at] == nil {
		r.senses.options[at] = r.lookUp(words, at)
	}
	return r.senses.options[at]
}

func (r *reader) lookUp(words []language.Word, at int) []option {
	rest, x := words[at:], r.index
	all := make([]option, 0, 2)
	add := func(role language.Role, value string, length int) *term {
		all = append(all, option{{Mark: language.Mark{Role: role, Value: value}, words: rest[:length]}})
		return &all[len(all)-1][0]
	}
	for length := range x.oddNames.Starting(rest) {
		// A zone of the same name means the device too, and its neighbours.
		if !r.namesZone(rest[:length]) {
			add(language.Name, "", length)
		}
	}
	if mark, delay, length := r.delay(rest); length > 0 {
		add(mark.Role, mark.Value, length).length = delay
	}
	if rest[0].IsNumber {
		add(language.Number, "", 1)
	}
	described := 0
	for length, ids := range x.zones.Starting(rest) {
		place, placeLength := r.lang.Devices.Take(language.Place, rest[:length])
		if placeLength != length {
			place = ""
		}
		zone := add(language.Place, place, length)
		zone.zones, zone.named = ids, true
		described |= 1 << length
	}
	known := false
	for _, sense := range r.lang.Devices.AppendSenses(make([]language.Sense, 0, 8), rest) {
		first := sense.Marks[0]
		if first.Role == language.Place && described&(1<<sense.Length) != 0 || first.Role == language.Scope && x.cutsName(rest, sense.Length) {
			continue
		}
		o := make(option, len(sense.Marks))
		for i, mark := range sense.Marks {
			o[i] = term{Mark: mark, words: rest[:sense.Length]}
		}
		if first.Role.Describes() {
			described |= 1 << sense.Length
			o[0].zones, o[0].doubtful = x.zonesFor(first, o[0].words), known
		}
		known = known || sense.Length == 1 && !first.Role.Describes()
		all = append(all, o)
	}
	if stem := rest[0].Stem; described&2 == 0 && !rest[0].IsNumber {
		zones := x.zonesByWord[stem]
		if zones != nil && !known {
			add(language.Place, "", 1).zones = zones
		}
		if zones != nil && known || x.byStem[stem] != nil {
			word := add(language.Name, "", 1)
			word.zones, word.doubtful = zones, known
		}
	}
	for length, names := range x.properties.Starting(rest) {
		value, known := r.lang.Devices.Take(language.Property, rest[:length])
		for _, name := range names {
			if value != name || known != length {
				add(language.Property, name, length)
			}
		}
	}
	for length, units := range x.units.Starting(rest) {
		if _, known := r.lang.Devices.Take(language.Unit, rest); known == 0 && at > 0 && words[at-1].IsNumber {
			for _, unit := range units {
				add(language.Unit, unit, length)
			}
		}
	}
	for length, choices := range x.choices.Starting(rest) {
		for _, choice := range choices {
			add(language.Choice, choice, length)
		}
	}
	// "The blue one", but never "plug one".
	if rest[0].Spelled && rest[0].Number == 1 && at > 0 && !words[at-1].IsNumber {
		if _, length := r.lang.Devices.Take(language.Noun, words[at-1:at]); length == 0 {
			add(language.Filler, "", 1)
		}
	}
	if len(all) == 0 && r.Names.stems[rest[0].Stem] {
		add(language.Name, "", 1)
	}
	if len(all) == 0 {
		add(language.Unknown, "", 1)
	}
	slices.SortStableFunc(all, func(a, b option) int { return len(b[0].words) - len(a[0].words) })
	if first := all[0][0]; first.Role == language.Cue || first.Role == language.When && first.Value != "" {
		return all[:1]
	}
	return all
}

// cutsName reports whether a phrase ends inside a device's name, as "the space" does in "the space heater".
func (x *index) cutsName(words []language.Word, length int) bool {
	for start := range length {
		for n := range x.longNames.Starting(words[start:]) {
			if start+n > length {
				return true
			}
		}
	}
	return false
}

func (r *reader) namesZone(words []language.Word) bool {
	for length := range r.index.zones.Starting(words) {
		if length == len(words) {
			return true
		}
	}
	return false
}

// zonesFor lists the zones that a sort of place, or a word of a zone's name, could mean.
func (x *index) zonesFor(mark language.Mark, words []language.Word) []string {
	switch {
	case mark.Role == language.Noun:
		return nil
	case mark.Role == language.Place && (len(words) > 1 || x.zonesByWord[words[0].Stem] == nil || mark.Value == "outside"):
		return x.zonesByPlace[mark.Value]
	case len(words) == 1:
		return x.zonesByWord[words[0].Stem]
	}
	return nil
}

// zoneAt returns the one zone that the words begin by naming, or a length of zero.
func (r *reader) zoneAt(words []language.Word) (id string, length int) {
	for n, ids := range r.index.zones.Starting(words) {
		id, length = ids[0], n
	}
	if place, n := r.lang.Devices.Take(language.Place, words); n > length && len(r.index.zonesByPlace[place]) == 1 {
		return r.index.zonesByPlace[place][0], n
	}
	return id, length
}
