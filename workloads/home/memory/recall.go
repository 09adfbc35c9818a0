package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/workloads/home/search"
)

const (
	maxAnswers = 5
	// maxPrompted and maxExcerpts are more than a prompt has room for.
	maxPrompted = 8
	maxExcerpts = 2
)

// hit is a memory that a search found.
type hit struct {
	entry
	match search.Match
}

// find returns the memories in use that are nearest to a text, best first.
func (s *Service) find(ctx context.Context, v viewer, text string, limit int, kinds ...search.Kind) ([]hit, error) {
	matches, err := s.deps.Index.Search(ctx, search.Query{Text: text, Owners: v.owners(), Kinds: kinds, Limit: limit})
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(matches))
	for i, match := range matches {
		ids[i] = match.Source
	}
	found, err := s.byID(ctx, s.db, v, ids)
	hits := make([]hit, len(found))
	for i, e := range found {
		hits[i] = hit{e, matches[slices.Index(ids, e.Id)]}
	}
	return hits, err
}

// byID returns those of the memories that the viewer sees, in the order given.
func (s *Service) byID(ctx context.Context, db database, v viewer, ids []string) ([]entry, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	numbers := make([]int64, len(ids))
	for i, id := range ids {
		numbers[i] = number(id)
	}
	list, _ := json.Marshal(numbers) // Numbers always encode.
	found, err := read(ctx, db, `id IN (SELECT value FROM json_each(?))`, string(list))
	found = slices.DeleteFunc(found, func(e entry) bool { return !v.sees(e) || !slices.Contains(ids, e.Id) })
	slices.SortFunc(found, func(a, b entry) int { return slices.Index(ids, a.Id) - slices.Index(ids, b.Id) })
	return found, err
}

// answers returns the facts that answer a question: by their words, or failing that the one that
// clearly means what was asked.
func (s *Service) answers(ctx context.Context, v viewer, question fact.Question) ([]entry, error) {
	if question.Empty() {
		return nil, nil
	}
	hits, err := s.find(ctx, v, question.Search(), search.MaxLimit, search.Fact)
	if err != nil {
		return nil, err
	}
	var best []entry
	var alike *hit
	least := 0
	for i, h := range hits {
		f := s.factOf(h.entry)
		switch distance := question.Distance(f); {
		case !question.AnsweredBy(f):
			if h.match.Compared && h.match.Sure && question.Admits(f) && (alike == nil || h.match.Closeness > alike.match.Closeness) {
				alike = &hits[i]
			}
		case best == nil || distance < least:
			best, least = []entry{h.entry}, distance
		case distance == least:
			best = append(best, h.entry)
		}
	}
	if best == nil {
		taught, err := read(ctx, s.db, `topic = ? AND NOT waiting ORDER BY person DESC`, askedTopic+question.Topic())
		if best = slices.DeleteFunc(taught, func(e entry) bool { return !v.sees(e) }); err != nil || len(best) > 0 {
			return best[:min(len(best), 1)], err
		}
	}
	if best == nil && alike != nil {
		best = []entry{alike.entry}
	}
	// One's own come before the household's, and what people said before what was read outside.
	rank := func(e entry) int {
		return map[bool]int{true: -1}[e.Person != ""] + map[bool]int{true: 2}[e.GetProvenance().GetOrigin() >= memoryv1.Origin_ORIGIN_AGENT]
	}
	slices.SortStableFunc(best, func(a, b entry) int { return rank(a) - rank(b) })
	return best[:min(len(best), maxAnswers)], nil
}

// survey returns what is about a topic, or without one the newest facts.
func (s *Service) survey(ctx context.Context, v viewer, topic fact.Question) ([]entry, error) {
	if topic.Empty() {
		seen, args := v.seen()
		return read(ctx, s.db, seen+` AND kind = ? AND until_ms = 0 ORDER BY id DESC LIMIT ?`, append(args, kindFact, search.MaxLimit)...)
	}
	hits, err := s.find(ctx, v, topic.Search(), search.MaxLimit, search.Fact, search.Lesson)
	var about []entry
	for _, h := range hits {
		alone := strings.HasPrefix(h.topic, askedTopic) || strings.HasPrefix(h.topic, lessonTopic)
		if (h.Kind == kindFact || alone) && topic.Covers(s.factOf(h.entry)) {
			about = append(about, h.entry)
		}
	}
	for _, name := range s.names.Now().GetNames() {
		if e := (entry{Memory: name}); v.sees(e) && fact.English().Ask(name.GetText(), s.called(v.own)).Topic() == topic.Topic() {
			about = append(about, e)
		}
	}
	return about, err
}

