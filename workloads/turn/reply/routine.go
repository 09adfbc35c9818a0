package reply

import (
	"slices"
	"time"

	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// Stopped tells of the runs that were ended. Name is the routine that was asked for, if one was.
func (w Writer) Stopped(name string, runs []*routinev1.Run) string {
	names := make([]string, len(runs))
	for i, run := range runs {
		names[i] = run.GetDisplayName()
	}
	switch {
	case len(runs) > 0:
		return w.Say("routine.stopped", w.list(names, "and", maxNames))
	case name != "":
		return w.Say("routine.idle", w.name(plan.KindRoutine+"."+name))
	}
	return w.Say("routine.none.running")
}

// Routines says which routines there are, which of them run, for how long, or when one next will.
func (w Writer) Routines(report *plan.Report, routines []*routinev1.Routine) []string {
	if len(routines) == 0 {
		return []string{w.Say("routine.none")}
	}
	if at := slices.IndexFunc(routines, func(r *routinev1.Routine) bool { return r.GetName() == report.Subject }); at >= 0 {
		return []string{w.routine(report.Topic, routines[at])}
	}
	var names, each []string
	for _, routine := range routines {
		if report.Topic == plan.Routines || running(routine) {
			names, each = append(names, routine.GetDisplayName()), append(each, w.routine(report.Topic, routine))
		}
	}
	switch be := map[bool]string{true: "is", false: "are"}[len(names) == 1]; {
	case report.Topic == plan.Routines:
		return []string{w.Say("routine.all", w.count(len(names), "routine"), w.list(names, "and", maxItems))}
	case len(names) == 0:
		return []string{w.Say("routine.none.running")}
	case report.Topic == plan.RunLeft:
		return each[:min(len(each), maxNames)]
	default:
		return []string{w.Say("routine.running", w.list(names, "and", maxNames), w.Lang.Say(be))}
	}
}

func running(routine *routinev1.Routine) bool {
	return routine.GetLastRun().GetState() == routinev1.RunState_RUN_STATE_RUNNING
}

func (w Writer) routine(topic plan.Topic, routine *routinev1.Routine) string {
	name := routine.GetDisplayName()
	steps := routine.GetLastRun().GetSteps()
	waiting := slices.IndexFunc(steps, func(step *routinev1.Step) bool {
		return step.GetState() == routinev1.StepState_STEP_STATE_RUNNING && step.GetUntil().AsTime().After(w.Now)
	})
	switch {
	case topic == plan.RunLeft && running(routine) && waiting >= 0:
		key := map[bool]string{true: "routine.waiting", false: "routine.waiting.then"}[waiting == len(steps)-1]
		return w.Say(key, name, w.Duration(steps[waiting].GetUntil().AsTime().Sub(w.Now).Round(time.Second)))
	case topic == plan.NextRun && routine.GetNextRunAt() != nil:
		return w.Say("routine.next", name, w.moment(routine.GetNextRunAt().AsTime()))
	case topic == plan.NextRun:
		return w.Say("routine.untimed", name)
	case running(routine):
		return w.Say("routine.running", name, w.Lang.Say("is"))
	}
	return w.Say("routine.idle", name)
}
