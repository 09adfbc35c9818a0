package dialogue

import (
	"context"

	"nova.home.arpa/nova/workloads/turn/plan"
)

// leftUnanswered reports whether the words were a question that the parser, memory and the language
// model all had no answer to.
func (d *Dialogue) leftUnanswered(c Context, p plan.Plan) bool {
	return (!p.Understood() || p.Unanswered) && d.parser.Asks(c.utterance.Text)
}

// unanswered is the last resort for such a question. While the plan that it returns is Unanswered,
// Carry keeps the question as a gap.
func (d *Dialogue) unanswered(_ context.Context, _ Context, p plan.Plan) plan.Plan {
	p.Unanswered = true
	return p
}
