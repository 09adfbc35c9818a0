package dialogue

import (
	"context"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/model"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/reply"
	"nova.home.arpa/nova/workloads/turn/words"
)

// Guess is work done for the first words of a sentence.
type Guess struct {
	words []string
	head  *model.Head
}

// Speculate warms the language model for a sentence that begins with the context's words. It reads
// the house as given, and can reach neither home nor a loudspeaker. Without a model it returns nil.
func (d *Dialogue) Speculate(ctx context.Context, c Context) *Guess {
	if head := d.model.Warm(ctx, c.forModel()); head != nil {
		return &Guess{words: words.Texts(c.utterance.Text), head: head}
	}
	return nil
}

// Begins reports whether the text extends the guess's words exactly.
func (g *Guess) Begins(text string) bool {
	said := words.Texts(text)
	return g != nil && slices.Equal(g.words, said[:min(len(said), len(g.words))])
}

func (g *Guess) headFor(text string) *model.Head {
	if !g.Begins(text) {
		return nil
	}
	return g.head
}

// Foresee words the reply's first sentence as it will be if all goes well, or returns "". It is for
// synthesising ahead: what is said still comes from what happened.
func (d *Dialogue) Foresee(c Context) string {
	p, write := c.parsed().Plan, reply.Writer{Lang: d.lang, House: c.view, Now: c.utterance.Now}
	var sentences []string
	switch {
	case p.Rather != nil:
	case p.Ask != nil:
		return write.Ask(p.Ask)
	case len(p.Steps) == 0 || p.Steps[0].After > 0:
	case len(p.Steps[0].Actions) > 0:
		sentences = write.Outcomes(p.Steps[0], hopedFor(c.view, p.Steps[0].Actions))
	case p.Steps[0].Query != nil && !asksHome(p.Steps[0].Query):
		sentences = write.Answer(p.Steps[0].Query)
	}
	if len(sentences) == 0 {
		return ""
	}
	return sentences[0]
}

func hopedFor(view *house.House, actions []plan.Action) []*housev1.Outcome {
	outcomes := make([]*housev1.Outcome, len(actions))
	for i, a := range actions {
		device := view.Device(a.Device)
		outcomes[i] = &housev1.Outcome{Device: a.Device, Capability: a.Capability, Wanted: a.Value, Verdict: housev1.Verdict_VERDICT_VERIFIED}
		switch capability := house.Capability(device, a.Capability); {
		case house.WrongWay(device, a.Capability, a.Value) != "":
			outcomes[i].Verdict, outcomes[i].Reason = housev1.Verdict_VERDICT_REFUSED, house.WrongWay(device, a.Capability, a.Value)
		case house.NeedsTap(capability, a.Value):
			outcomes[i].Verdict = housev1.Verdict_VERDICT_NEEDS_APPROVAL
		case !device.GetAvailable():
			outcomes[i].Verdict = housev1.Verdict_VERDICT_UNREACHABLE
		case house.Holds(capability, a.Value):
			outcomes[i].Verdict = housev1.Verdict_VERDICT_ALREADY
		}
	}
	return outcomes
}

// TellTime answers words that ask the time and nothing more, and returns "" for any others. It has no
// side effects.
func (d *Dialogue) TellTime(c Context) string {
	if steps := c.parsed().Plan.Steps; !c.understood() || len(steps) != 1 || steps[0].Query == nil || steps[0].Query.Kind != plan.AskTime {
		return ""
	}
	return d.Foresee(c)
}
