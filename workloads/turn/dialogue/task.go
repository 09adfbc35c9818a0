package dialogue

import (
	"context"
	"slices"
	"strings"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	"nova.home.arpa/nova/workloads/turn/model"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	// resultSentences is how much of a result is read out.
	resultSentences = 8
	// titleWords is how much of a request names its task.
	titleWords = 10
)

// Model is the language model's client, which background tasks share with the turns.
func (d *Dialogue) Model() *model.Client { return d.model }

func (e *errand) task(ctx context.Context, t *plan.Task) {
	asker := &taskv1.Asker{Person: e.utterance.asker(ctx)}
	if !e.utterance.typed() {
		asker.Zone = e.utterance.Zone
	}
	e.next.Memory = parse.Memory{}
	if t.Op == plan.OpStart {
		_, err := e.tasks.StartTask(ctx, &taskv1.StartTaskRequest{Request: t.Request, Priority: t.Priority, RequestId: e.requestID(), Asker: asker})
		if !e.failed(err) {
			e.undo.lasting = true
			e.tell(e.write.Say("task.started"))
		}
		return
	}
	response, err := e.tasks.ListTasks(ctx, &taskv1.ListTasksRequest{Asker: asker})
	if e.failed(err) {
		return
	}
	all := response.GetTasks()
	open := slices.DeleteFunc(slices.Clone(all), func(t *taskv1.Task) bool { return t.GetEndedAt() != nil })
	e.next.foreign, e.next.onlyFor = true, asker.GetPerson()
	switch {
	case len(all) == 0 && response.GetUnavailable() != "":
		e.tell(e.write.Say("refused", response.GetUnavailable()))
	case t.Op == plan.OpStatus && len(all) > 0:
		e.tellTasks(all, open)
	case len(open) == 0:
		e.tell(e.write.Say("task.none"))
	case t.Op == plan.OpCancel:
		e.cancelTasks(ctx, asker, open[:1])
	default:
		e.cancelTasks(ctx, asker, open)
	}
}

// tellTasks gives the result that came last, unless that is older than what is under way, and then the rest.
func (e *errand) tellTasks(all, open []*taskv1.Task) {
	last := slices.MaxFunc(all, func(a, b *taskv1.Task) int { return a.GetEndedAt().AsTime().Compare(b.GetEndedAt().AsTime()) })
	if len(open) == 0 || last.GetEndedAt().AsTime().After(open[0].GetCreatedAt().AsTime()) {
		e.tell(e.write.Say("task.ended", titleOf(last)))
		e.tell(model.Speakable(last.GetResult(), resultSentences)...)
	}
	for _, t := range open {
		e.tell(e.write.Say(map[bool]string{false: "task.working", true: "task.waiting"}[t.GetState() == taskv1.State_STATE_WAITING], titleOf(t)))
	}
}

func (e *errand) cancelTasks(ctx context.Context, asker *taskv1.Asker, tasks []*taskv1.Task) {
	for _, t := range tasks {
		response, err := e.tasks.CancelTask(ctx, &taskv1.CancelTaskRequest{Id: t.GetId(), Asker: asker})
		if e.failed(err) {
			return
		}
		e.undo.lasting = true
		e.tell(e.write.Say("task.ended", titleOf(t)))
		e.tell(model.Speakable(response.GetTask().GetResult(), resultSentences)...)
	}
}

func titleOf(t *taskv1.Task) string {
	words := strings.Fields(t.GetRequest())
	return strings.TrimRight(strings.Join(words[:min(len(words), titleWords)], " "), ".,?!")
}
