package parse

import (
	"math/bits"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
)

// fit is how well a device suits what is asked of it.
type fit int

const (
	natural fit = iota
	// stretched serves when nothing is natural: "open" said of a lock.
	stretched
	unable
)

// match is a device that every word of a target describes.
type match struct {
	*entry
	device *housev1.Device
	// rank grows as the nouns suit it less.
	rank int
	// misplaced says that a zone was named, and is only in the device's name.
	misplaced bool
	// exact is how many words long the name is that was said in full, or zero.
	exact int
	fit   fit
}

// The ranks of a noun, beyond its tiers.
const (
	rankNamedSo = 1
	rankTier    = 1
	rankInName  = 8
)

// find lists the devices that every term describes.
func (r *reader) find(terms []term) []match {
	devices := r.House.Devices()
	var found []match
	for word, set := range r.index.shortlist(terms) {
		for ; set != 0; set &= set - 1 {
			e := &r.index.entries[word*64+bits.TrailingZeros64(set)]
			if m := (match{entry: e, device: devices[e.position]}); m.suits(terms) {
				found = append(found, m)
			}
		}
	}
	return found
}

// shortlist returns, as a bit set, the devices that the rarest term could mean.
func (x *index) shortlist(terms []term) []uint64 {
	var best [][]int32
	least := len(x.entries) + 1
	for i := range terms {
		lists, size := x.postings(&terms[i]), 0
		for _, list := range lists {
			size += len(list)
		}
		if lists != nil && size < least {
			best, least = lists, size
		}
	}
	set := make([]uint64, (len(x.entries)+63)/64)
	if best == nil {
		for at := range x.entries {
			set[at/64] |= 1 << (at % 64)
		}
	}
	for _, list := range best {
		for _, at := range list {
			set[at/64] |= 1 << (at % 64)
		}
	}
	return set
}

// postings returns nil for a term that could mean any device.
func (x *index) postings(t *term) [][]int32 {
	if t.Value == nounEverything {
		return nil
	}
	lists := [][]int32{x.byConcept[t.Mark]}
	if len(t.words) > 0 {
		lists = append(lists, x.byStem[t.words[0].Stem])
	}
	for _, zone := range t.zones {
		lists = append(lists, x.byZone[zone])
	}
	if t.Role == language.Noun {
		var kinds []string
		for _, spec := range slices.Concat(nouns[t.Value].tiers...) {
			kind, _, _ := strings.Cut(spec, "/")
			kinds = appendNew(kinds, kind)
		}
		if t.Value == nounLight {
			lists = append(lists, x.byConcept[language.Mark{Role: language.Noun, Value: nounLamp}])
		}
		for _, kind := range kinds {
			lists = append(lists, x.byKind[kind])
		}
	}
	return lists
}

func (m *match) suits(terms []term) bool {
	for i := range terms {
		t := &terms[i]
		inName := m.inName(t)
		if t.Role == language.Noun {
			rank, ok := m.nounRank(t, inName)
			if !ok {
				return false
			}
			// The last noun says what the thing is, so it alone ranks.
			m.rank = rank
			continue
		}
		within := m.within(t.zones)
		if !within && !inName {
			return false
		}
		m.misplaced = m.misplaced || t.named && !within && len(m.lineage) > 0
	}
	return true
}

func (e *entry) within(zones []string) bool {
	return slices.ContainsFunc(e.lineage, func(zone string) bool { return slices.Contains(zones, zone) })
}

func (e *entry) inName(t *term) bool {
	if t.Value != "" && slices.Contains(e.concepts, t.Mark) {
		return true
	}
	for _, word := range t.words {
		if !slices.Contains(e.stems, word.Stem) {
			return false
		}
	}
	return len(t.words) > 0
}

func (m *match) nounRank(t *term, inName bool) (rank int, ok bool) {
	if t.Value == nounEverything {
		return 0, house.InEverything(m.device)
	}
	tier := nouns[t.Value].tier(m.device)
	called := slices.Contains(m.heads, t.Value)
	// A plug that is called a lamp is one of the lights.
	lamp := m.device.GetKind() == house.KindSwitch &&
		(t.Value == nounLamp && called || t.Value == nounLight && (called || slices.Contains(m.heads, nounLamp)))
	switch {
	case tier == 0, inName && tier > 0, called && tier > 0, lamp:
		return 0, true
	case called:
		return rankNamedSo, true
	case tier > 0:
		return rankTier + tier, true
	}
	// What a verb merely implies is never found inside a longer name.
	return rankInName, inName && len(t.words) > 0
}

// markExact notes the devices whose whole name was said. In its own room, a device needs only the
// core of its name.
func (r *reader) markExact(matches []match, t *target) {
	var said []string
	for _, term := range t.terms {
		for _, word := range term.words {
			said = append(said, word.Stem)
		}
	}
	saidAll := func(stems []string) bool {
		return len(stems) > 0 && !slices.ContainsFunc(stems, func(stem string) bool { return !slices.Contains(said, stem) })
	}
	plural, atHome := t.plural(), !t.placed() && r.Zone != ""
	for i := range matches {
		m := &matches[i]
		for _, name := range m.names {
			switch {
			case plural && !name.plural:
			case saidAll(name.stems):
				m.exact = max(m.exact, len(name.stems))
			case atHome && m.device.GetZone() == r.Zone && saidAll(name.core):
				m.exact = max(m.exact, len(name.core))
			}
		}
	}
}

// prefer keeps the matches that pass, unless none does. It reports whether any did.
func prefer(matches *[]match, passes func(match) bool) bool {
	if !slices.ContainsFunc(*matches, passes) {
		return false
	}
	*matches = slices.DeleteFunc(*matches, func(m match) bool { return !passes(m) })
	return true
}

// keepLeast keeps the matches with the lowest score.
func keepLeast(matches *[]match, score func(match) int) {
	if len(*matches) == 0 {
		return
	}
	least := score((*matches)[0])
	for _, m := range *matches {
		least = min(least, score(m))
	}
	prefer(matches, func(m match) bool { return score(m) == least })
}
