package judgement

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/message"
)

// lastToldWithin is how long "that was a false alarm" can mean the last alert.
const lastToldWithin = time.Hour

// Watch implements JudgementService.
func (s *Service) Watch(_ *judgementv1.WatchRequest, stream judgementv1.JudgementService_WatchServer) error {
	sees := viewerOf(stream.Context())
	var sent *judgementv1.WatchResponse
	for {
		b, posted := s.board.Get()
		alarms, alarmed := s.sentinel.alarms.Get()
		testing, tested := s.testing.Get()
		if response := s.watchResponse(b, alarms, testing, sees); sent == nil || !proto.Equal(sent, response) {
			if err := stream.Send(response); err != nil {
				return err
			}
			sent = response
		}
		select {
		case <-stream.Context().Done():
			return nil
		case <-posted:
		case <-alarmed:
		case <-tested:
		}
	}
}

// ListAlerts implements JudgementService.
func (s *Service) ListAlerts(ctx context.Context, request *judgementv1.ListAlertsRequest) (*judgementv1.ListAlertsResponse, error) {
	response, sees := &judgementv1.ListAlertsResponse{}, viewerOf(ctx)
	return response, s.read(func(at moment) (err error) {
		matters := slices.DeleteFunc(s.matters.all(), func(m *matter) bool { return !sees(m) })
		matters, response.NextPageToken, err = page.Of(request, page.Usual, matters, func(m *matter) page.Key { return page.Newest(m.Began, m.ID) })
		for _, m := range matters {
			response.Alerts = append(response.Alerts, m.alert(at))
		}
		return err
	})
}

func (s *Service) find(ctx context.Context, id string) (*matter, error) {
	if m := s.matters.get(id); m != nil && viewerOf(ctx)(m) {
		return m, nil
	}
	return nil, status.Errorf(codes.NotFound, "there is no alert %q", id)
}

func (s *Service) lastTold(at moment) (last *matter, err error) {
	for _, m := range s.matters.all() {
		if !m.private() && at.now.Sub(m.TellingAt) < lastToldWithin && (last == nil || m.TellingAt.After(last.TellingAt)) {
			last = m
		}
	}
	if last == nil {
		return nil, status.Error(codes.NotFound, "there has been no alert in the last hour")
	}
	return last, nil
}

func isToken(ctx context.Context) bool { return rpc.Visitor(ctx).GetToken() != "" }

func (s *Service) hush(ctx context.Context, id string) bool {
	return !isToken(ctx) && s.sentinel.hush(ctx, id)
}

// mayBeSettled keeps what is grave and still so from a television's words, and from a program, which cannot have looked.
func (m *matter) mayBeSettled(ctx context.Context) error {
	if m.Stakes >= budget.High && m.Ended.IsZero() && (isToken(ctx) || rpc.Caller(ctx).Role == pki.Turn) {
		return status.Error(codes.FailedPrecondition, "its sensor is still on, so please look, and then mark it on a screen")
	}
	return nil
}

// MarkAlert implements JudgementService.
func (s *Service) MarkAlert(ctx context.Context, request *judgementv1.MarkAlertRequest) (*judgementv1.MarkAlertResponse, error) {
	mark := request.GetMark()
	if mark != judgementv1.Mark_MARK_RIGHT && mark != judgementv1.Mark_MARK_WRONG {
		return nil, status.Error(codes.InvalidArgument, "set mark to MARK_RIGHT or MARK_WRONG")
	}
	if mark == judgementv1.Mark_MARK_WRONG {
		s.hush(ctx, request.GetId())
	}
	response := &judgementv1.MarkAlertResponse{}
	return response, s.change(ctx, func(at moment) error {
		s.recordAlarms(at)
		m, err := s.find(ctx, request.GetId())
		if request.GetId() == "" {
			m, err = s.lastTold(at)
		}
		if err != nil {
			return err
		}
		if err := m.mayBeSettled(ctx); err != nil && (mark == judgementv1.Mark_MARK_WRONG || isToken(ctx)) {
			return err
		}
		if mark == judgementv1.Mark_MARK_WRONG {
			s.hush(ctx, m.ID)
		}
		s.mark(m, mark, at)
		s.withdraw(ctx, m)
		response.Alert = m.alert(at)
		return nil
	})
}

