package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/workloads/home/search"
)

const (
	maxAtOnce   = 1000
	maxQuestion = 2000
)

// ListMemories implements MemoryService.
func (s *Service) ListMemories(ctx context.Context, request *memoryv1.ListMemoriesRequest) (*memoryv1.ListMemoriesResponse, error) {
	v, err := s.visitor(ctx, false)
	if err != nil {
		return nil, err
	}
	after, err := page.After(request)
	if err != nil {
		return nil, err
	}
	query, size, kinds := tidy(request.GetQuery()), page.Size(request, page.Usual), int64(0)
	for _, kind := range request.GetKinds() {
		if kind < kindFact || kind > kindGap {
			return nil, invalid("there is no kind %v", kind)
		}
		kinds |= 1 << kind
	}
	if kinds == 0 {
		kinds = -1
	}
	if len(query) > maxQuestion {
		return nil, invalid("a query has at most %d characters", maxQuestion)
	}
	before := int64(math.MaxInt64)
	if after != nil {
		before = after.Number
	}
	seen, args := v.seen()
	found, err := read(ctx, s.db, seen+` AND (1 << kind) & ? AND (? OR until_ms = 0) AND id < ? AND instr(lower(text), lower(?)) ORDER BY id DESC LIMIT ?`,
		append(args, kinds, request.GetWithPast(), before, query, size+1)...)
	if err != nil {
		return nil, err
	}
	response := &memoryv1.ListMemoriesResponse{}
	if query != "" {
		hits, err := s.find(ctx, v, fact.English().Ask(query, s.called(v.own)).Search(), search.MaxLimit, search.Fact, search.Lesson)
		if err != nil {
			return nil, err
		}
		var best []entry
		for _, h := range hits {
			if h.match.Related && kinds&(1<<h.Kind) != 0 {
				best, found = append(best, h.entry), slices.DeleteFunc(found, func(e entry) bool { return e.Id == h.Id })
			}
		}
		found = append(best, found...)
	} else if len(found) > size {
		response.NextPageToken = page.Token(request, page.Key{Number: number(found[size-1].Id)})
	}
	response.Memories = shown(found[:min(len(found), size)]...)
	return response, nil
}

// Recall implements MemoryService.
func (s *Service) Recall(ctx context.Context, request *memoryv1.RecallRequest) (*memoryv1.RecallResponse, error) {
	v, err := s.visitor(ctx, false)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(request.GetQuestion()) == "" || len(request.GetQuestion()) > maxQuestion {
		return nil, invalid("give a question of 1 to %d characters", maxQuestion)
	}
	found, err := s.answers(ctx, v, fact.English().Ask(request.GetQuestion(), s.called(v.own)))
	if at := request.GetAt(); err == nil && at != nil {
		found, err = s.during(ctx, found, span{from: at.AsTime(), until: at.AsTime()})
	}
	return &memoryv1.RecallResponse{Memories: shown(found...)}, err
}

func (s *Service) one(ctx context.Context, db database, v viewer, id string) (entry, error) {
	found, err := s.byID(ctx, db, v, []string{id})
	if err != nil {
		return entry{}, err
	} else if len(found) == 0 {
		return entry{}, errNoSuch
	}
	return found[0], nil
}

// GetHistory implements MemoryService.
func (s *Service) GetHistory(ctx context.Context, request *memoryv1.GetHistoryRequest) (*memoryv1.GetHistoryResponse, error) {
	v, err := s.visitor(ctx, false)
	if err != nil {
		return nil, err
	}
	e, err := s.one(ctx, s.db, v, request.GetId())
	if err != nil {
		return nil, err
	}
	all, err := history(ctx, s.db, e)
	return &memoryv1.GetHistoryResponse{Memories: shown(all...)}, err
}

// ExportMemories implements MemoryService.
func (s *Service) ExportMemories(ctx context.Context, _ *memoryv1.ExportMemoriesRequest) (*memoryv1.ExportMemoriesResponse, error) {
	v, err := s.visitor(ctx, false)
	if err != nil {
		return nil, err
	}
	response := &memoryv1.ExportMemoriesResponse{}
	// In parts, so that no command waits long for the connection.
	for last := int64(0); ctx.Err() == nil; {
		seen, args := v.seen()
		found, err := read(ctx, s.db, seen+` AND id > ? ORDER BY id LIMIT ?`, append(args, last, maxAtOnce)...)
		if err != nil || len(found) == 0 {
			return response, err
		}
		response.Memories, last = append(response.Memories, shown(found...)...), number(found[len(found)-1].Id)
	}
	return nil, status.FromContextError(ctx.Err()).Err()
}

