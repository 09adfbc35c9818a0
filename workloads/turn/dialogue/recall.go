package dialogue

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/model"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

const (
	// memoryPatience is how long a turn that can do without memory waits for it.
	memoryPatience = 1500 * time.Millisecond
	// maxTold is how many memories one reply tells.
	maxTold = 4
)

// teller says whose the words are. A word or two cannot be told by its voice, so when they follow a
// turn that was one person's business, and were not another's, vouched names that person.
func (d *Dialogue) teller(ctx context.Context, u Utterance, vouched string) *memoryv1.Teller {
	voice := u.Voice.Await(ctx, speakers.BeforeTelling).Voice
	voice.Presumed = voice.Presumed && voice.Person != vouched
	_, signedIn := rpc.CutVoice(u.Principal)
	return &memoryv1.Teller{Principal: rpc.WithVoice(signedIn, voice), VoicesKnown: d.speakers.On() && d.speakers.Roster.Now().GetEnrolled()}
}

func (d *Dialogue) consultMemory(ctx context.Context, c Context, purpose memoryv1.Purpose, m *plan.Memory, documents bool) (*memoryv1.ConsultResponse, error) {
	request := &memoryv1.ConsultRequest{Teller: d.teller(ctx, c.utterance, ""), Purpose: purpose, Text: m.Text, Ids: m.About.IDs, Former: m.Former, WithDocuments: documents}
	if !m.From.IsZero() {
		request.From, request.Until = timestamppb.New(m.From), timestamppb.New(m.Until)
	}
	ctx, cancel := context.WithTimeout(ctx, memoryPatience)
	defer cancel()
	return d.memories.Consult(ctx, request)
}

// loose reports whether the parser has no answer of its own, or only the calendar's or a device's room.
// Nothing else is put to memory, so a command never waits for it, and no fact stands in for a reading.
func (c Context) loose() bool {
	result := c.parsed()
	if !result.Accounted || result.Plan.Problem != nil || len(result.Plan.Steps) != 1 {
		return !result.Accounted || result.Plan.Problem != nil
	}
	step := result.Plan.Steps[0]
	if step.Query != nil && step.Query.Kind == plan.AskWhere {
		return !slices.ContainsFunc(step.Devices(), func(id string) bool { return c.view.Device(id).GetKind() == house.KindPerson })
	}
	return step.Report != nil && step.Report.Topic == plan.Event
}

// fromMemory answers a question from memory, or offers to keep a statement, where the parser could do neither.
func (d *Dialogue) fromMemory(ctx context.Context, c Context, result parse.Result) (plan.Plan, bool) {
	if d.memories == nil || !c.loose() {
		return plan.Plan{}, false
	}
	var m *plan.Memory
	if d.parser.Asks(c.utterance.Text) {
		m = d.recalled(ctx, c)
	} else if !result.Accounted {
		m = d.worthKeeping(ctx, c)
	}
	if m == nil {
		return plan.Plan{}, false
	}
	if steps := result.Plan.Steps; result.Accounted && len(steps) == 1 && !m.Past() && (steps[0].Report == nil || d.knows(ctx, c, steps[0].Report)) {
		if len(m.Found.GetMemories()) == 0 {
			return plan.Plan{}, false
		}
		m.Also = steps[0].Report
	}
	return plan.Plan{Tier: plan.TierParser, Steps: []plan.Step{{Memory: m}}}, true
}

func (d *Dialogue) recalled(ctx context.Context, c Context) *plan.Memory {
	ask := func(m *plan.Memory, documents bool) bool {
		m.Found, _ = d.consultMemory(ctx, c, memoryv1.Purpose_PURPOSE_ANSWER, m, documents) // Without memory, the model may still know.
		return len(m.Found.GetMemories())+len(m.Found.GetExcerpts()) > 0
	}
	past := d.parser.Past(c.utterance.Text, c.utterance.Now)
	if past != nil && ask(past, false) {
		return past
	}
	// A model makes a better answer of a document than a quotation does.
	if m := (&plan.Memory{Op: plan.Recall, Text: c.utterance.Text}); ask(m, !model.Available(c.settings)) {
		return m
	}
	if past != nil && ask(&plan.Memory{Text: past.Text}, false) {
		return past
	}
	return nil
}

