package doctor

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
)

// Reach is how a diagnosis gets at a household.
type Reach struct {
	Home, Turn grpc.ClientConnInterface
}

// Diagnose runs every check. Whatever does not answer is a finding, never an error.
func Diagnose(ctx context.Context, reach Reach) *doctorv1.DiagnoseResponse {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var checks []*Check
	for _, conn := range []grpc.ClientConnInterface{reach.Home, reach.Turn} {
		found, err := doctorv1.NewExaminationServiceClient(conn).Examine(ctx, &doctorv1.ExamineRequest{})
		if checks = append(checks, found.GetChecks()...); err != nil {
			checks = append(checks, Workloads.Whole().Explained(status.Convert(err).Message(), "see nova status"))
		}
	}
	return Conclude(checks, "No workload checked it.")
}

// Conclude orders the findings, and gives each surface that has none the reason why.
func Conclude(checks []*Check, whyUnchecked string) *doctorv1.DiagnoseResponse {
	for _, id := range IDs {
		if !slices.ContainsFunc(checks, func(c *Check) bool { return c.GetId() == string(id) }) {
			checks = append(checks, id.Whole().Unchecked("%s", whyUnchecked))
		}
	}
	slices.SortStableFunc(checks, func(a, b *Check) int { return slices.Index(IDs, ID(a.GetId())) - slices.Index(IDs, ID(b.GetId())) })
	failed := slices.ContainsFunc(checks, func(c *Check) bool { return c.GetVerdict() == doctorv1.Verdict_VERDICT_FAILED })
	return &doctorv1.DiagnoseResponse{Passed: !failed, Checks: checks}
}
