package memory

import (
	"context"
	"database/sql"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	// noticedLife is how long a gap or a warning outlasts its last occasion.
	noticedLife = 30 * 24 * time.Hour
	// maxNoticed bounds the gaps, and the warnings, of one owner. The oldest goes first.
	maxNoticed = 200
)

// Notice implements LearningService. It keeps nothing of a guest's or a stranger's, nor in a
// household that keeps no turn's words.
func (s *Service) Notice(ctx context.Context, request *memoryv1.NoticeRequest) (*memoryv1.NoticeResponse, error) {
	v, err := s.teller(request.GetTeller())
	if err != nil {
		return nil, err
	}
	e := newEntry(v, request.GetKind(), clip(request.GetText()))
	if !e.noticed() {
		return nil, invalid("only a gap or a warning is noticed")
	}
	question, personal := fact.English().Ask(e.Text, s.called(v.own)), fact.English().Read(e.Text, "").Personal
	if v.standing <= stranger || question.Empty() || personal && v.own != v.by || s.deps.Compiled.Now().Settings.GetTranscriptRetention().AsDuration() == 0 {
		return &memoryv1.NoticeResponse{}, nil
	}
	if personal {
		e.Person = v.own
	}
	e.topic, e.Detail, e.Times, e.ExpiresAt = noticedTopic(e.Kind, question), clip(request.GetDetail()), 1, timestamppb.New(e.from().Add(noticedLife))
	e.Provenance.Origin = memoryv1.Origin_ORIGIN_NOTICED
	return &memoryv1.NoticeResponse{}, store.Unsynced(ctx, s.db, func(ctx context.Context, tx *sql.Tx) error {
		earlier, err := history(ctx, tx, e)
		if err != nil {
			return err
		}
		if len(earlier) > 0 {
			e.Times += earlier[0].Times
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM memories WHERE kind = ?1 AND person = ?2 AND (topic = ?3 OR
			id NOT IN (SELECT id FROM memories WHERE kind = ?1 AND person = ?2 ORDER BY id DESC LIMIT ?4))`, e.Kind, e.Person, e.topic, maxNoticed-1); err != nil {
			return err
		}
		return write(ctx, tx, e)
	})
}

func noticedTopic(kind memoryv1.Kind, said fact.Question) string { return kind.String() + said.Topic() }

func clip(text string) string {
	if runes := []rune(tidy(text)); len(runes) > maxCharacters {
		return string(runes[:maxCharacters-1]) + "…"
	}
	return tidy(text)
}

// dropWarnings removes the warnings left by saying these facts without "remember". They would show
// a private one to every adult, and outlast a forgotten one.
func (s *Service) dropWarnings(ctx context.Context, tx *search.Tx, facts ...entry) error {
	for _, e := range facts {
		if e.Kind != kindFact || e.Waiting {
			continue
		}
		topic := noticedTopic(kindWarning, fact.English().Ask(e.Text, s.called(e.Person)))
		if _, err := tx.ExecContext(ctx, `DELETE FROM memories WHERE topic = ? AND person IN ('', ?)`, topic, e.Person); err != nil {
			return err
		}
	}
	return nil
}

// closeGaps removes the gaps that new facts answer for whoever asked.
func (s *Service) closeGaps(ctx context.Context, tx *search.Tx, added []kept) error {
	gaps, err := read(ctx, tx, `kind = ?`, kindGap)
	if err != nil || len(gaps) == 0 {
		return err
	}
	questions := make([]fact.Question, len(gaps))
	for i, gap := range gaps {
		questions[i] = fact.English().Ask(gap.Text, s.called(gap.Person))
	}
	for _, k := range added {
		if !k.inUse() {
			continue
		}
		f := s.factOf(k.entry)
		for i, gap := range gaps {
			answers := k.Kind == kindFact && questions[i].AnsweredBy(f) || k.topic == askedTopic+questions[i].Topic()
			if answers && (k.Person == "" || k.Person == gap.Person) {
				if _, err := remove(ctx, tx, `id = ?`, number(gap.Id)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
