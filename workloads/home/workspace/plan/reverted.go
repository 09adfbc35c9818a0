package plan

import (
	"fmt"
	"maps"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// Advice says what becomes of a change to a field that something outside Nova manages.
func Advice(record *resourcesv1.Record, claim *resourcesv1.Claim) string {
	switch manager := claim.GetManager(); manager {
	case "git":
		return fmt.Sprintf("A change is written to %s, which git tracks. Commit it there, or a checkout may undo it.", record.GetFile())
	case "Helm":
		return "The next Helm upgrade may undo a change. Make it in the chart too."
	case "kubectl apply":
		return "The next kubectl apply of its manifest may undo a change. Make it in the manifest too."
	default:
		return fmt.Sprintf("%s may undo a change within minutes. Make it in git instead.", manager)
	}
}

// reverted says whose work the change undoes, and who may undo the change.
func (p *planner) reverted() {
	returning := map[manifest.Key]bool{}
	for _, ref := range p.Preview.GetRemovedInWorkspace() {
		returning[manifest.KeyOf(ref)] = true
	}
	var recreated []string
	// managed holds, for each piece of advice, the objects that it is for.
	type managed struct {
		claim   *resourcesv1.Claim
		objects []string
	}
	byAdvice := map[string]managed{}
	for _, key := range p.touched {
		record := p.records[key]
		changed := changedFacts(record.GetObject(), p.after[key])
		if record.GetRefused() {
			p.warn(topicReverted, "This replaces a newer version of %s in %s, which Nova could not accept.", key, record.GetFile())
		}
		if !p.FromWorkspace {
			if returning[key] {
				recreated = append(recreated, key.String())
			}
			if undone := slices.DeleteFunc(slices.Clone(record.GetEdited()), func(path string) bool { return !slices.Contains(changed, path) }); len(undone) > 0 {
				p.warn(topicReverted, "This reverts what was set in the workspace for %s: %s.", key, listed(undone))
			}
		}
		advised := map[string]bool{}
		for _, claim := range record.GetClaims() {
			covered := p.after[key] == nil || slices.ContainsFunc(changed, func(path string) bool { return manifest.Covers(claim.GetField(), path) })
			if advice := Advice(record, claim); covered && !claim.GetFixed() && !advised[advice] {
				advised[advice], byAdvice[advice] = true, managed{claim, append(byAdvice[advice].objects, key.String())}
			}
		}
	}
	if len(recreated) > 0 {
		p.warn(topicReverted, "This brings back %s, which %s removed in the workspace.", listed(recreated), agreeing(recreated, "was", "were"))
	}
	for advice, m := range inOrder(byAdvice) {
		// A work tree undoes nothing by itself.
		manager := m.claim.GetManager()
		p.say(topicReverted, manager != "git", "%s %s managed by %s. %s", listed(m.objects), agreeing(m.objects, "is", "are"), manager, advice)
	}
}

func changedFacts(before, after *resourcesv1.Object) []string {
	old, fresh := manifest.Facts(before), manifest.Facts(after)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))
	return slices.DeleteFunc(paths, func(path string) bool { return old[path] == fresh[path] })
}
