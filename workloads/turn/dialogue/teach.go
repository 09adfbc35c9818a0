package dialogue

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// memory carries out a step that teaches, asks or forgets.
func (e *errand) memory(ctx context.Context, m plan.Memory) {
	if m.Op == plan.Name && !m.Given {
		e.name(ctx, m)
		return
	}
	if e.next.Memory = (parse.Memory{}); e.memories == nil {
		e.fails("home.down")
		return
	}
	if m.About.Person != "" {
		if e.utterance.Voice.Await(ctx, speakers.BeforeTelling); m.About.Person != e.utterance.namer() {
			// A room's conversation is shared, and what was one person's in it is not.
			if said := fact.English().Read(m.Text, ""); m.Op != plan.Teach || m.Agreed || said.Subject == "" || said.Pointing {
				e.Sample = true
				e.tell(e.write.Say("memory.not_yours"))
				return
			}
			m.About = plan.Answer{}
		}
	}
	switch m.Op {
	case plan.Teach:
		e.weigh(ctx, m)
	case plan.Name:
		e.name(ctx, m)
	case plan.Forget:
		e.forgets(ctx, m)
	case plan.Export:
		e.tell(e.write.Say("memory.export"))
	case plan.Insist, plan.Dispute:
		e.disputed(ctx, m)
	default:
		e.recall(ctx, &m)
	}
}

// offers asks for a yes, which only the same person can give.
func (e *errand) offers(ctx context.Context, m plan.Memory, question string) {
	e.utterance.Voice.Await(ctx, speakers.BeforeTelling)
	m.Unasked, m.Agreed, m.About.Person = false, true, e.utterance.namer()
	if e.utterance.Voice.Now().Presumed && m.About.Person != e.conversation.onlyFor {
		m.About.Person = ""
	}
	e.next.remembered = true
	e.keepsFor(m.About.Person)
	e.asks(&plan.Ask{For: plan.MissingConsent, Offer: []plan.Step{{Memory: &m}}}, question)
}

// doubtful reports whether a change to memory needs a yes. Words that did not call Nova may be a television's.
func (e *errand) doubtful(m plan.Memory) bool {
	return !m.Agreed && (m.Unasked || e.utterance.Uncalled)
}

// weigh teaches what was said, unless it only looks like a fact or a correction.
func (e *errand) weigh(ctx context.Context, m plan.Memory) {
	last, said := e.conversation.Answer, fact.English().Read(m.Text, "")
	asked := fact.English().Ask(last.Question, "")
	switch {
	case m.Agreed:
	case fact.English().Shrug(m.Text):
		e.tell(e.write.Say("social.dismiss"))
		return
	case m.Corrects && last.Reading && asked.Contests(said):
		e.disputed(ctx, plan.Memory{Op: plan.Insist, About: last})
		return
	case m.Corrects && (said.Pointing || said.Subject == "") && !asked.Fits(said.Object):
		// "No, that's too early" is a remark on the answer.
		m.Unasked = true
	}
	e.teach(ctx, m)
}

func (e *errand) teach(ctx context.Context, m plan.Memory) {
	// The record of turns is open to every adult, and forgetting could not reach it.
	e.Sample = true
	// The correction of an answer that was one person's is theirs too. Of several facts, home knows whose each is.
	m.Personal = m.Personal || m.Corrects && !m.Agreed && m.About.Person != "" && len(m.About.IDs) <= 1
	request := &memoryv1.TeachRequest{
		Teller: e.teller(ctx, e.utterance, m.About.Person), Draft: &memoryv1.Draft{Text: m.Text, Personal: m.Personal},
		Shared: m.Shared, Corrects: m.Corrects, Asked: m.About.Question, Trial: e.doubtful(m),
	}
	if len(m.About.IDs) == 1 {
		request.Replaces = m.About.IDs[0]
	}
	taught, err := e.memories.Teach(ctx, request)
	if e.failed(err) {
		return
	}
	kept := taught.GetMemory()
	e.quotes(append(taught.GetSuperseded(), kept)...)
	turned := e.write.Turned(kept.GetText())
	switch {
	case taught.GetKnown():
		e.tell(e.write.Say("memory.known"))
		return
	case request.GetTrial() && kept.GetKind() == memoryv1.Kind_KIND_LESSON:
		e.offers(ctx, m, e.write.Say("memory.offer.correction"))
		return
	case request.GetTrial() && kept.GetSubject() == "":
		e.offers(ctx, m, e.write.Say("memory.offer.quoted", kept.GetText()))
		return
	case request.GetTrial():
		e.offers(ctx, m, e.write.Say("memory.offer", e.write.Clause(turned)))
		return
	case kept.GetWaiting():
		e.tell(e.write.Say("memory.waiting"))
	default:
		e.confirms(m, taught)
	}
	e.next.Answer = plan.Answer{Question: m.About.Question, IDs: []string{kept.GetId()}, Taught: true, Person: kept.GetPerson()}
	e.undoes(kept)
}

func (e *errand) confirms(m plan.Memory, taught *memoryv1.TeachResponse) {
	kept := taught.GetMemory()
	if m.Corrects {
		e.tell(e.write.Say("memory.thanks"))
	}
	switch {
	case kept.GetKind() == memoryv1.Kind_KIND_LESSON:
		e.tell(e.write.Say("memory.answer", kept.GetObject()))
	case kept.GetSubject() == "":
		e.tell(e.write.Say("memory.kept.quoted", kept.GetText()))
	default:
		e.tell(e.write.Say("memory.kept", e.write.Clause(e.write.Turned(kept.GetText()))))
	}
	for _, old := range taught.GetSuperseded() {
		if !m.Corrects {
			e.tell(e.write.Say("memory.replaced", e.write.Turned(old.GetText())))
		}
	}
	if kept.GetPerson() != "" {
		e.tell(e.write.Say("memory.private"))
	} else if kept.GetProvenance().GetPerson() == "" && fact.English().Read(kept.GetText(), "").Personal {
		e.tell(e.write.Say("memory.open"))
	}
}

