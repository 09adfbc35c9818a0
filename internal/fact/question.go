package fact

import (
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/language"
)

// The sorts of answer that a question may want.
const (
	wantsPlace = "asks.place"
	wantsTime  = "asks.time"
	wantsPrice = "asks.price"
)

// Question is what someone wants to know, or a topic.
type Question struct {
	sentence
	reader *Reader
	keys   keys
	wants  string
	// asker is the first name of whoever asks.
	asker string
	// closed says that yes or no would answer it, and general that it is about any such thing: "a key".
	closed, general bool
}

// Ask reads a question. Self is what the person who asks is called, if that is known.
func (r *Reader) Ask(text, self string) Question {
	q := Question{sentence: sentence{text, r.lang.Words(text)}, reader: r, asker: r.firstName(self)}
	q.keys, q.closed = r.keysOf(q.words, self), true
	for at := range q.words {
		for _, wants := range []string{wantsPlace, wantsTime, wantsPrice} {
			if n := r.opening(wants, q.words[at:]); n > 0 && q.wants == "" {
				q.wants, q.closed = wants, false
				q.keys = q.keys.without(func(k key) bool { return k.from >= at && k.to <= at+n })
			}
		}
		if r.lists["open"][q.words[at].Text] && q.closed || q.wants != "" && r.opening(q.wants, q.words[at:]) > 0 {
			// The "me" of "tell me where" is no part of the question.
			q.closed, q.keys = false, q.keys.without(func(k key) bool { return k.self && k.from < at })
		}
	}
	q.keys = q.keys.without(func(k key) bool { return k.self && q.words[k.from].Text == "me" && k.from <= 3 && len(q.keys) > 1 })
	if at := slices.IndexFunc(q.keys, func(k key) bool { return k.word == "like" }); at >= 0 && r.has("negation", q.words) {
		q.keys[at].word, q.keys[at].root = "dislike", root("dislike")
	}
	q.general = slices.ContainsFunc(q.keys, func(k key) bool { return k.from > 0 && r.lists["indefinite"][q.words[k.from-1].Text] })
	return q
}

// Search is the question with the other words that its answer may be found by.
func (q Question) Search() string {
	return strings.TrimSpace(q.text + " " + otherWords(q.keys, q.words))
}

// Empty reports whether the question names nothing.
func (q Question) Empty() bool { return len(q.keys) == 0 }

// missing lists what the question mentions and the fact does not.
func (q Question) missing(f Fact) keys {
	shared := len(q.keys) - len(q.keys.without(f.all.holds))
	return q.keys.without(func(k key) bool {
		switch {
		case f.all.holds(k):
			return true
		case k.self:
			// "My keys" may be "the keys", and never "Sam's keys".
			return f.all.has(Someone) || !f.owned && len(q.keys) > 1 && q.names(f)
		case shared > 1 && q.reader.lists["idle"][k.word]:
			return true
		case k.word == "like" || k.word == "dislike":
			return q.closed && (f.Predicate == Likes || f.Predicate == Dislikes)
		}
		return k.word == "cost" && q.wants == wantsPrice || k.word == "name" && f.Predicate == Is && q.names(f) && !q.reader.heads("verbatim", f.subject) ||
			k.word == "live" && f.Predicate == Located || k.word == "number" && f.subject.has("code")
	})
}

// names reports whether the question has the noun that the fact's subject ends in.
func (q Question) names(f Fact) bool {
	subject := f.subject.without(func(k key) bool { return k.word == implied[f.Predicate] })
	if len(subject) == 0 {
		return false
	}
	head := subject[len(subject)-1]
	return q.keys.holds(head) || head.word == Someone && slices.ContainsFunc(q.keys, func(k key) bool { return k.self }) ||
		len(subject) > 2 && len(subject.without(q.keys.holds)) == 1 || len(subject) > 1 && len(q.keys) > 1 && subject.holdsAll(q.keys)
}

// anothers reports whether the fact is about a thing of someone whom the question does not name: "the
// wifi password" is not Katie's, nor "our plumber" the lodger's.
func (q Question) anothers(f Fact) bool {
	holder := f.holder
	if len(holder) == 0 && q.reader.has("ours", q.words) {
		holder = f.owner
	}
	return len(holder) > 0 && !holder.has(q.asker) && !slices.ContainsFunc(holder, q.keys.holds) && (len(f.object) == 0 || !q.keys.holdsAll(f.object))
}

