package fact

import (
	"slices"
	"strings"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/language"
)

// The predicates.
const (
	Is       = memoryv1.Predicate_PREDICATE_IS
	Located  = memoryv1.Predicate_PREDICATE_LOCATED
	Happens  = memoryv1.Predicate_PREDICATE_HAPPENS
	Called   = memoryv1.Predicate_PREDICATE_CALLED
	Costs    = memoryv1.Predicate_PREDICATE_COSTS
	Lives    = memoryv1.Predicate_PREDICATE_LIVES
	Works    = memoryv1.Predicate_PREDICATE_WORKS
	Has      = memoryv1.Predicate_PREDICATE_HAS
	Likes    = memoryv1.Predicate_PREDICATE_LIKES
	Dislikes = memoryv1.Predicate_PREDICATE_DISLIKES
	Allergic = memoryv1.Predicate_PREDICATE_ALLERGIC_TO
	Needs    = memoryv1.Predicate_PREDICATE_NEEDS
	Note     = memoryv1.Predicate_PREDICATE_NOTE
)

// verbs are tried in this order, and the longest phrase wins.
var verbs = []struct {
	list      string
	predicate memoryv1.Predicate
}{
	{"is", Is}, {"called", Called}, {"allergic", Allergic}, {"costs", Costs}, {"lives", Lives}, {"works", Works},
	{"has", Has}, {"likes", Likes}, {"dislikes", Dislikes}, {"needs", Needs}, {"verb", Note}, {"puts", Note},
}

// Fact is a sentence in parts.
type Fact struct {
	// Subject is empty for a sentence in which no verb was found. It is then all Object.
	Subject   string
	Predicate memoryv1.Predicate
	Object    string
	// Topic is shared by the facts of which only one can be true at a time.
	Topic string
	// Personal says that it has "I" or "my" in it.
	Personal bool
	// Pointing says that its subject is "it" or the like, and so will mean nothing later.
	Pointing bool
	// Passing says that it counts from the day it was said: "tomorrow".
	Passing bool

	sentence
	all, subject, object keys
	// holder is the name in "Katie's password" or "the password for Katie", and owner the noun in "the lodger's".
	holder, owner keys
	// copula says that its verb is "is", and owned that its subject is somebody's.
	copula, owned bool
	// preposition is the one that opens its object, if any.
	preposition string
}

// Read takes a sentence apart. Self is what the person who said it is called, if that is known.
func (r *Reader) Read(text, self string) Fact {
	s := sentence{text, r.lang.Words(text)}
	f := Fact{sentence: s, Predicate: Note, Object: s.said(0, len(s.words)), all: r.keysOf(s.words, self)}
	f.Personal, f.Passing = r.has("self", s.words), r.has("passing", s.words)
	subject, object := r.divide(&f)
	f.subject, f.object = r.keysOf(subject, self), r.keysOf(object, self)
	f.Pointing = len(subject) == 1 && r.lists["pointing"][subject[0].Text] && subject[0].Text != "there"
	f.owned = f.owned || r.has("self", subject)
	if len(object) > 0 {
		f.preposition = object[0].Text
	}
	r.classify(&f, subject, object)
	return f
}

// Given is Read for a fact whose parts are known.
func (r *Reader) Given(text, self, subject string, predicate memoryv1.Predicate, object string) Fact {
	f := r.Read(text, self)
	if f.Subject == subject && f.Predicate == predicate && f.Object == object {
		return f
	}
	f.Subject, f.Predicate, f.Object, f.Pointing = subject, predicate, object, false
	f.subject, f.object = r.keysOf(r.lang.Words(subject), self), r.keysOf(r.lang.Words(object), self)
	f.all = slices.Concat(f.subject, f.all, f.object)
	r.file(&f, f.subject)
	return f
}