// undoes lets "undo" take a teaching back.
func (e *errand) undoes(kept *memoryv1.Memory) {
	e.undo.later(func(ctx context.Context, e *errand) string {
		if !e.erases(ctx, []string{kept.GetId()}, kept.GetPerson(), true) {
			return ""
		}
		return e.write.Say("memory.undone")
	})
}

func (e *errand) name(ctx context.Context, m plan.Memory) {
	switch refused := slices.ContainsFunc(e.Executed.GetOutcomes(), func(o *housev1.Outcome) bool { return o.GetVerdict() == housev1.Verdict_VERDICT_REFUSED }); {
	case m.Text == "":
		e.tell(e.write.Unnamed(&m, !house.Nameable(e.view.Device(m.Device))))
		return
	case e.memories == nil, !m.Given && refused, m.Unasked && e.utterance.Uncalled:
		// A device's bare name, in words that did not call Nova, is too little to learn from.
		return
	case m.Given && e.doubtful(m):
		e.offers(ctx, m, e.write.Say("memory.offer.name"))
		return
	}
	taught, err := e.memories.Teach(ctx, &memoryv1.TeachRequest{
		Teller: e.teller(ctx, e.utterance, m.About.Person), Everywhere: m.Everywhere,
		Draft: &memoryv1.Draft{Kind: memoryv1.Kind_KIND_NAME, Text: m.Text, Device: m.Device, Zone: m.Zone},
	})
	// A guest's correction is carried out, and needs no word about what was not learned from it.
	if err != nil && !m.Given || e.failed(err) {
		return
	}
	e.Learn(taught.GetNames())
	kept := taught.GetMemory()
	e.quotes(kept)
	if kept.GetWaiting() {
		e.tell(e.write.Say("memory.name.waiting"))
	} else {
		e.tell(e.write.Named(kept))
	}
	if !taught.GetKnown() {
		e.named = plan.Answer{IDs: []string{kept.GetId()}, Taught: true, Person: kept.GetPerson()}
		e.undoes(kept)
	}
}

func (e *errand) erases(ctx context.Context, ids []string, vouched string, undo bool) bool {
	erased, err := e.memories.Erase(ctx, &memoryv1.EraseRequest{Teller: e.teller(ctx, e.utterance, vouched), Ids: ids, Undo: undo})
	if e.failed(err) {
		return false
	}
	e.Learn(erased.GetNames())
	e.next.history = nil
	return true
}

func (e *errand) forgets(ctx context.Context, m plan.Memory) {
	e.Sample = true
	var about []string
	// After an answer, "forget it" more often means "never mind".
	vague := m.About.IDs != nil && !m.Agreed
	if m.About.IDs == nil {
		if m.Text == "" {
			e.tell(e.write.Say("memory.forget.all"))
			return
		}
		found, err := e.consultMemory(ctx, e.Context, memoryv1.Purpose_PURPOSE_SURVEY, &m, false)
		if e.failed(err) {
			return
		}
		e.quotes(found.GetMemories()...)
		for _, memory := range found.GetMemories() {
			m.About.IDs, about = append(m.About.IDs, memory.GetId()), e.write.Memory(memory, found.GetAsker(), found.GetCalled())[:1]
		}
	}
	switch n := len(m.About.IDs); {
	case n == 0:
		e.tell(e.write.Say("memory.none"))
	case n > 1 && !m.Agreed:
		e.offers(ctx, m, e.write.Say("memory.forget.many", strconv.Itoa(n)))
	case (vague || e.doubtful(m)) && !m.About.Taught:
		e.offers(ctx, m, strings.Join(append(about, e.write.Say("memory.forget.one")), " "))
	case !e.erases(ctx, m.About.IDs, m.About.Person, m.About.Taught):
	case len(about) > 0:
		// It is said once more, in case it was the wrong one, and the model is not told.
		e.next.foreign, e.undo.lasting = true, true
		e.tell(e.write.Say("memory.forgotten", about[0]))
	default:
		e.undo.lasting = true
		e.tell(e.write.Say(map[bool]string{false: "memory.forgotten.that", true: "memory.forgotten.many"}[n > 1]))
	}
}

// disputed keeps the conversation as it was, so that what is right can still be said.
func (e *errand) disputed(ctx context.Context, m plan.Memory) {
	last := e.conversation.Memory
	e.next.Memory, e.next.Ask = last, nil
	detail := "warning.disputed"
	switch {
	case m.Op == plan.Insist:
		detail = "warning.reading"
		e.tell(e.write.Say("memory.reading"))
	case m.About.Question != "" || len(m.About.IDs) > 0:
		e.asks(&plan.Ask{For: plan.MissingFact, Memory: &plan.Memory{Op: plan.Teach, Corrects: true}}, e.write.Say("memory.right"))
	default:
		e.tell(e.write.Say("memory.wrong"))
	}
	if m.About.Person == "" && (m.Op == plan.Dispute || m.About.Reading) {
		e.notice(ctx, memoryv1.Kind_KIND_WARNING, cmp.Or(m.About.Question, last.Missed, last.Words), detail)
	}
}