// CreateMemories implements MemoryService.
func (s *Service) CreateMemories(ctx context.Context, request *memoryv1.CreateMemoriesRequest) (*memoryv1.CreateMemoriesResponse, error) {
	v, err := s.visitor(ctx, true)
	if err != nil {
		return nil, err
	}
	drafts := request.GetDrafts()
	if len(drafts) == 0 || len(drafts) > maxAtOnce {
		return nil, invalid("give 1 to %d drafts", maxAtOnce)
	}
	entries := make([]entry, len(drafts))
	for i, draft := range drafts {
		if entries[i], err = s.drafted(v, draft, draft.GetZone() == ""); err != nil && len(drafts) > 1 {
			return nil, status.Errorf(status.Code(err), "drafts[%d]: %s", i, status.Convert(err).Message())
		} else if err != nil {
			return nil, err
		}
	}
	all, err := s.change(ctx, func(tx *search.Tx) (all []kept, err error) {
		for i, e := range entries {
			result, err := s.keepFor(ctx, tx, v, e, drafts[i].GetAnswers())
			if all = append(all, result); err != nil {
				return nil, err
			}
		}
		return all, nil
	})
	if err != nil {
		return nil, err
	}
	response := &memoryv1.CreateMemoriesResponse{}
	for _, k := range all {
		response.Memories, response.Superseded = append(response.Memories, k.Memory), append(response.Superseded, shown(k.superseded...)...)
	}
	return response, nil
}

// keepFor keeps an entry, and closes the gap that it is for, if any. Where its own words would not
// answer that question, it is kept with the question as a lesson.
func (s *Service) keepFor(ctx context.Context, tx *search.Tx, v viewer, e entry, gapID string) (kept, error) {
	if gapID == "" {
		return s.keep(ctx, tx, v, e)
	}
	gap, err := s.one(ctx, tx, v, gapID)
	if err != nil {
		return kept{}, err
	}
	if gap.Kind != kindGap {
		return kept{}, invalid("answers must be the id of a gap")
	}
	if _, err := remove(ctx, tx, `id = ?`, number(gap.Id)); err != nil {
		return kept{}, err
	}
	e.Person = cmp.Or(e.Person, gap.Person)
	if fact.English().Ask(gap.Text, s.called(gap.Person)).AnsweredBy(s.factOf(e)) {
		return s.keep(ctx, tx, v, e)
	}
	return s.keepAnswer(ctx, tx, v, e.Person != "", gap.Text, e.Text)
}

// UpdateMemory implements MemoryService.
func (s *Service) UpdateMemory(ctx context.Context, request *memoryv1.UpdateMemoryRequest) (*memoryv1.UpdateMemoryResponse, error) {
	v, err := s.visitor(ctx, true)
	if err != nil {
		return nil, err
	}
	all, err := s.change(ctx, func(tx *search.Tx) ([]kept, error) {
		e, err := s.one(ctx, tx, v, request.GetId())
		if err == nil {
			err = v.mayChange(e)
		}
		if err != nil {
			return nil, err
		}
		result, err := s.update(ctx, tx, v, e, tidy(request.GetText()))
		return []kept{result}, err
	})
	if err != nil {
		return nil, err
	}
	return &memoryv1.UpdateMemoryResponse{Memory: all[0].Memory}, nil
}

func (s *Service) update(ctx context.Context, tx *search.Tx, v viewer, e entry, text string) (kept, error) {
	switch {
	case e.GetProvenance().GetOrigin() == memoryv1.Origin_ORIGIN_OUTSIDE:
		return kept{}, status.Error(codes.FailedPrecondition, "a monitor read that, and would write it again; forget it, or change the Monitor")
	case e.Waiting && v.token != "":
		return kept{}, status.Error(codes.PermissionDenied, "only an adult who is signed in can keep what is waiting")
	}
	before, waited := e, e.Waiting
	if text != "" && text != e.Text {
		e.Text, e.Subject, e.Predicate, e.Object = text, "", 0, ""
		if e.Kind == kindLesson && e.Detail != "" {
			e.Object = text
		}
		// The words are now the editor's, and an agent's must not pass for a person's.
		e.Provenance = newEntry(v, e.Kind, text).Provenance
		if _, err := remove(ctx, tx, `? AND topic = ? AND person = ? AND +kind = ?`, e.Kind == kindFact && e.inUse(), e.topic, e.Person, kindLesson); err != nil {
			return kept{}, err
		}
	}
	if err := s.worded(&e); err != nil {
		return kept{}, err
	}
	if !waited && (e.topic == before.topic || !e.inUse()) {
		e.topic = before.topic
		return kept{entry: e}, save(ctx, tx, e)
	}
	if !waited {
		if err := s.refile(ctx, tx, before, e.topic); err != nil {
			return kept{}, err
		}
	}
	e.Waiting, e.ExpiresAt = false, nil
	if others, err := count(ctx, tx, `topic = ? AND person = ? AND +kind = ? AND id != ? AND until_ms = 0 AND NOT waiting`, e.topic, e.Person, e.Kind, number(e.Id)); err != nil {
		return kept{}, err
	} else if others > 0 {
		e.ValidFrom = newEntry(v, e.Kind, text).ValidFrom
	}
	return s.keep(ctx, tx, v, e)
}

// ForgetMemories implements MemoryService.
func (s *Service) ForgetMemories(ctx context.Context, request *memoryv1.ForgetMemoriesRequest) (*memoryv1.ForgetMemoriesResponse, error) {
	v, err := s.visitor(ctx, true)
	if err != nil {
		return nil, err
	}
	if n := len(request.GetIds()); n == 0 || n > maxAtOnce {
		return nil, invalid("give 1 to %d ids", maxAtOnce)
	}
	erased, err := s.forget(ctx, v, request.GetIds(), false)
	return &memoryv1.ForgetMemoriesResponse{Erased: uint32(erased)}, err
}
