package phone

import (
	"cmp"
	"context"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
)

// say counts as heard, like all that goes through turn.
func (p *Phones) say(ctx context.Context, asked request) (answer, error) {
	if asked.fields["text"] == "" {
		return answer{}, unclear("I didn't get any words. Send them as the field text.")
	}
	said, err := p.deps.Turn.Say(ctx, &turnv1.SayRequest{Text: asked.fields["text"], Zone: asked.fields["zone"], RequestId: asked.id})
	if err != nil {
		return answer{}, err
	}
	trace := said.GetTurn().GetTrace()
	return answer{
		Speech: cmp.Or(said.GetTurn().GetReply(), "I have no answer to that."),
		OK:     trace.GetEnding() == turnv1.Ending_ENDING_ANSWERED && !slices.ContainsFunc(trace.GetOutcomes(), func(o *housev1.Outcome) bool { return !confirmed(o) }),
	}, nil
}