// worthKeeping finds something that the speaker says of themselves, or that changes a known fact.
func (d *Dialogue) worthKeeping(ctx context.Context, c Context) *plan.Memory {
	text := d.parser.Statement(c.utterance.Text)
	said := fact.English().Read(text, "")
	lasting := fact.English().Lasting(said)
	if c.utterance.Uncalled || said.Subject == "" || said.Pointing || !lasting && said.Predicate == fact.Note {
		return nil
	}
	teller := d.teller(ctx, c.utterance, "")
	ctx, cancel := context.WithTimeout(ctx, memoryPatience)
	defer cancel()
	trial, err := d.memories.Teach(ctx, &memoryv1.TeachRequest{Teller: teller, Draft: &memoryv1.Draft{Text: text}, Trial: true})
	if err != nil || trial.GetKnown() || len(trial.GetSuperseded()) == 0 && (!lasting || trial.GetMemory().GetPerson() == "") {
		return nil
	}
	return &plan.Memory{Op: plan.Teach, Text: text, Unasked: true}
}

// informed adds what memory has on the words to a request for the model. Documents are for questions
// alone, since they would hold a command for a tap.
func (d *Dialogue) informed(ctx context.Context, c Context) (model.Request, *plan.Drawn) {
	request := c.forModel()
	if d.memories == nil {
		return request, nil
	}
	found, _ := d.consultMemory(ctx, c, memoryv1.Purpose_PURPOSE_PROMPT, &plan.Memory{Text: request.Text}, d.parser.Asks(request.Text)) // The model can do without.
	if request.Recalled = model.Recall(found); request.Recalled.Empty() {
		return request, nil
	}
	request.Outside = request.Outside || request.Recalled.Outside
	if request.Recalled.Personal {
		return request, &plan.Drawn{Person: found.GetAsker()}
	}
	return request, &plan.Drawn{}
}

// quotes keeps a reply that has memories in it out of the record, where forgetting could not reach
// it. One person's are kept from the next speaker too, and outside text from the model.
func (e *errand) quotes(memories ...*memoryv1.Memory) {
	e.next.remembered = true
	for _, m := range memories {
		origin := m.GetProvenance().GetOrigin()
		e.next.foreign = e.next.foreign || origin == memoryv1.Origin_ORIGIN_OUTSIDE || origin == memoryv1.Origin_ORIGIN_AGENT
		e.keepsFor(m.GetPerson())
	}
}

func (e *errand) keepsFor(person string) {
	if person != "" {
		e.next.onlyFor, e.next.foreign, e.Sample = person, true, true
	}
}

