package fact

import (
	"slices"

	"nova.home.arpa/nova/internal/language"
)

// Fits reports whether a few words could be the answer: a time for "when", and a place for "where".
func (q Question) Fits(answer string) bool {
	words := q.reader.lang.Words(answer)
	numbered := slices.ContainsFunc(words, func(w language.Word) bool { return w.IsNumber })
	switch q.wants {
	case wantsTime:
		return numbered || q.reader.timed(words)
	case wantsPlace:
		return q.reader.has("place", words)
	case wantsPrice:
		return numbered
	}
	return true
}

// Contests reports whether a fact is a rival answer to a question that a reading answered: "the bedroom
// is 30 degrees" or "today is Monday". Where a thing is kept is never read.
func (q Question) Contests(f Fact) bool {
	subject := q.reader.lang.Words(f.Subject)
	return len(subject) == 1 && q.reader.has("passing", subject) && f.Predicate == Happens ||
		len(f.subject) > 0 && f.copula && f.Predicate != Located && q.keys.holdsAll(f.subject)
}

// Shrug reports whether a text only gives up or gives way: "sorry, I don't know".
func (r *Reader) Shrug(text string) bool {
	words := r.lang.Words(text)
	for n := r.opening("shrug", words); n > 0; n = r.opening("shrug", words) {
		words = words[n:]
	}
	return len(words) == 0
}

// Extends reports whether a sentence has what the question mentions, or all but one of several things, and more.
func (q Question) Extends(f Fact) bool {
	missing := len(q.missing(f))
	return q.Touches(f) && (missing == 0 || missing == 1 && len(q.keys) > 2) && len(f.all.without(q.keys.holds)) > 0
}

// SettledBy reports whether "it is …" gives the sort of answer that is wanted, where "it is fine" gives none.
func (q Question) SettledBy(f Fact) bool {
	if q.wants != "" {
		return q.Fits(f.Object)
	}
	for at, word := range f.words {
		if f.named(at) && word.Start > f.words[0].Start || word.IsNumber || f.Predicate == Called {
			return !q.closed
		}
	}
	return false
}