// suits reports whether the fact has the sort of answer that is wanted.
func (q Question) suits(f Fact) bool {
	switch r := q.reader; q.wants {
	case wantsTime:
		return f.Predicate == Happens || r.timed(f.words)
	case wantsPrice:
		return f.Predicate != Happens && f.Predicate != Located && slices.ContainsFunc(f.words, func(w language.Word) bool { return w.IsNumber }) || f.Predicate == Costs
	case wantsPlace:
		if f.Predicate == Lives || f.Predicate == Works {
			return q.keys.has(implied[f.Predicate])
		}
		for at := range f.words {
			if n := r.opening("place", f.words[at:]); n > 0 && f.Predicate != Called && !r.timed(f.words[at:min(at+n+2, len(f.words))]) {
				return true
			}
		}
		return f.Predicate == Located || f.Predicate == Note && len(q.keys.without(f.subject.holds)) > 0
	}
	return true
}

// AnsweredBy reports whether the fact's own words answer the question: it has all that the question
// mentions, is about that, and says the sort of thing that is wanted.
func (q Question) AnsweredBy(f Fact) bool {
	if q.Empty() || len(q.missing(f)) > 0 || !q.suits(f) || q.anothers(f) || q.general && !q.reader.has("indefinite", f.words) {
		return false
	}
	has := func(text string) bool {
		return slices.ContainsFunc(q.words, func(w language.Word) bool { return w.Text == text })
	}
	switch beyond := q.keys.without(func(k key) bool { return f.subject.holds(k) || k.self }); {
	case f.Subject == "":
		return len(q.keys) > 1 || q.wants != ""
	case q.names(f):
		// "Who is Sam?" is not answered by what Sam likes.
		return len(beyond) > 0 || q.wants != "" || f.copula && f.Predicate != Allergic || f.Predicate == Called || f.Predicate == Located ||
			f.Predicate == Has && q.reader.has("has", q.words) || f.Predicate == Note && !q.reader.has("is", q.words)
	case len(f.object) > 0 && q.keys.holds(f.object[len(f.object)-1]) && q.wants == "":
		return f.Predicate == Is || f.Predicate == Called || f.Predicate == Happens && has(f.preposition) && !q.reader.has("is", q.words) || len(q.keys.without(f.object.holds)) > 0 || q.reader.lists["place"][f.preposition] && has(f.preposition) ||
			f.Predicate == Has && q.reader.has("has", q.words)
	}
	return len(q.keys) > 1 || f.Predicate == Happens && q.wants == wantsTime && !q.reader.lists["time"][q.keys[0].word] && !q.named(q.keys[0].from)
}

// Admits reports whether nothing in their words rules out a fact that means much the same as the
// question. To an embedding model, "the garage code" is very like "the alarm code".
func (q Question) Admits(f Fact) bool {
	missing := q.missing(f)
	if len(missing) == 0 || !q.suits(f) || q.anothers(f) || q.general && len(missing) == len(q.keys) {
		return false
	}
	if slices.ContainsFunc(f.object, q.keys.holds) && !slices.ContainsFunc(f.subject, q.keys.holds) {
		// "The beach towel" is not what is in the beach bag.
		return false
	}
	unasked := f.subject.without(func(k key) bool { return q.keys.holds(k) || k.self })
	return !slices.ContainsFunc(missing, func(k key) bool {
		touches := func(at func(key) bool) bool {
			return slices.ContainsFunc(q.keys, func(other key) bool { return at(other) && !other.self && f.subject.holds(other) })
		}
		return k.self && f.owned || !k.self && (q.named(k.from) || q.possessive(k.from) || q.words[k.from].IsNumber || q.reader.lists["exact"][k.word] ||
			touches(func(next key) bool { return next.from == k.to }) || len(unasked) > 0 && touches(func(last key) bool { return last.to == k.from || q.qualifies(last.to, k.from) }))
	})
}

// qualifies reports whether "for the" lies between two words, as in "the password for the laptop".
func (q Question) qualifies(from, to int) bool {
	return from < to && to-from <= 2 && q.words[from].Text == "for"
}

// Covers reports whether the fact mentions all that a topic does.
func (q Question) Covers(f Fact) bool { return !q.Empty() && len(q.missing(f)) == 0 && q.suits(f) }

// Distance orders a question's answers: it counts what the fact's subject has that was not asked about.
func (q Question) Distance(f Fact) int {
	if !q.names(f) {
		return len(f.subject) + 1
	}
	return len(f.subject.without(q.keys.holds))
}

// Topic is the same for questions that ask the same.
func (q Question) Topic() string { return q.wants + ": " + q.keys.String() }

// Touches reports whether a fact has any of the question's words.
func (q Question) Touches(f Fact) bool {
	return slices.ContainsFunc(q.keys, func(k key) bool { return !k.self && f.all.holds(k) })
}
