package memory

import (
	"context"
	"errors"
	"slices"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/home/search"
)

var errTrial = errors.New("it was only a trial")

// Teach implements LearningService.
func (s *Service) Teach(ctx context.Context, request *memoryv1.TeachRequest) (*memoryv1.TeachResponse, error) {
	v, err := s.teller(request.GetTeller())
	if err != nil {
		return nil, err
	}
	taught, err := s.change(ctx, func(tx *search.Tx) ([]kept, error) {
		result, err := s.teach(ctx, tx, v, request)
		if err == nil && request.GetTrial() {
			err = errTrial
		}
		return []kept{result}, err
	})
	if err != nil && !errors.Is(err, errTrial) {
		return nil, err
	}
	response := &memoryv1.TeachResponse{Memory: taught[0].Memory, Superseded: shown(taught[0].superseded...), Known: taught[0].known}
	if taught[0].Kind == kindName {
		response.Names = s.names.Now()
	}
	return response, nil
}

func (s *Service) teach(ctx context.Context, tx *search.Tx, v viewer, request *memoryv1.TeachRequest) (kept, error) {
	draft, asked := request.GetDraft(), tidy(request.GetAsked())
	if draft == nil {
		return kept{}, invalid("there are no words to remember")
	}
	wrong, err := read(ctx, tx, `id = ? AND kind = ? AND until_ms = 0`, number(request.GetReplaces()), kindFact)
	if err != nil {
		return kept{}, err
	}
	wrong = slices.DeleteFunc(wrong, func(e entry) bool {
		return !v.sees(e) || e.GetProvenance().GetOrigin() == memoryv1.Origin_ORIGIN_OUTSIDE
	})
	said := fact.English().Read(draft.GetText(), s.called(v.by))
	partial := draft.GetKind() != kindName && (said.Pointing || said.Subject == "" && request.GetCorrects())
	if partial && len(wrong) > 0 {
		if whole := fact.English().Amended(s.factOf(wrong[0]), said.Object); whole != "" {
			draft.Text, said, partial = whole, fact.English().Read(whole, s.called(v.by)), false
		}
	}
	wrong = slices.DeleteFunc(wrong, func(e entry) bool { return !said.Shares(s.factOf(e)) })
	// In a house where nobody is known, "my" can only be told to everyone.
	mine := said.Personal || partial && fact.English().Read(asked, "").Personal
	draft.Personal = draft.GetPersonal() || len(wrong) > 0 && wrong[0].Person != "" ||
		mine && !request.GetShared() && (v.by != "" || v.standing == stranger) && (len(wrong) == 0 || wrong[0].Person != "")
	switch {
	case partial && asked == "":
		return kept{}, invalid("I wouldn't know later what that is about; say it again, and name the thing")
	case partial:
		return s.keepAnswer(ctx, tx, v, draft.GetPersonal(), asked, said.Object)
	}
	e, err := s.drafted(v, draft, request.GetEverywhere())
	if err != nil {
		return kept{}, err
	}
	if e.Kind == kindFact && e.Person == "" && v.own != "" && len(wrong) == 0 && !request.GetShared() {
		// Nobody says "privately" again each time that a private fact changes.
		if own, err := count(ctx, tx, `topic = ? AND person = ? AND +kind = ?`, e.topic, v.own, kindFact); err != nil {
			return kept{}, err
		} else if own > 0 {
			e.Person = v.own
		}
	}
	if len(wrong) > 0 && wrong[0].Person == e.Person && wrong[0].topic != e.topic && !e.Waiting {
		if err := s.refile(ctx, tx, wrong[0], e.topic); err != nil {
			return kept{}, err
		}
	}
	result, err := s.keep(ctx, tx, v, e)
	if err != nil || !request.GetCorrects() || e.Waiting || result.known {
		return result, err
	}
	lesson := newEntry(v, kindLesson, language.English().Say("lesson.corrected", e.Text))
	lesson.Person, lesson.topic = e.Person, e.topic
	// The question is left out where it was another person's business than the fact is.
	if asked != "" && (e.Person != "" || !fact.English().Read(asked, "").Personal) {
		lesson.Detail = asked
	}
	return result, save(ctx, tx, lesson)
}

// keepAnswer keeps a correction that is no sentence by itself, with the question that it answers.
func (s *Service) keepAnswer(ctx context.Context, tx *search.Tx, v viewer, personal bool, asked, answer string) (kept, error) {
	e, err := s.drafted(v, &memoryv1.Draft{Kind: kindLesson, Personal: personal, Text: language.English().Say("lesson.answer", asked, answer)}, false)
	if err != nil {
		return kept{}, err
	}
	e.topic, e.Detail, e.Object = askedTopic+fact.English().Ask(asked, s.called(v.own)).Topic(), asked, tidy(answer)
	return s.keep(ctx, tx, v, e)
}

// refile moves a fact's history to the topic of the fact that corrects it, unless that has one of its own.
func (s *Service) refile(ctx context.Context, tx *search.Tx, e entry, topic string) error {
	_, err := tx.ExecContext(ctx, `UPDATE memories SET topic = ?1 WHERE topic = ?2 AND person = ?3
		AND NOT EXISTS (SELECT 1 FROM memories WHERE topic = ?1 AND person = ?3)`, topic, e.topic, e.Person)
	return err
}
