package machine_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/duck"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/words"
)

// shop stands for home, and for a dialogue that takes a while to add an item to a list.
type shop struct {
	*dialogue.Dialogue
	householdv1.HouseholdServiceClient
	steps     []plan.Step
	carrying  time.Duration
	carried   []time.Time
	private   bool
	committed *turnv1.Turn
}

func (s *shop) Interpret(context.Context, dialogue.Context) plan.Plan {
	return plan.Plan{Tier: plan.TierParser, Steps: s.steps}
}

func (s *shop) Carry(ctx context.Context, _ dialogue.Context, _ plan.Plan) dialogue.Result {
	executed := &housev1.ExecuteResponse{AuthorizedAt: timestamppb.Now(), SentAt: timestamppb.Now()}
	time.Sleep(s.carrying)
	if ctx.Err() == nil {
		s.carried = append(s.carried, time.Now())
		executed.Outcomes = []*housev1.Outcome{{Device: "list", Capability: house.AddItem, Wanted: house.Text("saffron"), Verdict: housev1.Verdict_VERDICT_VERIFIED}}
	}
	return dialogue.Result{Executed: executed, Ending: turnv1.Ending_ENDING_ANSWERED, Private: s.private}
}

func (s *shop) Render(context.Context, dialogue.Context, dialogue.Result) iter.Seq[string] {
	return slices.Values([]string{"Added.", "That makes two."})
}

func (s *shop) CommitTurn(_ context.Context, request *householdv1.CommitTurnRequest, _ ...grpc.CallOption) (*householdv1.CommitTurnResponse, error) {
	s.committed = request.GetTurn()
	return &householdv1.CommitTurnResponse{}, nil
}

func inShop(t *testing.T, test func(*testing.T, *shop, *machine.Machine, machine.Request)) {
	synctest.Test(t, func(t *testing.T) {
		s := &shop{Dialogue: dialogue.New(dialogue.Deps{}), carrying: time.Second}
		m := &machine.Machine{Dialogue: s, Media: &duck.Ducker{}, Home: s, House: &latest.Value[*house.House]{}, Settings: &latest.Value[*householdv1.Settings]{}}
		list := &housev1.Device{Id: "list", Capabilities: []*housev1.Capability{{Name: house.AddItem, TakesText: true}}}
		m.House.Set(house.New(nil, []*housev1.Device{list}, &housev1.Link{Up: true}))
		m.Settings.Set(&householdv1.Settings{})
		test(t, s, m, machine.Request{
			Utterance: dialogue.Utterance{Text: "add saffron", Zone: "kitchen", Channel: housev1.Channel_CHANNEL_VOICE},
			Satellite: "kitchen", Began: time.Now().Add(-2 * time.Second), Ended: time.Now().Add(-250 * time.Millisecond),
		})
	})
}

func TestTheStoredTraceAccountsForAllTheTimeAndHoldsNoWords(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
		m.Run(t.Context(), request)
		micros := map[string]int64{}
		for _, stage := range s.committed.GetTrace().GetStages() {
			micros[stage.GetName()] = stage.GetMicros()
		}
		if len(micros) != 10 || micros["capture"] != 1_750_000 || micros["endpoint"] != 250_000 || micros["verify"] != 1_000_000 {
			t.Errorf("got stages %v", micros)
		}
		if trace := s.committed.GetTrace().String(); strings.Contains(trace, "saffron") || s.committed.GetHeard() != "add saffron" {
			t.Errorf("want the words beside the trace and not in it: %v", s.committed)
		}
	})
}

func TestCancellingStopsOnlyWhatHasNotBegun(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		inFlight, tooLate := m.Run(ctx, request), m.Run(ctx, request)
		if len(inFlight.GetTrace().GetOutcomes()) != 1 || tooLate.GetTrace().GetEnding() != turnv1.Ending_ENDING_CANCELLED || len(s.carried) != 1 {
			t.Errorf("got %v and then %v", inFlight, tooLate)
		}
	})
}

func TestAQuestionUnderWayIsSafeToCancel(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
		s.steps = []plan.Step{{Query: &plan.Query{Kind: plan.AskItems}}}
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		if turn := m.Run(ctx, request); turn.GetTrace().GetEnding() != turnv1.Ending_ENDING_CANCELLED || len(s.carried) != 0 {
			t.Errorf("got %v", turn)
		}
	})
}

func TestAShadowTurnIsRecordedAndNotCarriedOut(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
		s.steps, request.Shadow = []plan.Step{{Actions: []plan.Action{{Device: "list", Capability: house.AddItem}}}}, true
		m.Run(t.Context(), request)
		trace := s.committed.GetTrace()
		planned := slices.ContainsFunc(trace.GetStages(), func(stage *turnv1.Stage) bool { return stage.GetDecision() == "add_item of list" })
		if trace.GetEnding() != turnv1.Ending_ENDING_SHADOWED || !planned || len(s.carried) != 0 || s.committed.GetReply() != "" {
			t.Errorf("got %v", s.committed)
		}
	})
}

func TestOneRoomsActionsHappenInOrder(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
		done := make(chan struct{})
		go func(first machine.Request) {
			m.Run(t.Context(), first)
			close(done)
		}(request)
		time.Sleep(100 * time.Millisecond)
		request.Speak = func(context.Context, string) error {
			<-done
			return nil
		}
		m.Run(t.Context(), request)
		if gap := s.carried[1].Sub(s.carried[0]); gap < s.carrying {
			t.Errorf("the second ended %v after the first, so they overlapped", gap)
		}
	})
}

func TestASlowTurnSaysSoAndALostVoiceKeepsTheText(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
		var spoken []string
		s.carrying = 8 * time.Second
		request.Speak = func(_ context.Context, sentence string) error {
			spoken = append(spoken, sentence)
			return errors.New("no engine")
		}
		turn := m.Run(t.Context(), request)
		if want := []string{words.StillWorking, "Added."}; !slices.Equal(spoken, want) || turn.GetReply() != "Added. That makes two." {
			t.Errorf("spoke %q and replied %q", spoken, turn.GetReply())
		}
	})
}

func TestAPrivateReplyReachesTheAskerAndNotTheRecord(t *testing.T) {
	const reply = "Added. That makes two."
	for private, want := range map[bool]string{false: reply, true: words.NotKept} {
		inShop(t, func(t *testing.T, s *shop, m *machine.Machine, request machine.Request) {
			s.private = private
			if got := m.Run(t.Context(), request).GetReply(); got != reply || s.committed.GetReply() != want {
				t.Errorf("said %q and stored %q, want %q stored", got, s.committed.GetReply(), want)
			}
		})
	}
}
