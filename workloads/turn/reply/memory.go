package reply

import (
	"regexp"
	"strings"
	"sync"
	"time"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// stale is the age at which where something was put is told with its date.
const stale = 30 * 24 * time.Hour

var spokenWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S+`) })

// Turned says a sentence back to whoever said it: "my" becomes "your".
func (w Writer) Turned(text string) string {
	last := ""
	return spokenWord().ReplaceAllStringFunc(text, func(written string) string {
		bare := strings.TrimRight(written, ",.;:!?")
		word, before := strings.ToLower(strings.ReplaceAll(bare, "’", "'")), last
		last = word
		// "The US" is nobody's "us".
		if key := w.first("you."+before+" "+word, "you."+word); w.Lang.Has(key) && (len(bare) == 1 || bare != strings.ToUpper(bare)) {
			return w.Lang.Say(key) + written[len(bare):]
		}
		return written
	})
}

// Memory tells one memory to a person, who may be unknown, with its source where that matters.
func (w Writer) Memory(m *memoryv1.Memory, asker string, called map[string]string) []string {
	from, text := m.GetProvenance(), m.GetText()
	if m.GetKind() == memoryv1.Kind_KIND_LESSON && m.GetObject() != "" {
		text = m.GetObject()
	}
	day, said := w.day(from.GetAt().AsTime()), fact.English().Read(text, "")
	theirs := asker != "" && (m.GetPerson() == asker || from.GetPerson() == asker)
	var sentence string
	switch {
	case m.GetKind() == memoryv1.Kind_KIND_NAME:
		return []string{w.Say("memory.name.is", text, w.name(m.GetDevice()))}
	case from.GetOrigin() == memoryv1.Origin_ORIGIN_OUTSIDE:
		return []string{w.Say("memory.outside", from.GetSource(), day, text)}
	case from.GetOrigin() == memoryv1.Origin_ORIGIN_AGENT:
		return []string{w.Say("memory.agent", day, text)}
	case theirs || !said.Personal && !w.speaksOfSelf(text):
		sentence = w.Say("memory.fact", w.Turned(text))
	case from.GetPerson() != "":
		sentence = w.Say("memory.said", called[from.GetPerson()], text)
	default:
		sentence = w.Say("memory.said.unknown", text)
	}
	old := m.GetPredicate() == fact.Located && w.Now.Sub(from.GetAt().AsTime()) > stale
	switch {
	case from.GetPerson() != "" && !theirs && asker != "" && !said.Personal && !w.speaksOfSelf(text):
		return []string{sentence, w.Say("memory.by", called[from.GetPerson()], day)}
	case old || said.Passing && w.daysAhead(from.GetAt().AsTime()) != 0:
		return []string{sentence, w.Say("memory.on", day)}
	}
	return []string{sentence}
}

func (w Writer) speaksOfSelf(text string) bool {
	words := w.Lang.Words(text)
	return len(words) > 0 && w.Lang.Listed("fact.self", words[0].Text)
}

// Was tells a fact with the time for which it was true.
func (w Writer) Was(m *memoryv1.Memory, asker string) string {
	text := m.GetText()
	if asker != "" && m.GetPerson() == asker {
		text = w.Turned(text)
	}
	date := func(at time.Time) string { return strings.TrimPrefix(w.day(at), w.Lang.Say("span.on", "")) }
	if m.GetValidUntil() == nil {
		return w.Say("memory.since", date(m.GetValidFrom().AsTime()), text)
	}
	return w.Say("memory.was", date(m.GetValidUntil().AsTime()), text)
}

// Named confirms a name.
func (w Writer) Named(name *memoryv1.Memory) string {
	if name.GetZone() == "" {
		return w.Say("memory.name", name.GetText(), w.name(name.GetDevice()))
	}
	return w.Say("memory.name.here", name.GetText(), w.name(name.GetDevice()), w.zone(name.GetZone()))
}

// Unnamed says why a name that was asked for cannot be given.
func (w Writer) Unnamed(m *plan.Memory, guarded bool) string {
	if guarded {
		return w.Say("memory.name.guarded", w.name(m.Device))
	}
	return w.Say("memory.name.unfit", m.About.Question)
}

// Clause lets a sentence follow "that", without the capital of a word that is no name.
func (w Writer) Clause(text string) string {
	if words := w.Lang.Words(text); len(words) > 0 && words[0].Start == 0 && w.Lang.Listed("fact.determiner", words[0].Text) {
		return strings.ToLower(text[:1]) + text[1:]
	}
	return text
}