// DismissAlert implements JudgementService.
func (s *Service) DismissAlert(ctx context.Context, request *judgementv1.DismissAlertRequest) (*judgementv1.DismissAlertResponse, error) {
	if s.hush(ctx, request.GetId()) {
		return &judgementv1.DismissAlertResponse{}, nil
	}
	return &judgementv1.DismissAlertResponse{}, s.change(ctx, func(moment) error {
		m, err := s.find(ctx, request.GetId())
		if err == nil {
			err = m.mayBeSettled(ctx)
		}
		if err == nil {
			m.Dismissed = true
			s.matters.put(m.ID, m)
			s.withdraw(ctx, m)
		}
		return err
	})
}

// ApproveOffer implements JudgementService.
func (s *Service) ApproveOffer(ctx context.Context, request *judgementv1.ApproveOfferRequest) (*judgementv1.ApproveOfferResponse, error) {
	if isToken(ctx) {
		return nil, status.Error(codes.PermissionDenied, "no token may approve; an adult must, signed in or with their PIN")
	}
	response := &judgementv1.ApproveOfferResponse{}
	return response, s.change(ctx, func(at moment) error {
		m, err := s.find(ctx, request.GetId())
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(m.alert(at).GetOffers(), func(offer *judgementv1.Offer) bool { return offer.GetKind() == request.GetKind() }) {
			return status.Error(codes.FailedPrecondition, "that alert has no such offer; it may be over, or someone has taken it")
		}
		if !(budget.Keys{Approval: true, Reasoning: len(s.degraded()) == 0, Sensors: established(m.Grounds), Consent: m.isAlarm()}).Open(budget.Act) {
			return status.Error(codes.FailedPrecondition, "Nova is degraded and no sensor bears this out, so a tap alone is not enough; use the controls")
		}
		if request.GetKind() == judgementv1.OfferKind_OFFER_KIND_RUN_ROUTINE {
			response.Result = s.runRoutine(ctx, m, at)
			return nil
		}
		receipt, err := s.deps.Send(ctx, m.message(message.To{Everyone: true}, keyPrefix+m.ID+"/everyone", []string{m.Advice}))
		if err != nil {
			return status.Errorf(codes.Unavailable, "the message was not sent: %v", err)
		}
		response.Result = at.reached(receipt)
		m.Shared, m.Done = true, append(m.Done, response.GetResult())
		s.matters.put(m.ID, m)
		return nil
	})
}

// SetQuiet implements JudgementService.
func (s *Service) SetQuiet(ctx context.Context, request *judgementv1.SetQuietRequest) (*judgementv1.SetQuietResponse, error) {
	length := request.GetDuration().AsDuration()
	if length < 0 || length > longestQuiet {
		return nil, status.Error(codes.InvalidArgument, "the quiet mode lasts for a day at most")
	}
	response := &judgementv1.SetQuietResponse{}
	return response, s.change(ctx, func(at moment) error {
		var until time.Time
		if length > 0 {
			until = at.now.Add(length)
		}
		s.editDiary(func(d *diary) { d.QuietUntil = until })
		response.Until = stamp(until)
		return nil
	})
}

// GetSummary implements JudgementService.
func (s *Service) GetSummary(ctx context.Context, _ *judgementv1.GetSummaryRequest) (*judgementv1.GetSummaryResponse, error) {
	response := &judgementv1.GetSummaryResponse{}
	return response, s.read(func(at moment) error {
		response.Summary = s.summary(at, viewerOf(ctx))
		return nil
	})
}
