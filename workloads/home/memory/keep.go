package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/home/search"
)

const (
	maxCharacters = 500
	maxMemories   = 250_000
	maxWaiting    = 50
	// waitingLife is how long an adult has to keep what a stranger taught.
	waitingLife = 72 * time.Hour
)

func invalid(format string, args ...any) error {
	return status.Errorf(codes.InvalidArgument, format, args...)
}

// tidy puts a text on one line, without a closing full stop.
func tidy(text string) string {
	apart := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' }
	return strings.TrimRight(strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), apart), " "), ". ")
}

func spelled(text string) string { return language.Join(language.English().Words(text)) }

// newEntry is something that a viewer teaches now.
func newEntry(v viewer, kind memoryv1.Kind, text string) entry {
	now := timestamppb.New(time.Now().Truncate(time.Millisecond))
	e := entry{Memory: &memoryv1.Memory{
		Kind: kind, Text: tidy(text), ValidFrom: now, Provenance: &memoryv1.Provenance{Origin: v.origin, Person: v.by, Source: v.token, At: now},
	}}
	if v.standing == stranger {
		e.Waiting, e.ExpiresAt = true, timestamppb.New(now.AsTime().Add(waitingLife))
	}
	return e
}

// drafted checks a draft, and returns it as it would be stored.
func (s *Service) drafted(v viewer, draft *memoryv1.Draft, everywhere bool) (entry, error) {
	e := newEntry(v, cmp.Or(draft.GetKind(), kindFact), draft.GetText())
	e.Subject, e.Predicate, e.Object = tidy(draft.GetSubject()), draft.GetPredicate(), tidy(draft.GetObject())
	parts := len(slices.DeleteFunc([]bool{e.Subject != "", e.Predicate != 0, e.Object != ""}, func(set bool) bool { return !set }))
	switch from := draft.GetValidFrom(); {
	case v.standing == guest:
		return e, errGuest
	case draft.GetPersonal() && v.own == "":
		return e, status.Error(codes.FailedPrecondition, "I can keep something for you alone only when I know your voice, or on your own device")
	case parts != 0 && (parts != 3 || e.Kind != kindFact || memoryv1.Predicate_name[int32(e.Predicate)] == ""):
		return e, invalid("give a fact's subject, predicate and object together, or only its text")
	case from != nil && (!from.IsValid() || from.AsTime().After(e.from().Add(time.Minute)) || millis(from) == 0):
		return e, invalid("validFrom must be a time that has passed")
	case from != nil && e.Kind == kindFact && from.AsTime().Before(e.from()):
		e.ValidFrom = stamp(millis(from))
	}
	if draft.GetPersonal() {
		e.Person = v.own
	}
	if e.Kind == kindName {
		e.Device, e.Zone, e.Everywhere = draft.GetDevice(), draft.GetZone(), everywhere
	}
	err := s.worded(&e)
	return e, err
}

// worded checks an entry's words, and works out all that follows from them.
func (s *Service) worded(e *entry) error {
	switch length := max(utf8.RuneCountInString(e.Text), utf8.RuneCountInString(e.Subject), utf8.RuneCountInString(e.Object)); {
	case spelled(e.Text) == "":
		return invalid("there are no words to remember")
	case length > maxCharacters:
		return invalid("that has %d characters, and I keep at most %d; add something longer as a document", length, maxCharacters)
	}
	switch e.Kind {
	case kindFact:
		f := s.factOf(*e)
		e.Subject, e.Predicate, e.Object, e.topic, e.otherWords = f.Subject, f.Predicate, f.Object, f.Topic, f.OtherWords()
	case kindLesson:
		e.topic = cmp.Or(e.topic, lessonTopic+spelled(e.Text))
	case kindName:
		return s.named(e)
	default:
		return invalid("only a fact, a lesson or a name can be written; Nova keeps its own warnings and gaps")
	}
	return nil
}

// The topics of lessons that stand alone. Any other has the topic of its fact.
const (
	lessonTopic = "lesson: "
	askedTopic  = "asked: "
)