// bearing returns what a language model should be told of some words. It can weigh a looser match.
func (s *Service) bearing(ctx context.Context, v viewer, said fact.Question) ([]entry, error) {
	if said.Empty() {
		return nil, nil
	}
	hits, err := s.find(ctx, v, said.Search(), maxPrompted, search.Fact, search.Lesson)
	if err != nil {
		return nil, err
	}
	var found []entry
	for _, h := range hits {
		// Outside text holds a turn's actions for a tap, so it must be surely wanted.
		outside := h.GetProvenance().GetOrigin() >= memoryv1.Origin_ORIGIN_AGENT
		if (h.match.Sure || h.match.Related && !outside) && !slices.ContainsFunc(found, func(e entry) bool { return e.topic == h.topic && e.Person == h.Person }) {
			found = append(found, h.entry)
		}
	}
	// A warning has only the words that are being said again, so it tells nobody anything of another's.
	warnings, err := read(ctx, s.db, `topic = ? ORDER BY id DESC`, noticedTopic(kindWarning, said))
	return append(found, slices.DeleteFunc(warnings, func(e entry) bool { return !slices.Contains(v.owners(), e.Person) })...), err
}

// span is a stretch of the past, or with former set the time before a fact's present value.
type span struct {
	from, until time.Time
	former      bool
}

// during replaces each fact with what was true in a span, oldest first.
func (s *Service) during(ctx context.Context, facts []entry, when span) (then []entry, err error) {
	for _, e := range facts {
		all, err := history(ctx, s.db, e)
		if err != nil {
			return nil, err
		}
		if when.former {
			at := slices.IndexFunc(all, func(other entry) bool { return other.Id == e.Id })
			then = append(then, all[min(at+1, len(all)):min(at+2, len(all))]...)
			continue
		}
		all = slices.DeleteFunc(all, func(e entry) bool {
			return e.from().After(when.until) || e.ValidUntil != nil && !e.ValidUntil.AsTime().After(when.from)
		})
		all = all[:min(len(all), maxAnswers)]
		slices.Reverse(all)
		then = append(then, all...)
	}
	return then, nil
}

func (s *Service) excerpts(ctx context.Context, v viewer, text string, sure bool) (all []*memoryv1.Excerpt, err error) {
	matches, err := s.deps.Index.Search(ctx, search.Query{Text: text, Owners: v.owners(), Kinds: []search.Kind{search.Document}, Limit: maxExcerpts})
	for _, match := range matches {
		excerpt := &memoryv1.Excerpt{Document: match.Cited(), Text: search.Quote(match.Text, text), Personal: match.Owner != search.Household}
		if match.Sure || match.Related && !sure {
			all = append(all, excerpt)
		}
	}
	return all, err
}

// Consult implements LearningService.
func (s *Service) Consult(ctx context.Context, request *memoryv1.ConsultRequest) (*memoryv1.ConsultResponse, error) {
	v, err := s.teller(request.GetTeller())
	if err != nil {
		return nil, err
	}
	response := &memoryv1.ConsultResponse{Asker: v.own, Called: map[string]string{}}
	said, purpose := fact.English().Ask(request.GetText(), s.called(v.own)), request.GetPurpose()
	var found []entry
	switch {
	case len(request.GetIds()) > 0:
		found, err = s.byID(ctx, s.db, v, request.GetIds())
	case purpose == memoryv1.Purpose_PURPOSE_SURVEY:
		found, err = s.survey(ctx, v, said)
	case purpose == memoryv1.Purpose_PURPOSE_PROMPT:
		found, err = s.bearing(ctx, v, said)
	default:
		found, err = s.answers(ctx, v, said)
	}
	past := request.GetFrom() != nil || request.GetFormer()
	if err == nil && past {
		found, err = s.during(ctx, found, span{request.GetFrom().AsTime(), request.GetUntil().AsTime(), request.GetFormer()})
	}
	if err == nil && request.GetWithDocuments() && !past && !said.Empty() && (len(found) == 0 || purpose == memoryv1.Purpose_PURPOSE_PROMPT) {
		response.Excerpts, err = s.excerpts(ctx, v, request.GetText(), purpose != memoryv1.Purpose_PURPOSE_PROMPT)
	}
	response.Memories = shown(found...)
	for _, e := range found {
		if person := cmp.Or(e.by(), e.Person); person != "" {
			response.Called[person] = s.called(person)
		}
	}
	return response, err
}
