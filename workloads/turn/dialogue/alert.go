package dialogue

import (
	"context"

	"google.golang.org/protobuf/types/known/durationpb"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func (e *errand) alert(ctx context.Context, a *plan.Alert) {
	// An alert may name any gadget, also one that speech does not reach and whose name nobody has looked at.
	e.next.Memory, e.next.foreign = parse.Memory{}, true
	switch a.Op {
	case plan.Summarise:
		if response, err := e.alerts.GetSummary(ctx, &judgementv1.GetSummaryRequest{}); !e.failed(err) {
			e.tell(e.write.Summary(response.GetSummary())...)
		}
		return
	case plan.MarkRight, plan.MarkWrong:
		request := &judgementv1.MarkAlertRequest{Mark: judgementv1.Mark_MARK_RIGHT}
		if a.Op == plan.MarkWrong {
			request.Mark = judgementv1.Mark_MARK_WRONG
		}
		response, err := e.alerts.MarkAlert(ctx, request)
		if e.failed(err) {
			return
		}
		e.tell(e.write.Say("alert."+string(a.Op)), response.GetAlert().GetText())
	case plan.KeepQuiet, plan.SpeakUp:
		response, err := e.alerts.SetQuiet(ctx, &judgementv1.SetQuietRequest{Duration: durationpb.New(a.Length)})
		if e.failed(err) {
			return
		}
		e.tell(e.write.Quiet(response.GetUntil()))
	}
	e.undo.lasting = true
}
