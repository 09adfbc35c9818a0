package dialogue

import (
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// reworded parses the model's wording of a request, so that the facts come from home and never from
// the model. Only a question, a new reminder or a fact is taken: any other change would skip the checks on
// the model's actions.
func (d *Dialogue) reworded(c Context, text string) plan.Plan {
	u := c.utterance
	result := d.parser.Parse(parse.Input{Text: text, House: c.view, Zone: u.Zone, Now: u.Now})
	p := result.Plan
	p.Tier = plan.TierModel
	if !result.Accounted || p.Undo || p.Rather != nil && p.Rather.Changes() {
		return plan.Plan{Tier: plan.TierModel}
	}
	if p.Ask != nil && p.Ask.Quoted != "" && (p.Ask.For == plan.MissingWhen || p.Ask.For == plan.MissingTime) {
		return p
	}
	if len(p.Steps) == 1 {
		// A fact is only offered, and must be made of what the speaker said, whatever else the model read.
		if m := p.Steps[0].Memory; m != nil && m.Op == plan.Teach && fact.English().From(m.Text, u.Text) {
			m.Unasked = true
			return p
		}
		if step := p.Steps[0]; step.Report != nil || step.Query != nil || step.Reminder != nil && step.Reminder.Op == plan.OpStart {
			return p
		}
	}
	return plan.Plan{Tier: plan.TierModel}
}
