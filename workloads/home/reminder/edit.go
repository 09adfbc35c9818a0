package reminder

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/home/reminder/repeat"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

const (
	// grace lets a time that has only just passed, as while somebody spoke or typed, sound at once.
	grace          = time.Minute
	previewedTimes = 3
)

var errGone = status.Error(codes.NotFound, "that reminder is no longer there")

// draft is a request to make or replace a reminder.
type draft interface {
	GetText() string
	GetNotes() string
	GetZone() string
	GetAt() *timestamppb.Timestamp
	GetStart() string
	GetRule() string
}

// CreateReminder makes a reminder.
func (s *Service) CreateReminder(ctx context.Context, request *reminderv1.CreateReminderRequest) (*reminderv1.CreateReminderResponse, error) {
	response := &reminderv1.CreateReminderResponse{}
	return response, s.write(ctx, func(ctx context.Context, b *book) error {
		return receipts.Once(ctx, b.tx, request, response, b.now, func() error {
			e := newEntry()
			if err := s.revise(&e, request, b.now); err != nil {
				return refusal(err)
			}
			if i := slices.IndexFunc(b.entries, func(other entry) bool { return other.like(e) && other.Next.Equal(e.Next) }); i >= 0 {
				response.Reminder = b.entries[i].message(b.now)
				return nil
			}
			response.Reminder = e.message(b.now)
			return b.put(ctx, e)
		})
	})
}

// UpdateReminder replaces a reminder.
func (s *Service) UpdateReminder(ctx context.Context, request *reminderv1.UpdateReminderRequest) (*reminderv1.UpdateReminderResponse, error) {
	response := &reminderv1.UpdateReminderResponse{}
	return response, s.write(ctx, func(ctx context.Context, b *book) error {
		i := b.find(request.GetId())
		if i < 0 {
			return errGone
		}
		e := b.entries[i]
		if err := s.revise(&e, request, b.now); err != nil {
			return refusal(err)
		}
		response.Reminder = e.message(b.now)
		return b.put(ctx, e)
	})
}

// PreviewRule lists a rule's next times.
func (s *Service) PreviewRule(_ context.Context, request *reminderv1.PreviewRuleRequest) (*reminderv1.PreviewRuleResponse, error) {
	e, now := entry{}, s.now()
	if err := s.revise(&e, &reminderv1.CreateReminderRequest{Text: "preview", Start: request.GetStart(), Rule: request.GetRule()}, now); err != nil {
		return nil, refusal(err)
	}
	response := &reminderv1.PreviewRuleResponse{Repeats: e.Words()}
	for !e.Next.IsZero() && len(response.GetTimes()) < previewedTimes {
		at := e.nextAt(now)
		response.Times = append(response.Times, stamp(at))
		e.pass(at.In(now.Location()))
	}
	return response, nil
}

func (s *Service) revise(e *entry, d draft, now time.Time) error {
	if err := e.word(d.GetText(), d.GetNotes()); err != nil {
		return err
	}
	if err := s.place(e, d.GetZone()); err != nil {
		return err
	}
	start, exactly, err := startOf(d, now)
	if err != nil {
		return err
	}
	schedule, err := repeat.New(start, d.GetRule(), now.Location())
	if err != nil || schedule.Start.Equal(e.Start) && schedule.Rule == e.Rule {
		return err
	}
	if schedule.Rule == "" {
		if e.plan(schedule, exactly, now.Add(-grace)); e.Next.IsZero() {
			return errors.New("that time has already passed")
		}
	} else if e.plan(schedule.Without(e.Except...), exactly, now); e.Next.IsZero() {
		return errors.New("all of those times have already passed")
	}
	return nil
}

// place takes a zone on trust while Home Assistant is away, as its rooms may not be known.
func (s *Service) place(e *entry, zone string) error {
	if current := s.deps.House.Now(); zone != "" && zone != e.Zone && current != nil && current.Link().GetUp() {
		found := current.FindZone(zone)
		if found == nil {
			return fmt.Errorf("there is no room called %s", zone)
		}
		zone = found.GetId()
	}
	e.Zone = zone
	return nil
}

func startOf(d draft, now time.Time) (start, exactly time.Time, err error) {
	switch {
	case (d.GetAt() == nil) == (d.GetStart() == ""):
		return start, exactly, errors.New("a reminder needs one time")
	case d.GetAt() != nil:
		return wallclock.Reading(d.GetAt().AsTime(), now.Location()), d.GetAt().AsTime(), nil
	}
	if start, err = time.Parse(startLayout, d.GetStart()); err != nil {
		if start, err = time.Parse("2006-01-02T15:04", d.GetStart()); err != nil {
			return start, exactly, fmt.Errorf("%q is not a date and time such as 2027-03-11T07:00", d.GetStart())
		}
	}
	start = start.Truncate(time.Second)
	// In the second run of a repeated hour, a later reading has come once, and will come again.
	if ahead := start.Sub(wallclock.Reading(now, now.Location())); ahead > 0 && wallclock.FirstReached(start, now.Location()).Before(now) {
		exactly = now.Truncate(time.Second).Add(ahead)
	}
	return start, exactly, nil
}

func refusal(err error) error { return status.Error(codes.InvalidArgument, err.Error()) }
