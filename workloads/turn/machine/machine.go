// Package machine takes an utterance through the ten stages of a turn, and leaves its trace.
package machine

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/speakers"
	"nova.home.arpa/nova/workloads/turn/words"
)

const (
	// carryTimeout is longer than the gate takes to give up on a device.
	carryTimeout  = 20 * time.Second
	commitTimeout = 2 * time.Second
	// cueAfter is how long a person waits in silence before being told that Nova is still at it.
	cueAfter = 2500 * time.Millisecond
)

// Dialogue understands, acts and words the reply.
type Dialogue interface {
	Contextualize(dialogue.Utterance, *house.House, *householdv1.Settings) dialogue.Context
	Interpret(context.Context, dialogue.Context) plan.Plan
	Carry(context.Context, dialogue.Context, plan.Plan) dialogue.Result
	Render(context.Context, dialogue.Context, dialogue.Result) iter.Seq[string]
}

// Media is what Nova has turned down in order to listen.
type Media interface {
	// AsChosen is the house with the volumes that people chose.
	AsChosen(*house.House) *house.House
	// Yield comes before a plan is carried out, so that a volume in it is the one that lasts.
	Yield(plan.Plan)
}

// Machine runs turns, any number at once.
type Machine struct {
	Dialogue Dialogue
	Media    Media
	House    *latest.Value[*house.House]
	Settings *latest.Value[*householdv1.Settings]
	Home     householdv1.HouseholdServiceClient
	// Claim, when set, keeps background work off the engines until it is released.
	Claim func() (release func())

	// rooms holds a channel of one place for each zone, so that one room's actions happen in order.
	rooms sync.Map
}

// Request is an addressed utterance.
type Request struct {
	// Utterance needs neither TurnID nor Now.
	dialogue.Utterance
	Satellite string
	// Began and Ended bound the speech. Both are zero for typed text.
	Began, Ended time.Time
	// Asked and Read bound the decode that gave its words, if there was one.
	Asked, Read time.Time
	// Endpoint says why the utterance was taken to be over.
	Endpoint string
	// Abort, when set, ends the turn before it is understood, with Notice as its reply.
	Abort  turnv1.Ending
	Notice string
	// Shadow ends the turn once it is understood, with nothing done.
	Shadow bool
	// Teaches says that the speech was surely for Nova, so that its voice may be learnt from.
	Teaches bool
	// Speak says one sentence aloud. It is nil for a turn that is only answered in text.
	Speak func(ctx context.Context, sentence string) error
	// Show, when set, is given each sentence of the reply as soon as it is settled.
	Show func(sentence string)
	// Proceed, when set, is asked once before any side effect. False cancels the turn.
	Proceed func() bool
}

// Run returns a turn in a terminal state, whatever fails. Ending ctx cancels what has not begun and
// silences the reply; a plan under way still finishes and verifies, unless it is safe to cancel.
func (m *Machine) Run(ctx context.Context, request Request) *turnv1.Turn {
	now := time.Now()
	request.TurnID, request.Now = uuid.NewString(), now
	request.RequestID = cmp.Or(request.RequestID, request.TurnID)
	r := &recorder{started: now, trace: &turnv1.Trace{
		Id: request.TurnID, Channel: request.Channel, Satellite: request.Satellite, Zone: request.Zone,
		Principal: request.Principal, InputHash: inputHash(request.Text),
	}}
	if request.Began.IsZero() {
		r.endAt(stageCapture, now, "typed")
		r.endAt(stageEndpoint, now, "sent whole")
	} else {
		r.started = now.Add(-max(0, now.Sub(request.Began)))
		r.endAt(stageCapture, request.Ended, fmt.Sprintf("%.1f s of speech", request.Speech.Seconds()))
		r.endAt(stageEndpoint, now, request.Endpoint)
	}
	r.trace.StartedAt = timestamppb.New(r.started)
	ctx, observed := telemetry.Turn(ctx, r.started, r.trace)
	defer observed()
	telemetry.Recognised(ctx, request.Asked, request.Read)
	turn := &turnv1.Turn{Heard: request.Text, Trace: r.trace}

	view, settings := m.House.Now(), m.Settings.Now()
	if request.Abort == turnv1.Ending_ENDING_UNSPECIFIED && (view == nil || settings == nil) {
		request.Abort, request.Notice = turnv1.Ending_ENDING_FAILED, words.HomeAway
	}
	switch r.trace.Ending = request.Abort; request.Abort {
	case turnv1.Ending_ENDING_UNSPECIFIED:
		turn.Reply = m.converse(ctx, r, request, m.Media.AsChosen(view), settings)
	case turnv1.Ending_ENDING_FAILED:
		turn.Reply = reply(ctx, r, request, slices.Values([]string{request.Notice}))
	default:
		if turn.Reply = request.Notice; request.Show != nil && request.Notice != "" {
			request.Show(request.Notice)
		}
	}
	if r.trace.GetEnding() == turnv1.Ending_ENDING_ANSWERED && request.Teaches {
		request.Voice.Teach(ctx)
	}
	m.commit(ctx, r, request, turn)
	return turn
}

