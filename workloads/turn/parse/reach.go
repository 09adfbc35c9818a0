package parse

import (
	"slices"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

var taskKeys = map[plan.Op]string{plan.OpStatus: "task.status", plan.OpCancel: "task.cancel", plan.OpCancelAll: "task.cancel_all"}

// reach reads a request for a search or about a background task. It comes before the other grammars,
// since the words that it passes on may be anything.
func (r *reader) reach(words []language.Word) (out outcome) {
	// A courtesy's last word may be the request's first, as "look" is.
	core := r.trim(words)
	first := slices.IndexFunc(words, func(w language.Word) bool { return w == core[0] })
	_ = out.improve(r.reachBare(core)) || first > 0 && out.improve(r.reachBare(words[first-1:first+len(core)]))
	return out
}

func (r *reader) reachBare(core []language.Word) (out outcome) {
	for _, op := range []plan.Op{plan.OpStatus, plan.OpCancel, plan.OpCancelAll} {
		if r.lang.Is(taskKeys[op], core) {
			return closed(done(plan.Step{Task: &plan.Task{Op: op}}))
		}
	}
	if r.lang.Match("lookup", core, func(slots language.Slots) bool {
		out = done(plan.Step{Lookup: r.said(slots["text"])})
		return true
	}) {
		return out
	}
	var priority taskv1.Priority
	for _, pace := range []struct {
		key      string
		priority taskv1.Priority
	}{{"task.urgent", taskv1.Priority_PRIORITY_HIGH}, {"task.leisurely", taskv1.Priority_PRIORITY_LOW}} {
		r.lang.Match(pace.key, core, func(slots language.Slots) bool {
			core, priority = slots["text"], pace.priority
			return true
		})
	}
	start := func(request []language.Word) bool {
		out = done(plan.Step{Task: &plan.Task{Op: plan.OpStart, Request: r.said(request), Priority: priority}})
		return true
	}
	if !r.lang.Match("task.start", core, func(slots language.Slots) bool { return start(slots["text"]) }) && r.lang.Is("task.whole", core) {
		start(core)
	}
	return out
}
