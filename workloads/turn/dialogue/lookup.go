package dialogue

import (
	"context"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	lookupv1 "nova.home.arpa/nova/api/proto/nova/lookup/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// lookUpUnanswered tries the web for a question that nothing else could answer. It comes when the turn
// is sure to go ahead, so that neither a shadowed turn nor one that is said again sends anything out.
// It reports whether that made the reply.
func (e *errand) lookUpUnanswered(ctx context.Context, p *plan.Plan) bool {
	if !p.Unanswered || e.utterance.Uncalled {
		return false
	}
	response, err := e.lookups.LookUp(ctx, &lookupv1.LookUpRequest{Question: e.utterance.Text, Asker: e.utterance.asker(ctx)})
	if refusal := response.GetRefusal(); refusal != lookupv1.Refusal_REFUSAL_UNSPECIFIED && refusal != lookupv1.Refusal_REFUSAL_TOO_MANY || err != nil && !searchFailed(err) {
		return false
	}
	if e.answer != nil {
		// Leaving its answer hangs up on the model.
		for range e.answer {
			break
		}
		e.answer = nil
	}
	p.Unanswered = !e.tellFinding(ctx, e.utterance.Text, response, err)
	return true
}

// lookUp searches for words that were given for that.
func (e *errand) lookUp(ctx context.Context, query string) {
	response, err := e.lookups.LookUp(ctx, &lookupv1.LookUpRequest{Question: query, Asker: e.utterance.asker(ctx)})
	if searchFailed(err) || !e.failed(err) {
		e.tellFinding(ctx, query, response, err)
	}
}

func searchFailed(err error) bool { return status.Code(err) == codes.Aborted }

// tellFinding reports whether there was an answer. Code names the source, so that no model can leave it out.
func (e *errand) tellFinding(ctx context.Context, question string, response *lookupv1.LookUpResponse, err error) bool {
	if err != nil {
		e.fails("lookup.down")
		return false
	}
	if refusal := response.GetRefusal(); refusal != lookupv1.Refusal_REFUSAL_UNSPECIFIED {
		e.tell(e.write.Say("lookup." + strings.ToLower(strings.TrimPrefix(refusal.String(), "REFUSAL_"))))
		return false
	}
	e.next.Memory, e.next.foreign = parse.Memory{}, true
	switch finding := e.model.Ground(ctx, e.settings, question, response.GetResults()); {
	case finding.Source == "":
		e.tell(e.write.Say("lookup.nothing"))
		return false
	case finding.Quoted:
		e.tell(e.write.Say("lookup.quoted", finding.Source))
		e.tell(finding.Sentences...)
	default:
		e.tell(finding.Sentences...)
		e.tell(e.write.Say("lookup.source", finding.Source))
	}
	return true
}
