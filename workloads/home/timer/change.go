package timer

import (
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
)

// ChangeTimers cancels, pauses, resumes, lengthens or shortens timers.
func (s *Service) ChangeTimers(ctx context.Context, request *timerv1.ChangeTimersRequest) (*timerv1.ChangeTimersResponse, error) {
	response := &timerv1.ChangeTimersResponse{}
	return response, s.write(ctx, request, response, func(b book, entries []entry, now time.Time) error {
		meant, err := meantBy(request, matching(entries, request.GetSelector(), s.layout()))
		if err != nil {
			return err
		}
		if len(meant) > 1 && !request.GetAll() {
			response.Candidates = timersOf(meant)
			return nil
		}
		for _, e := range meant {
			if err := apply(ctx, b, e, request, now); err != nil {
				return err
			}
		}
		response.Changed = timersOf(meant)
		return nil
	})
}

func apply(ctx context.Context, b book, e entry, request *timerv1.ChangeTimersRequest, now time.Time) error {
	remaining, amount := e.remainingAt(now), request.GetAmount().AsDuration()
	switch operation := request.GetOperation(); operation {
	case timerv1.Operation_OPERATION_CANCEL:
		return b.remove(ctx, e)
	case timerv1.Operation_OPERATION_PAUSE:
		e.set(remaining, true, now)
	case timerv1.Operation_OPERATION_RESUME:
		e.set(remaining, false, now)
	case timerv1.Operation_OPERATION_ADD, timerv1.Operation_OPERATION_SUBTRACT:
		switch {
		case amount <= 0:
			return status.Error(codes.InvalidArgument, "I need to know by how much")
		case operation == timerv1.Operation_OPERATION_SUBTRACT:
			e.set(max(remaining-amount, 0), e.GetPaused() && amount < remaining, now)
		case amount > maxLength-remaining:
			return errTooLong
		default:
			e.set(remaining+amount, e.GetPaused(), now)
		}
	default:
		return status.Error(codes.InvalidArgument, "I need to know what to do with the timer")
	}
	return b.put(ctx, e)
}

// meantBy narrows the matches by what the speaker left unsaid.
func meantBy(request *timerv1.ChangeTimersRequest, matches []entry) ([]entry, error) {
	operation := request.GetOperation()
	if operation != timerv1.Operation_OPERATION_CANCEL && len(matches) > 0 {
		matches = keep(matches, func(e entry) bool { return e.GetKind() != timerv1.Kind_KIND_ALARM })
		if len(matches) == 0 {
			return nil, status.Error(codes.InvalidArgument, "an alarm can only be cancelled and set again")
		}
	}
	if request.GetAll() {
		return matches, nil
	}
	if resuming := operation == timerv1.Operation_OPERATION_RESUME; resuming || operation == timerv1.Operation_OPERATION_PAUSE {
		matches = prefer(matches, func(e entry) bool { return e.GetPaused() == resuming })
	}
	if here := request.GetSpeakerZone(); here != "" {
		matches = prefer(matches, func(e entry) bool { return e.GetZone() == here })
	}
	return matches, nil
}

// matching keeps the entries that fit all that was said.
func matching(entries []entry, selector *timerv1.Selector, layout *house.Layout) []entry {
	spoken := strings.Fields(strings.ToLower(selector.GetName()))
	entries = keep(entries, func(e entry) bool {
		name := strings.Fields(strings.ToLower(e.GetName()))
		return (selector.GetId() == "" || selector.GetId() == e.GetId()) &&
			(selector.GetKind() == timerv1.Kind_KIND_UNSPECIFIED || selector.GetKind() == e.GetKind()) &&
			(selector.GetZone() == e.GetZone() || layout.Within(e.GetZone(), selector.GetZone())) &&
			(selector.GetDuration() == nil || proto.Equal(selector.GetDuration(), e.GetDuration())) &&
			(selector.GetTime() == nil || proto.Equal(selector.GetTime(), e.GetTime())) &&
			!slices.ContainsFunc(spoken, func(word string) bool { return !slices.ContainsFunc(name, sameNoun(word)) })
	})
	if len(spoken) == 0 {
		return entries
	}
	return prefer(entries, func(e entry) bool { return len(strings.Fields(e.GetName())) == len(spoken) })
}

// sameNoun lets "the egg timer" find the one that was set for "eggs".
func sameNoun(a string) func(string) bool {
	return func(b string) bool { return a == b || a+"s" == b || a == b+"s" || a+"es" == b || a == b+"es" }
}

func keep(entries []entry, wanted func(entry) bool) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !wanted(e) })
}

// prefer keeps the wanted entries, or all when none is wanted.
func prefer(entries []entry, wanted func(entry) bool) []entry {
	if kept := keep(entries, wanted); len(kept) > 0 {
		return kept
	}
	return entries
}
