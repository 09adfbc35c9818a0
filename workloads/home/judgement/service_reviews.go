package judgement

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

// ListTurnovers implements JudgementService. Like reviews, turnovers never change once made.
func (s *Service) ListTurnovers(_ context.Context, request *judgementv1.ListTurnoversRequest) (*judgementv1.ListTurnoversResponse, error) {
	response := &judgementv1.ListTurnoversResponse{}
	return response, s.read(func(moment) (err error) {
		response.Turnovers, response.NextPageToken, err = page.Of(request, page.Usual, s.turnovers.all(), func(t *judgementv1.Turnover) page.Key {
			return page.Newest(t.GetAt().AsTime(), "")
		})
		return err
	})
}

// ListReviews implements JudgementService.
func (s *Service) ListReviews(_ context.Context, request *judgementv1.ListReviewsRequest) (*judgementv1.ListReviewsResponse, error) {
	response := &judgementv1.ListReviewsResponse{}
	return response, s.read(func(moment) (err error) {
		response.Reviews, response.NextPageToken, err = page.Of(request, page.Usual, s.reviews.all(), func(r *judgementv1.Review) page.Key {
			return page.Newest(r.GetAt().AsTime(), r.GetId())
		})
		return err
	})
}

// ReportMiss implements JudgementService.
func (s *Service) ReportMiss(ctx context.Context, request *judgementv1.ReportMissRequest) (*judgementv1.ReportMissResponse, error) {
	happened, err := note("what happened", request.GetHappened())
	if err != nil {
		return nil, err
	}
	response := &judgementv1.ReportMissResponse{}
	return response, s.change(ctx, func(at moment) error {
		setting, device := at.setting(v1.WatchName(request.GetWatch())), request.GetDevice()
		if setting.Name == "" {
			var names []string
			for _, kind := range watch.Kinds {
				names = append(names, string(kind.Name))
			}
			return status.Errorf(codes.InvalidArgument, "there is no watch %q; choose from %s", request.GetWatch(), strings.Join(names, ", "))
		}
		if device != "" && at.house.Device(device) == nil {
			return status.Errorf(codes.InvalidArgument, "there is no device %q; nova discover lists them", device)
		}
		response.Review = s.reviewMiss(setting, device, happened, at)
		return nil
	})
}

// ListRules implements JudgementService.
func (s *Service) ListRules(context.Context, *judgementv1.ListRulesRequest) (*judgementv1.ListRulesResponse, error) {
	response := &judgementv1.ListRulesResponse{}
	return response, s.read(func(at moment) error {
		response.Rules, response.Spent, response.Allowance = s.rules(at), uint32(s.past(at).spent[""]), uint32(at.allowance())
		for _, p := range s.proposals.all() {
			if p.Decided.IsZero() {
				response.Proposals = append(response.Proposals, &judgementv1.Proposal{Id: p.id(), Text: p.Text, Why: p.Why})
			}
		}
		return nil
	})
}

func (s *Service) rule(id string, at moment) (*judgementv1.Rule, error) {
	rules := s.rules(at)
	if i := slices.IndexFunc(rules, func(rule *judgementv1.Rule) bool { return rule.GetId() == id && rule.GetReviewAt() != nil }); i >= 0 {
		return rules[i], nil
	}
	return nil, status.Errorf(codes.NotFound, "there is no permission or restriction %q", id)
}

// RenewRule implements JudgementService.
func (s *Service) RenewRule(ctx context.Context, request *judgementv1.RenewRuleRequest) (*judgementv1.RenewRuleResponse, error) {
	purpose, err := note("the purpose", request.GetPurpose())
	if err != nil {
		return nil, err
	}
	response := &judgementv1.RenewRuleResponse{}
	return response, s.change(ctx, func(at moment) (err error) {
		if _, err := s.rule(request.GetId(), at); err != nil {
			return err
		}
		renewed := &standing{Since: at.now, Purpose: purpose}
		if purpose == "" {
			renewed.Purpose = s.standings.get(request.GetId()).Purpose
		}
		s.standings.put(request.GetId(), renewed)
		response.Rule, err = s.rule(request.GetId(), at)
		return err
	})
}

// RemoveRule implements JudgementService.
func (s *Service) RemoveRule(ctx context.Context, request *judgementv1.RemoveRuleRequest) (*judgementv1.RemoveRuleResponse, error) {
	return &judgementv1.RemoveRuleResponse{}, s.change(ctx, func(at moment) error {
		rule, err := s.rule(request.GetId(), at)
		if err == nil && !rule.GetRemovable() {
			return status.Error(codes.FailedPrecondition, "that rule is in the Household, under spec.alerts; remove it there")
		}
		s.adjustments.remove(request.GetId())
		return err
	})
}

// DecideProposal implements JudgementService.
func (s *Service) DecideProposal(ctx context.Context, request *judgementv1.DecideProposalRequest) (*judgementv1.DecideProposalResponse, error) {
	return &judgementv1.DecideProposalResponse{}, s.change(ctx, func(at moment) error {
		p := s.proposals.get(request.GetId())
		if p == nil || !p.Decided.IsZero() {
			return status.Errorf(codes.NotFound, "no proposal %q awaits a decision", request.GetId())
		}
		p.Decided = at.now
		s.proposals.put(p.id(), p)
		if request.GetAccept() {
			s.accept(p.adjustment)
		}
		return nil
	})
}
