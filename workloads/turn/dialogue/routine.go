package dialogue

import (
	"context"

	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func (e *errand) routine(ctx context.Context, r *plan.Routine) {
	e.next.Memory = parse.Memory{}
	if r.Op != plan.OpStart {
		if said := e.stopRuns(ctx, &routinev1.CancelRunsRequest{Name: r.Name, All: r.Op == plan.OpCancelAll}); said != "" {
			e.undo.lasting = true
			e.tell(said)
		}
		return
	}
	switch response, err := e.routines.RunRoutine(ctx, &routinev1.RunRoutineRequest{RequestId: e.requestID(), Name: r.Name, Zone: e.utterance.Zone, Principal: e.utterance.Principal}); {
	case e.failed(err):
	case response.GetAlreadyRunning():
		e.tell(e.write.Say("routine.already", response.GetRun().GetDisplayName()))
	default:
		e.undo.stopsRun(&routinev1.CancelRunsRequest{Id: response.GetRun().GetId()})
		e.tell(e.write.Say("routine.started", response.GetRun().GetDisplayName()))
	}
}

// stopRuns returns what to say of it, or nothing when it has told of a failure.
func (e *errand) stopRuns(ctx context.Context, request *routinev1.CancelRunsRequest) string {
	response, err := e.routines.CancelRuns(ctx, request)
	if e.failed(err) {
		return ""
	}
	return e.write.Stopped(request.GetName(), response.GetCancelled())
}

// stopsRun has "undo" end a run. What its steps have done by then stays done.
func (r *reversal) stopsRun(request *routinev1.CancelRunsRequest) {
	r.later(func(ctx context.Context, e *errand) string {
		switch response, err := e.routines.CancelRuns(ctx, request); {
		case e.failed(err):
			return ""
		case len(response.GetCancelled()) == 0:
			return e.write.Say("routine.undo.late")
		default:
			return e.write.Say("routine.undo", response.GetCancelled()[0].GetDisplayName())
		}
	})
}

func (e *errand) reportRoutines(ctx context.Context, report *plan.Report) ([]string, error) {
	response, err := e.routines.ListRoutines(ctx, &routinev1.ListRoutinesRequest{})
	if err != nil {
		return nil, err
	}
	return e.write.Routines(report, response.GetRoutines()), nil
}
