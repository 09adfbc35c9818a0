package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/cmd/nova/internal/talk"
	"nova.home.arpa/nova/internal/simhouse"
)

// caseTimeout is far beyond any turn, and only keeps a fault from hanging the run.
const caseTimeout = 2 * time.Minute

// play runs one case. It also returns the calls that the turn made to home.
func (s *stage) play(ctx context.Context, home simhouse.Home, c *Case, pcm []byte) (*Result, []exchange, error) {
	ctx, cancel := context.WithTimeout(ctx, caseTimeout)
	defer cancel()
	if err := s.arrange(ctx, home, c); err != nil {
		return nil, nil, fmt.Errorf("set the case up: %w", err)
	}
	before, lists := s.house.States(), map[string][]simhouse.Item{}
	for id := range before {
		if strings.HasPrefix(id, "todo.") {
			lists[id] = s.house.Items(id)
		}
	}

	s.witness.take()
	turn, err := s.say(ctx, c, pcm)
	if err != nil {
		return nil, nil, fmt.Errorf("run the turn: %w", err)
	}
	if err := s.approve(ctx, turn.GetTrace().GetOutcomes()); err != nil {
		return nil, nil, fmt.Errorf("approve the turn's actions: %w", err)
	}
	calls := s.witness.take()

	task := homeTasks(calls, s.areaOf)
	task.addActivations(s.house.Calls())
	for id, items := range lists {
		task.addListEdits(id, items, s.house.Items(id))
	}
	after := asJSON(s.house.States())
	before = asJSON(before)
	maps.DeleteFunc(after, func(id string, is State) bool {
		return is.State == before[id].State && len(changedAttributes(before[id], is)) == 0
	})

	result := &Result{of: c, ID: c.ID, Part: c.Part(), Reply: turn.GetReply(), States: after, Tier: turn.GetTrace().GetTier()}
	if len(task) > 0 {
		result.Task = asJSON(task)
	}
	if pcm != nil {
		result.Heard = turn.GetHeard()
	}
	for _, stage := range turn.GetTrace().GetStages() {
		if stage.GetName() == "contextualize" || stage.GetName() == "interpret" {
			result.UnderstandMicros += stage.GetMicros()
		}
	}
	if c.expectsAnything() {
		result.Misses = misses(c, before, result)
		result.Passed = new(!result.Missed())
	}
	return result, calls, nil
}

// arrange undoes the last case and sets this one up. Timers go first, lest one act on the new house.
func (s *stage) arrange(ctx context.Context, home simhouse.Home, c *Case) error {
	timers := timerv1.NewTimerServiceClient(s.host.Home)
	if _, err := timers.ChangeTimers(ctx, &timerv1.ChangeTimersRequest{Operation: timerv1.Operation_OPERATION_CANCEL, All: true}); err != nil {
		return err
	}
	everyReminder := &reminderv1.ChangeRemindersRequest{Operation: reminderv1.Operation_OPERATION_DELETE, All: true}
	if _, err := reminderv1.NewReminderServiceClient(s.host.Home).ChangeReminders(ctx, everyReminder); err != nil {
		return err
	}
	s.host.Forget()
	s.house.Reset(home)
	if err := s.host.Settle(ctx); err != nil {
		return err
	}
	for _, given := range c.Given.Timers {
		if err := s.give(ctx, timers, given); err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) give(ctx context.Context, timers timerv1.TimerServiceClient, given GivenTimer) error {
	seconds := func(s float64) *durationpb.Duration { return durationpb.New(time.Duration(s * float64(time.Second))) }
	started, err := timers.StartTimer(ctx, &timerv1.StartTimerRequest{Name: given.Name, Zone: s.zoneOf(given.Area), Duration: seconds(given.Seconds)})
	if err != nil {
		return err
	}
	var changes []*timerv1.ChangeTimersRequest
	if given.Paused {
		changes = append(changes, &timerv1.ChangeTimersRequest{Operation: timerv1.Operation_OPERATION_PAUSE})
	}
	switch passed := given.Seconds - cmp.Or(given.Remaining, given.Seconds); {
	case passed > 0:
		changes = append(changes, &timerv1.ChangeTimersRequest{Operation: timerv1.Operation_OPERATION_SUBTRACT, Amount: seconds(passed)})
	case passed < 0:
		changes = append(changes, &timerv1.ChangeTimersRequest{Operation: timerv1.Operation_OPERATION_ADD, Amount: seconds(-passed)})
	}
	for _, change := range changes {
		change.Selector = &timerv1.Selector{Id: started.GetTimer().GetId()}
		if _, err := timers.ChangeTimers(ctx, change); err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) say(ctx context.Context, c *Case, pcm []byte) (*turnv1.Turn, error) {
	if pcm != nil {
		response, err := talk.Say(ctx, s.host.Turn, s.zoneOf(c.Area), pcm)
		return response.GetTurn(), err
	}
	response, err := turnv1.NewTurnServiceClient(s.host.Turn).Say(ctx, &turnv1.SayRequest{Text: c.Text, Zone: s.zoneOf(c.Area)})
	return response.GetTurn(), err
}

// approve gives the owner's tap to whatever the gate held back for one.
func (s *stage) approve(ctx context.Context, outcomes []*housev1.Outcome) error {
	tap := &housev1.ExecuteRequest{RequestId: rand.Text(), Assurance: housev1.Assurance_ASSURANCE_TAPPED}
	for _, outcome := range outcomes {
		if outcome.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL {
			tap.Actions = append(tap.Actions, &housev1.Action{
				Target: &housev1.Action_Device{Device: outcome.GetDevice()}, Capability: outcome.GetCapability(), Value: outcome.GetWanted(),
			})
		}
	}
	if len(tap.GetActions()) == 0 {
		return nil
	}
	_, err := housev1.NewHouseServiceClient(s.host.Home).Execute(ctx, tap)
	return err
}
