package dialogue

import (
	"context"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// performHeld carries out a plan that outside text had a part in. Home enforces the rule by the mark
// on each call; this words it, and sees that the plan steers no later turn.
func (e *errand) performHeld(ctx context.Context, p plan.Plan) {
	// Only a device's action, now, can wait for a tap. A question back would be answered by an unmarked turn.
	untappable := func(step plan.Step) bool { return step.Changes() && (len(step.Actions) == 0 || step.After > 0) }
	switch {
	case p.Problem != nil:
		e.refuses(p.Problem)
	case p.Ask != nil || slices.ContainsFunc(p.Steps, untappable):
		e.tell(e.write.Say("outside.refused"))
	default:
		e.perform(rpc.WithOutsideText(ctx), p)
		if slices.ContainsFunc(e.Executed.GetOutcomes(), func(o *housev1.Outcome) bool { return o.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL }) {
			e.sentences = append([]string{e.write.Say("outside.held")}, e.sentences...)
		}
	}
	e.next.Memory, e.next.foreign = parse.Memory{}, true
}