func (s *Service) factOf(e entry) fact.Fact {
	self := s.called(cmp.Or(e.GetPerson(), e.by()))
	if e.GetPredicate() == 0 {
		return fact.English().Read(e.GetText(), self)
	}
	return fact.English().Given(e.GetText(), self, e.GetSubject(), e.GetPredicate(), e.GetObject())
}

// kept is what came of keeping an entry.
type kept struct {
	entry
	superseded []entry
	known      bool
}

// repeats reports whether an entry says nothing new. In a value such as a password, capitals and signs count.
func repeats(e, old entry) bool {
	return spelled(old.Text) == spelled(e.Text) && old.Device == e.Device && (e.Predicate != fact.Is || old.Object == e.Object)
}

// keep gives an entry its place in the history of its topic.
func (s *Service) keep(ctx context.Context, tx *search.Tx, v viewer, e entry) (kept, error) {
	all, err := history(ctx, tx, e)
	if err != nil {
		return kept{}, err
	}
	all = slices.DeleteFunc(all, func(other entry) bool { return other.Id == e.Id })
	at := slices.IndexFunc(all, func(other entry) bool { return !other.from().After(e.from()) })
	if at >= 0 && e.Id == "" && repeats(e, all[at]) {
		return kept{entry: all[at], known: true}, nil
	}
	result := kept{entry: e}
	if e.Waiting {
		if _, err := remove(ctx, tx, `expires_ms > 0 AND waiting AND (topic = ? OR id NOT IN (SELECT id FROM memories WHERE expires_ms > 0 AND waiting ORDER BY id DESC LIMIT ?))`, e.topic, maxWaiting-1); err != nil {
			return result, err
		}
		return result, save(ctx, tx, e)
	}
	if later := len(all); at != 0 && later > 0 {
		if at > 0 {
			later = at
		}
		e.ValidUntil = all[later-1].ValidFrom
	}
	if at >= 0 {
		if err := s.supersede(ctx, tx, v, all[at], e); err != nil {
			return result, err
		}
		result.superseded = all[at : at+1]
	}
	return result, save(ctx, tx, e)
}

// supersede ends a fact where another begins. Only facts have a history.
func (s *Service) supersede(ctx context.Context, tx *search.Tx, v viewer, old, next entry) error {
	if err := v.mayChange(old); err != nil {
		return err
	}
	if old.Kind != kindFact {
		_, err := remove(ctx, tx, `id = ?`, number(old.Id))
		return err
	}
	if old.inUse() {
		if _, err := remove(ctx, tx, `topic = ? AND person = ? AND +kind = ?`, old.topic, old.Person, kindLesson); err != nil {
			return err
		}
	}
	old.ValidUntil = next.ValidFrom
	return save(ctx, tx, old)
}

// change is one transaction that adds memories. It closes the gaps that they answer, and the warnings that quote them.
func (s *Service) change(ctx context.Context, adding func(*search.Tx) ([]kept, error)) (all []kept, err error) {
	err = s.deps.Index.Update(ctx, func(tx *search.Tx) error {
		if all, err = adding(tx); err != nil {
			return err
		}
		if total, err := count(ctx, tx, `true`); err != nil || total > maxMemories {
			return cmp.Or(err, status.Errorf(codes.ResourceExhausted, "I keep at most %d memories; forget some first", maxMemories))
		}
		if names, err := count(ctx, tx, `kind = ?`, kindName); err != nil || names > maxNames {
			return cmp.Or(err, status.Errorf(codes.ResourceExhausted, "I keep at most %d names; forget some first", maxNames))
		}
		for _, k := range all {
			if err := s.dropWarnings(ctx, tx, k.entry); err != nil {
				return err
			}
		}
		return s.closeGaps(ctx, tx, all)
	})
	if err == nil && slices.ContainsFunc(all, func(k kept) bool { return k.Kind == kindName }) {
		err = s.publish(ctx, false)
	}
	return all, err
}