// divide finds the first verb, and returns the words on either side of it.
func (r *Reader) divide(f *Fact) (subject, object []language.Word) {
	words := f.words
	at, end, negated := r.verb(f)
	if at == 0 {
		return nil, words
	}
	subject, object = words[:at], words[end:]
	f.Subject, f.Object = f.said(0, at), f.said(end, len(words))
	if f.possessive(at - 1) {
		f.Subject = strings.TrimRight(strings.TrimSuffix(f.Subject, "s"), "'’")
	}
	for i := range subject[:len(subject)-1] {
		f.owned = f.owned || f.possessive(i)
		switch {
		case f.possessive(i) && !r.lists["determiner"][subject[0].Text]:
			f.holder = r.keysOf(subject[:i+1], "")
		case f.possessive(i) && subject[0].Text == "the":
			f.owner = r.keysOf(subject[:i+1], "")
		case subject[i].Text == "for" && i+2 == len(subject) && f.named(i+1):
			f.holder = r.keysOf(subject[i+1:], "")
		}
	}
	if negated && f.Predicate == Likes {
		f.Predicate = Dislikes
	} else if negated {
		f.Object = r.lang.Say("word.not", f.Object)
	}
	definite := len(object) > 1 && r.lists["determiner"][object[0].Text] && !r.lists["indefinite"][object[0].Text]
	switch {
	case negated || len(subject) > 2 || r.lists["determiner"][subject[0].Text]:
	case f.Predicate == Has && definite && !r.timed(object) && !r.has("place", object):
		// "Sam has the spare key" says where it is.
		f.Subject, f.Predicate, f.Object = f.Object, Located, r.lang.Say("word.with", f.Subject)
		return object, subject
	case r.lists["puts"][words[end-1].Text]:
		for i := end + 1; i < len(words)-1; i++ {
			if r.opening("place", words[i:]) > 0 || words[i].Text == "to" {
				f.Subject, f.Predicate, f.Object = f.said(end, i), Located, f.said(i, len(words))
				// Who put it there makes it nobody's.
				f.Personal = r.has("self", words[end:])
				return words[end:i], words[i:]
			}
		}
	}
	return subject, object
}

// verb sets the fact's predicate by its verb, and returns where that lies. It is at 0 if there is none.
func (r *Reader) verb(f *Fact) (at, end int, negated bool) {
	words := f.words
	var loose struct {
		at, end int
		negated bool
	}
	for at = 1; at < len(words)-1; at++ {
		if r.lists["determiner"][words[at-1].Text] && !r.lists["pointing"][words[at-1].Text] || f.possessive(at-1) && words[at-1].Start != words[at].Start {
			continue
		}
		start := at
		for negated = false; start < len(words)-1 && r.opening("dislikes", words[start:]) == 0; start++ {
			if n := r.opening("negation", words[start:]); n > 0 {
				negated, start = true, start+n-1
			} else if !r.lists["helper"][words[start].Text] || r.opening("is", words[start:]) > 0 {
				break
			}
		}
		length, predicate := r.verbAt(words[start:])
		end = start + length
		if n := r.opening("negation", words[min(end, len(words)):]); predicate == Is && n > 0 {
			negated, end = true, end+n
			if more, other := r.verbAt(slices.Concat(words[start:start+length], words[end:])); more > length {
				end, predicate = end+more-length, other
			}
		}
		switch {
		case length == 0 || end >= len(words):
		case predicate == Is || predicate == Called || predicate == Allergic || at == 1 && r.lang.Listed("speakers", words[0].Text):
			// These are surely verbs, where the "work" of "my old work phone is" only looks like one.
			if loose.at == 0 || at-loose.end <= 1 && !r.lists["determiner"][words[at-1].Text] {
				f.Predicate, f.copula = predicate, predicate == Is
				return at, end, negated
			}
		case loose.at == 0:
			loose.at, loose.end, loose.negated, f.Predicate = at, end, negated, predicate
		}
	}
	if loose.at > 0 {
		return loose.at, loose.end, loose.negated
	}
	// The "is" of "the key's under the mat" was taken for a possessive.
	for at = 1; at < len(words); at++ {
		if !f.possessive(at - 1) {
			continue
		}
		length, predicate := r.verbAt(append(r.lang.Words(r.lang.Say("is")), words[at:]...))
		if length > 1 && at+length <= len(words) || r.opening("place", words[at:]) > 0 || words[at].IsNumber {
			f.Predicate, f.copula = predicate, predicate == Is
			return at, at + length - 1, false
		}
	}
	return 0, 0, false
}