func (m *Machine) converse(ctx context.Context, r *recorder, request Request, view *house.House, settings *householdv1.Settings) string {
	if m.Claim != nil {
		defer m.Claim()()
	}
	situation := m.Dialogue.Contextualize(request.Utterance, view, settings)
	r.trace.ContextHash = situation.Hash()
	r.end(stageContextualize, fmt.Sprintf("%d devices in %d zones", len(view.Devices()), len(view.Zones())))

	endCue := cue(ctx, request)
	defer endCue()
	intent := m.Dialogue.Interpret(ctx, situation)
	r.trace.Tier = intent.Tier
	r.end(stageInterpret, intent.Summary())

	if request.Shadow {
		r.trace.Ending = turnv1.Ending_ENDING_SHADOWED
		slog.Info("in shadow mode, nothing was done", "turn", request.TurnID, "zone", request.Zone, "plan", intent.Summary())
		return ""
	}
	result, carried := m.carry(ctx, request, situation, intent)
	if !carried {
		r.trace.Ending = turnv1.Ending_ENDING_CANCELLED
		return ""
	}
	r.gate(result.Executed)
	r.trace.Ending, r.private, r.sample = result.Ending, result.Private, result.Sample
	endCue()
	return reply(ctx, r, request, m.Dialogue.Render(ctx, situation, result))
}

func (m *Machine) carry(ctx context.Context, request Request, situation dialogue.Context, intent plan.Plan) (dialogue.Result, bool) {
	if request.Channel == housev1.Channel_CHANNEL_VOICE {
		stored, _ := m.rooms.LoadOrStore(request.Zone, make(chan struct{}, 1))
		select {
		case stored.(chan struct{}) <- struct{}{}:
			defer func() { <-stored.(chan struct{}) }()
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil || request.Proceed != nil && !request.Proceed() {
		return dialogue.Result{}, false
	}
	if !intent.SafeToCancel() {
		ctx = context.WithoutCancel(ctx)
	}
	carrying, cancel := context.WithTimeout(ctx, carryTimeout)
	defer cancel()
	m.Media.Yield(intent)
	result := m.Dialogue.Carry(carrying, situation, intent)
	return result, ctx.Err() == nil
}

// cue speaks up if the turn drags on. The function it returns stops that, or waits for it.
func cue(ctx context.Context, request Request) func() {
	if request.Speak == nil || request.Satellite == "" {
		return func() {}
	}
	said := make(chan struct{})
	timer := time.AfterFunc(cueAfter, func() {
		defer close(said)
		_ = request.Speak(ctx, words.StillWorking) // The reply itself will report a failure.
	})
	return sync.OnceFunc(func() {
		if !timer.Stop() {
			<-said
		}
	})
}

// reply speaks each sentence as it comes, and returns them all as text even when speech fails.
func reply(ctx context.Context, r *recorder, request Request, sentences iter.Seq[string]) string {
	var said []string
	var first time.Time
	var failure error
	for sentence := range sentences {
		if said = append(said, sentence); first.IsZero() {
			first = time.Now()
		}
		if request.Show != nil {
			request.Show(sentence)
		}
		if request.Speak != nil && failure == nil {
			failure = request.Speak(ctx, sentence)
		}
	}
	r.endAt(stageRender, first, fmt.Sprintf("%d sentence(s)", len(said)))
	switch {
	case request.Speak == nil:
		r.end(stageSpeak, "text only")
	case failure == nil:
		r.end(stageSpeak, "spoken")
	case ctx.Err() != nil:
		r.end(stageSpeak, "stopped")
	default:
		r.end(stageSpeak, "not spoken: "+failure.Error())
	}
	return strings.Join(said, " ")
}

// commit stores the turn once its voice is known. The turn itself does not wait for that.
func (m *Machine) commit(ctx context.Context, r *recorder, request Request, turn *turnv1.Turn) {
	r.end(stageCommit, "trace closed")
	stored := &turnv1.Turn{Heard: turn.GetHeard(), Reply: turn.GetReply(), Trace: withoutWords(turn.GetTrace(), m.House.Now())}
	if r.private {
		stored.Reply = words.NotKept
	}
	if r.sample {
		stored.Heard = ""
	}
	if request.Voice != nil {
		noteVoice(turn.GetTrace(), request.Voice.Now())
	}
	request.Voice.Then(ctx, func(verdict speakers.Verdict) {
		if request.Voice != nil {
			noteVoice(stored.GetTrace(), verdict)
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commitTimeout)
		defer cancel()
		if _, err := m.Home.CommitTurn(ctx, &householdv1.CommitTurnRequest{Turn: stored}); err != nil {
			slog.Warn("a turn's trace was not stored", "turn", request.TurnID, "error", err)
		}
	})
}