// recall tells what memory has on a question or a topic.
func (e *errand) recall(ctx context.Context, m *plan.Memory) {
	found := m.Found
	if found == nil {
		var err error
		purpose := map[plan.MemoryOp]memoryv1.Purpose{plan.Recall: memoryv1.Purpose_PURPOSE_ANSWER, plan.Survey: memoryv1.Purpose_PURPOSE_SURVEY}[m.Op]
		if found, err = e.consultMemory(ctx, e.Context, purpose, m, m.Op == plan.Survey); e.failed(err) {
			return
		}
	}
	all := found.GetMemories()
	told := all[:min(len(all), maxTold)]
	e.quotes(told...)
	answer := plan.Answer{Question: cmp.Or(m.About.Question, e.utterance.Text), IDs: m.About.IDs, Person: cmp.Or(m.About.Person, e.next.onlyFor)}
	for _, memory := range told {
		if m.Past() {
			e.tell(e.write.Was(memory, found.GetAsker()))
		} else {
			e.tell(e.write.Memory(memory, found.GetAsker(), found.GetCalled())...)
		}
		if m.About.IDs == nil {
			answer.IDs = append(answer.IDs, memory.GetId())
		}
	}
	switch excerpts := found.GetExcerpts(); {
	case len(all) > len(told):
		e.tell(e.write.Say("memory.more"))
	case len(all) > 0:
	case len(excerpts) > 0:
		if e.next.foreign = true; excerpts[0].GetPersonal() {
			e.keepsFor(found.GetAsker())
			answer.Person = found.GetAsker()
		}
		e.tell(e.write.Say("memory.document", excerpts[0].GetDocument(), excerpts[0].GetText()))
	case m.Past():
		e.tell(e.write.Say("memory.then.none"))
	case m.Text == "":
		e.tell(e.write.Say("memory.none.all"))
	default:
		e.tell(e.write.Say("memory.none"))
	}
	if m.Also != nil {
		sentences, _ := e.consult(ctx, m.Also) // The fact is an answer by itself.
		e.tell(sentences...)
	}
	e.next.Memory = parse.Memory{Answer: answer}
}

// looksBack leaves in the conversation what a correction of this turn would need, and keeps a gap or
// a warning if it went wrong.
func (e *errand) looksBack(ctx context.Context, p plan.Plan) {
	if e.next.Named = e.named; p.Drawn != nil {
		e.next.remembered = true
		e.keepsFor(p.Drawn.Person)
	}
	if slices.ContainsFunc(p.Steps, func(s plan.Step) bool {
		return s.Memory != nil && (s.Memory.Op != plan.Name || s.Memory.Given) || s.Social == plan.Repeat
	}) {
		return
	}
	text, acted := e.utterance.Text, slices.ContainsFunc(p.Steps, plan.Step.Changes)
	asks := !acted && e.parser.Asks(text)
	missing := p.Problem != nil && p.Problem.Kind == plan.NoSuchDevice
	e.next.Answer, e.next.Missed, e.next.Guessed = plan.Answer{}, "", acted && p.Tier == plan.TierModel
	if asks {
		e.next.Answer = plan.Answer{Question: text, Reading: slices.ContainsFunc(p.Steps, plan.Step.Reads), Person: e.next.onlyFor}
		e.next.Answer.Unknown = p.Unanswered || missing || e.unknown || !p.Understood()
	}
	if missing || p.Problem != nil && p.Problem.Kind == plan.Unable || !p.Understood() || p.Ask != nil && (len(p.Ask.Devices)+len(p.Ask.Zones) > 0 || p.Ask.For == plan.MissingDevice) || p.Tier == plan.TierModel && !p.Outside && e.next.onlyFor == "" {
		e.next.Missed = text
	}
	switch {
	case p.Unanswered, asks && (missing || e.unknown):
		e.notice(ctx, memoryv1.Kind_KIND_GAP, text, "")
	case e.Ending == turnv1.Ending_ENDING_FAILED:
		e.notice(ctx, memoryv1.Kind_KIND_WARNING, text, "warning.failed")
	case missing:
		e.notice(ctx, memoryv1.Kind_KIND_WARNING, text, "warning.missing")
	case !p.Understood():
		e.notice(ctx, memoryv1.Kind_KIND_WARNING, text, "warning.unread")
	}
}

// notice keeps a gap or a warning, if the words were surely for Nova and may be stored. The reply does
// not depend on it, and does not wait for a voice that is still being worked out.
func (e *errand) notice(ctx context.Context, kind memoryv1.Kind, text, detail string) {
	if e.memories == nil || e.utterance.Uncalled || e.Sample || text == "" {
		return
	}
	u := e.utterance
	u.Voice.Then(ctx, func(speakers.Verdict) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), memoryPatience)
		defer cancel()
		_, _ = e.memories.Notice(ctx, &memoryv1.NoticeRequest{Teller: e.teller(ctx, u, ""), Kind: kind, Text: text, Detail: e.lang.Say(detail)})
	})
}
