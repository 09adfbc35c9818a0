package dialogue

import (
	"context"
	"errors"
	"slices"

	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// maxMisses is how many sentences in a row may be of no use before Nova stops asking.
const maxMisses = 2

// asker is the Person whose own things the words may ask about: whoever is signed in, or in a room
// whoever is recognised. One person's voice on another's sign-in is neither.
func (u Utterance) asker(ctx context.Context) string {
	signedIn, voice := rpc.PersonIn(u.Principal), u.Voice.Await(ctx, speakers.BeforeTelling)
	switch {
	case voice.Person == "" || voice.Person == signedIn:
		return signedIn
	case signedIn == "" && !voice.Presumed:
		return voice.Person
	}
	return ""
}

// principalFor adds the voice to who asks. It waits for that only if limits could rule the plan out.
func (u Utterance) principalFor(ctx context.Context, p plan.Plan) string {
	verdict := u.Voice.Now()
	if u.Voice.Limiting() && (p.Undo || slices.ContainsFunc(p.Steps, func(s plan.Step) bool { return len(s.Actions) > 0 || s.Routine != nil })) {
		verdict = u.Voice.Await(ctx, speakers.BeforeActing)
	}
	return rpc.WithVoice(u.Principal, verdict.Voice)
}

func (e *errand) speaker(ctx context.Context, s plan.Speaker) {
	e.next.Memory, e.Sample = parse.Memory{}, e.conversation.Ask != nil && e.conversation.Ask.Speaker != nil
	signedIn := rpc.PersonIn(e.utterance.Principal)
	switch {
	case e.utterance.Voice != nil && s.Op == plan.OpStatus:
		e.tellWho(ctx, s)
	case e.utterance.Voice != nil:
		e.introduce(ctx, s)
	case s.Op == plan.OpStatus && signedIn != "":
		e.tell(e.write.Say("speaker.signed_in", house.Label(signedIn)))
	case e.speakers.On():
		e.tell(e.write.Say("speaker.unheard"))
	default:
		e.tell(e.write.Say("speaker.off"))
	}
}

func (e *errand) asksForSpeech(s plan.Speaker, key string) {
	s.Tentative = false
	e.asks(&plan.Ask{For: plan.MissingSpeech, Speaker: &s}, e.write.Say(key, s.Name))
}

func (e *errand) tellWho(ctx context.Context, s plan.Speaker) {
	switch verdict := e.utterance.Voice.Await(ctx, speakers.BeforeTelling); {
	case verdict.Failed:
		e.fails("speaker.down")
	case verdict.Name != "" && verdict.Person != "" && !verdict.Presumed:
		e.tell(e.write.Say("speaker.known", verdict.Name))
	case verdict.Name != "":
		e.tell(e.write.Say("speaker.unapproved", verdict.Name))
	case verdict.Short() && s.Misses == 0 && e.speakers.Roster.Now().GetEnrolled():
		s.Misses++
		e.asksForSpeech(s, "speaker.who.short")
	default:
		e.tell(e.write.Say("speaker.unknown"))
	}
}

func (e *errand) introduce(ctx context.Context, s plan.Speaker) {
	opening := e.conversation.Ask == nil || e.conversation.Ask.Speaker == nil || e.conversation.Ask.Speaker.Name != s.Name
	if s.Tentative {
		// It may have been no name, so nothing is kept unless they go on.
		e.asksForSpeech(s, "speaker.begin")
		return
	}
	response, err := e.utterance.Voice.Introduce(ctx, &speakerv1.IntroduceRequest{Name: s.Name, Id: s.Profile, Zone: e.utterance.Zone})
	if errors.Is(err, speakers.ErrNoEngine) {
		e.fails("speaker.down")
		return
	} else if e.failed(err) {
		return
	}
	profile, taken := response.GetProfile(), response.GetReception() == speakerv1.Reception_RECEPTION_TAKEN
	if s.Misses++; taken {
		s.Profile, s.Misses = profile.GetId(), 0
	}
	switch known := response.GetReception() == speakerv1.Reception_RECEPTION_KNOWN; {
	case known && e.lang.Mentions(profile.GetName(), s.Name):
		e.tell(e.write.Say("speaker.again", profile.GetName()))
	case known:
		e.tell(e.write.Say("speaker.other", profile.GetName()))
	case taken && profile.GetSentencesWanted() == 0:
		e.tell(e.write.Say("speaker.done", s.Name))
	case opening:
		s.Misses = 0
		e.asksForSpeech(s, "speaker.begin")
	case taken && profile.GetSentencesWanted() == 1:
		e.asksForSpeech(s, "speaker.last")
	case taken:
		e.asksForSpeech(s, "speaker.more")
	case s.Misses > maxMisses:
		e.tell(e.write.Say("speaker.given_up"))
	case response.GetReception() == speakerv1.Reception_RECEPTION_UNLIKE:
		e.asksForSpeech(s, "speaker.unlike")
	default:
		e.asksForSpeech(s, "speaker.short")
	}
}