func (r *Reader) verbAt(words []language.Word) (length int, predicate memoryv1.Predicate) {
	for _, verb := range verbs {
		if n := r.opening(verb.list, words); n > length {
			length, predicate = n, verb.predicate
		}
	}
	return length, predicate
}

func (r *Reader) heads(list string, subject keys) bool {
	return len(subject) > 0 && r.lists[list][subject[len(subject)-1].word]
}

// classify settles the predicate of a verb that leaves it open, and the topic.
func (r *Reader) classify(f *Fact, subject, object []language.Word) {
	about, open := f.subject, f.Predicate == Is || f.Predicate == Note
	// In "is kept in the shed" and "is now in the shed", the place comes second.
	placed := r.opening("place", object) > 0 || len(object) > 2 && len(r.keysOf(object[:1], "")) == 0 && !r.lists["determiner"][object[0].Text] && r.opening("place", object[1:]) > 0 ||
		len(object) > 2 && strings.HasSuffix(object[0].Text, "ed") && r.opening("place", object[1:]) > 0
	// "The lamp is on" names no place.
	placed = placed && (len(object) > 1 || object[0].Text != "on")
	switch {
	case f.Subject == "":
	case f.Predicate == Is && r.heads("verbatim", f.subject) && !r.has("place", object[:1]):
		if f.subject[len(f.subject)-1].word == "name" {
			f.Predicate = Called
		}
	case f.Predicate == Is && f.subject.has("live"), f.Predicate == Is && f.subject.has("cost") && len(f.subject) > 1:
		f.Predicate = map[bool]memoryv1.Predicate{true: Lives, false: Costs}[f.subject.has("live")]
	case (open || f.Predicate == Has || f.Predicate == Works) && r.timed(object) && !f.object.has("old"):
		f.Predicate = Happens
	case open && placed, f.Predicate == Lives && r.lists["determiner"][subject[0].Text] && !f.owned:
		if f.Predicate == Note {
			about = f.all.without(f.object.holds)
		}
		f.Predicate = Located
	case f.Predicate == Is && !r.heads("attribute", f.subject) && !f.subject.has("favorite"):
		about = r.describes(f, subject, object)
	}
	r.file(f, about)
}

// describes returns what "X is Y" is about. Sam can be tall and a doctor, but has only one age.
func (r *Reader) describes(f *Fact, subject, object []language.Word) keys {
	person := len(subject) == 1 && !subject[0].Plural()
	first := len(f.words) - len(object)
	switch {
	case object[0].IsNumber && (person && len(object) == 1 || f.object.has("old")):
		f.all = f.all.with("old")
		return f.subject.with("old")
	case r.has("colour", object) && len(object) <= 2:
		f.all = f.all.with("color")
		return f.subject.with("color")
	case !person && (object[0].Text == "the" || slices.ContainsFunc(object, func(w language.Word) bool { return w.IsNumber }) || f.named(first) || f.named(len(f.words)-1)):
	default:
		f.Predicate = Note
	}
	return f.subject
}

// implied is the word that a predicate adds to whatever the sentence has.
var implied = map[memoryv1.Predicate]string{Called: "name", Costs: "cost", Lives: "live", Works: "work", Likes: "like", Dislikes: "dislike", Allergic: "allergic", Needs: "need"}

