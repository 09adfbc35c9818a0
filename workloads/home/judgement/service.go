package judgement

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const longestNote = 500

var (
	byHand  = []pki.Role{pki.Dashboard, pki.CLI}
	byWords = []pki.Role{pki.Dashboard, pki.CLI, pki.Turn}
)

// Callers says who may use the service. Words can ask, mark and quieten, and approve nothing.
var Callers = rpc.Callers{
	judgementv1.JudgementService_Watch_FullMethodName:          byHand,
	judgementv1.JudgementService_ListAlerts_FullMethodName:     byHand,
	judgementv1.JudgementService_MarkAlert_FullMethodName:      byWords,
	judgementv1.JudgementService_DismissAlert_FullMethodName:   byHand,
	judgementv1.JudgementService_ApproveOffer_FullMethodName:   byHand,
	judgementv1.JudgementService_TestAlarm_FullMethodName:      byHand,
	judgementv1.JudgementService_SetQuiet_FullMethodName:       byWords,
	judgementv1.JudgementService_GetSummary_FullMethodName:     byWords,
	judgementv1.JudgementService_ListTurnovers_FullMethodName:  byHand,
	judgementv1.JudgementService_ListSources_FullMethodName:    byHand,
	judgementv1.JudgementService_ClearSource_FullMethodName:    byHand,
	judgementv1.JudgementService_ListReviews_FullMethodName:    byHand,
	judgementv1.JudgementService_ReportMiss_FullMethodName:     byHand,
	judgementv1.JudgementService_ListRules_FullMethodName:      byHand,
	judgementv1.JudgementService_RenewRule_FullMethodName:      byHand,
	judgementv1.JudgementService_RemoveRule_FullMethodName:     byHand,
	judgementv1.JudgementService_DecideProposal_FullMethodName: byHand,
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) {
	judgementv1.RegisterJudgementServiceServer(server, s)
}

// read runs a call between looks.
func (s *Service) read(call func(moment) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, ready := s.deps.moment()
	if !ready {
		return status.Error(codes.Unavailable, "home is waiting for the household's manifests")
	}
	s.index = watch.IndexOf(at.house, s.index)
	return call(at)
}

// change is read, for a call whose work is then stored and shown.
func (s *Service) change(ctx context.Context, call func(moment) error) error {
	return s.read(func(at moment) error {
		if err := call(at); err != nil {
			return err
		}
		s.decide(at)
		s.save(ctx)
		s.publish(at)
		s.stir()
		if s.unstored != nil {
			return status.Errorf(codes.FailedPrecondition, "that holds for now, but a restart would undo it, since it cannot be stored: %v", s.unstored)
		}
		return nil
	})
}

// note trims what someone wrote in a field.
func note(field, text string) (string, error) {
	if text = strings.TrimSpace(text); utf8.RuneCountInString(text) > longestNote {
		return "", status.Errorf(codes.InvalidArgument, "%s can be at most %d characters long", field, longestNote)
	}
	return text, nil
}

// Judge adds to the Household's verdict what its alerts name that is not there.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	at, ready := s.deps.moment()
	if verdict.GetKind() != v1.KindHousehold || !ready || !verdict.GetReady() {
		return
	}
	if missing := at.missing(); missing != "" {
		verdict.Message = strings.TrimPrefix(verdict.GetMessage()+"; spec.alerts names "+missing+", which is not there", "; ")
	}
}

func (at moment) missing() string {
	devices := slices.Clone(at.SleepSigns)
	for _, declared := range at.Watches {
		if declared.Routine != "" && !slices.ContainsFunc(at.Spec.Routines, func(r v1.Routine) bool { return r.Name == declared.Routine }) {
			return "the Routine " + declared.Routine
		}
		if declared.Name != v1.WatchMonitor {
			devices = append(devices, declared.Ignore...)
		}
	}
	if i := slices.IndexFunc(devices, func(id string) bool { return at.house.Device(id) == nil }); i >= 0 && at.HasEntities {
		return "the device " + devices[i]
	}
	if at.SummaryZone != "" && at.HasEntities && at.house.Zone(at.SummaryZone) == nil {
		return "the zone " + at.SummaryZone
	}
	return ""
}

// Purge takes a person from the monitors' news that was for them, and erases what was for them alone.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	err = s.change(ctx, func(moment) error {
		for id, m := range s.matters.records {
			if !slices.Contains(m.For, person) {
				continue
			}
			count++
			m.For = slices.DeleteFunc(slices.Clone(m.For), func(other string) bool { return other == person })
			if s.matters.put(id, m); len(m.For) == 0 {
				s.matters.remove(id)
				delete(s.open, m.Key())
			}
		}
		return nil
	})
	return count, err
}
