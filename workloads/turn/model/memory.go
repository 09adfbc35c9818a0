package model

import (
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
)

const (
	memoriesBudget = 700
	excerptsBudget = 700
	// Three memories of the longest sort fit, and two excerpts.
	memoryBudget  = 180
	excerptBudget = 280
)

// Recalled is the part of a prompt that comes from memory. Every text in it is quoted.
type Recalled struct {
	lines []string
	// Outside says that a stranger may have written some of it, and Personal that some is one person's own.
	Outside, Personal bool
}

// Empty reports whether nothing was recalled.
func (r Recalled) Empty() bool { return len(r.lines) == 0 }

// Recall fits the best of what memory found into the prompt's budget.
func Recall(found *memoryv1.ConsultResponse) (r Recalled) {
	r.lines, _ = fit(found.GetMemories(), memoriesBudget, func(m *memoryv1.Memory) string {
		text, from := quote(m.GetText(), memoryBudget), m.GetProvenance()
		switch day := from.GetAt().AsTime().Format("2 Jan 2006"); {
		case m.GetKind() == memoryv1.Kind_KIND_WARNING:
			return "The same words went wrong before: " + quote(m.GetDetail(), memoryBudget)
		case isOutside(m):
			return "Read outside the house on " + day + ": " + text
		case found.GetAsker() != "" && (m.GetPerson() != "" || from.GetPerson() == found.GetAsker()):
			return "They told you on " + day + ": " + text
		case from.GetPerson() != "":
			return quote(found.GetCalled()[from.GetPerson()], nameBudget/2) + " told you on " + day + ": " + text
		default:
			return "You were told on " + day + ": " + text
		}
	})
	for _, m := range found.GetMemories()[:len(r.lines)] {
		r.Outside, r.Personal = r.Outside || isOutside(m), r.Personal || m.GetPerson() != ""
	}
	excerpts, _ := fit(found.GetExcerpts(), excerptsBudget, func(e *memoryv1.Excerpt) string {
		return "From the document " + quote(e.GetDocument(), nameBudget/2) + ": " + quote(e.GetText(), excerptBudget)
	})
	for _, e := range found.GetExcerpts()[:len(excerpts)] {
		r.Outside, r.Personal = true, r.Personal || e.GetPersonal()
	}
	r.lines = append(r.lines, excerpts...)
	return r
}

func isOutside(m *memoryv1.Memory) bool {
	origin := m.GetProvenance().GetOrigin()
	return origin == memoryv1.Origin_ORIGIN_OUTSIDE || origin == memoryv1.Origin_ORIGIN_AGENT
}