// file gives the fact its topic.
func (r *Reader) file(f *Fact, about keys) {
	family, word := f.Predicate, implied[f.Predicate]
	if f.Predicate == Dislikes {
		f.all = f.all.without(func(k key) bool { return k.word == "like" })
	}
	if word != "" {
		f.all = f.all.with(word)
	}
	switch f.Predicate {
	case Happens:
		about = f.all.without(func(k key) bool {
			return f.object.holds(k) && (r.lists["time"][k.word] || r.lists["timely"][k.word] || k.word[0] <= '9')
		})
	case Likes, Dislikes:
		family, about = Likes, slices.Concat(f.subject, f.object)
	case Has, Allergic, Needs:
		about = slices.Concat(f.subject, f.object)
	case Note:
		about = f.all
	case Called, Costs, Lives:
		about = about.without(func(k key) bool { return k.word == word })
	}
	if f.Topic = about.String(); f.Topic == "" {
		f.Topic = language.Join(f.words)
	}
	f.Topic = strings.ToLower(strings.TrimPrefix(family.String(), "PREDICATE_")) + ": " + f.Topic
}

// Shares reports whether two facts have the same thing for their subject.
func (f Fact) Shares(other Fact) bool {
	return len(f.subject) > 0 && len(other.subject) > 0 && (f.subject.holdsAll(other.subject) || other.subject.holdsAll(f.subject))
}

// OtherWords are those that a search should find the fact by, and that its text lacks.
func (f Fact) OtherWords() string { return otherWords(f.all, f.words) }

func otherWords(all keys, words []language.Word) string {
	var others []string
	for _, k := range all {
		if k.word != Someone && !slices.Contains(others, k.word) && !slices.ContainsFunc(words, func(w language.Word) bool { return root(w.Stem) == k.root }) {
			others = append(others, k.word)
		}
	}
	return strings.Join(others, " ")
}

// Lasting reports whether the fact is one that people tell of themselves, and that stays true.
func (r *Reader) Lasting(f Fact) bool {
	if len(f.subject) == 0 || !f.subject[0].self || len(f.object) == 0 || f.Passing || r.has("pointing", f.words) {
		return false
	}
	if len(f.subject) > 1 {
		return f.Predicate == Called || f.Predicate == Is && (r.heads("attribute", f.subject) || f.subject.has("favorite")) ||
			f.Predicate == Happens && (f.subject.has("birthday") || f.subject.has("anniversary"))
	}
	switch f.Predicate {
	case Allergic, Lives, Works:
		return true
	case Likes, Dislikes:
		// "I'd like a coffee" is an order, and "I like to be woken" a wish.
		return f.words[1].Text != "would" && !r.lists["determiner"][f.preposition] && f.preposition != "to" && !slices.ContainsFunc(f.words, func(w language.Word) bool { return w.Text == "you" })
	}
	return r.has("trait", f.words) || f.all.has("birthday") || f.all.has("allergic")
}

// From reports whether a sentence mentions nothing that a text does not.
func (r *Reader) From(sentence, text string) bool {
	mentioned := r.keysOf(r.lang.Words(sentence), "").without(func(k key) bool { return k.self })
	return len(mentioned) > 0 && r.keysOf(r.lang.Words(text), "").holdsAll(mentioned)
}

// Amended is the fact with another object, as "no, it's on Tuesday" gives it. It is empty for a
// sentence in which no verb was found.
func (r *Reader) Amended(f Fact, object string) string {
	words := r.lang.Words(object)
	if f.Subject == "" || len(words) == 0 {
		return ""
	}
	at := strings.LastIndex(f.text, f.Object)
	if at < len(f.Subject) || !strings.HasPrefix(f.text, f.Subject) {
		subject := r.lang.Words(f.Subject)
		return f.Subject + " " + r.lang.Say(map[bool]string{false: "is", true: "are"}[len(subject) > 0 && subject[len(subject)-1].Plural()]) + " " + object
	}
	for i, word := range f.words {
		if f.Predicate == Happens && i > 0 && word.Start >= at && (r.lists["time"][word.Stem] || r.lists["timely"][word.Stem] || word.IsNumber || word.Text == "the") {
			if at = word.Start; r.opening("place", words) > 0 && r.opening("place", f.words[i-1:]) > 0 {
				at = f.words[i-1].Start
			}
			break
		}
	}
	return f.text[:at] + object
}
