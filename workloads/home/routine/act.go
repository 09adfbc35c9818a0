package routine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	// linkPatience lets Home Assistant start after a power cut, which takes it longer than Nova.
	linkPatience  = 5 * time.Minute
	usualMood     = time.Minute
	requestPrefix = "routine/"
	// maxRemarks devices are named in a step's reason, and the rest are counted.
	maxRemarks = 3
	// maxTold characters fit in an announcement.
	maxTold = 480
)

// act carries out each of a run's steps that has been stored as begun.
func (s *Service) act(ctx context.Context, r *run, view *house.House) {
	if !r.running() {
		return
	}
	for i, p := range r.Steps {
		if p.State != running || !p.Until.IsZero() || p.interrupt != nil {
			continue
		}
		stepCtx, interrupt := context.WithCancel(ctx)
		p.interrupt = interrupt
		patience := linkPatience
		if r.endsWhatItBegan(view, i) {
			patience = gateRemembers
		}
		held := &touch{chain: r.chain()}
		if action := config.StepAction(view, r.Spec.Zone, r.Spec.Steps[i]); action != nil {
			for _, part := range config.Parts(view, action) {
				held.devices = append(held.devices, part.GetDevice())
			}
		}
		s.brakes.add(held, time.Now())
		s.acting.Go(func() {
			defer interrupt()
			state, reason, err := s.perform(stepCtx, r, i, patience)
			switch {
			case err == nil:
			case ctx.Err() != nil:
				return // It stays begun, and the next process asks again under the same id.
			case stepCtx.Err() != nil:
				state = skipped
			default:
				state, reason = failed, status.Convert(err).Message()
			}
			_ = s.change(ctx, func(now time.Time) error { // A run exists, so manifests do.
				p.State, p.Reason, held.until = state, reason, now.Add(afterglow)
				if slices.Contains(s.runs, r) {
					s.keep(r)
				}
				return nil
			})
		})
	}
}

// endsWhatItBegan reports whether a step switches off, or closes, what an earlier one set. Giving up
// on that would leave a heater or a sprinkler running.
func (r *run) endsWhatItBegan(view *house.House, i int) bool {
	step := r.Spec.Steps[i]
	if step.Set == nil || !slices.Contains([]string{"off", "closed", "0"}, strings.ToLower(house.Format(config.StepAction(view, r.Spec.Zone, step).GetValue()))) {
		return false
	}
	for j, earlier := range r.Spec.Steps[:i] {
		tried := r.Steps[j].State == done || r.Steps[j].State == failed
		if set := earlier.Set; tried && set != nil && set.Device == step.Set.Device && set.Kind == step.Set.Kind && set.Zone == step.Set.Zone {
			return true
		}
	}
	return false
}

// perform reads only what never changes in a run, so it needs no lock.
func (s *Service) perform(ctx context.Context, r *run, i int, patience time.Duration) (state routinev1.StepState, reason string, err error) {
	step, id := r.Spec.Steps[i], fmt.Sprintf("%s%s/%d", requestPrefix, r.ID, i)
	if say := step.Announce; say != nil {
		_, err := s.deps.Announce(ctx, &announcementv1.AnnounceRequest{RequestId: id, Zone: cmp.Or(say.Zone, r.Spec.Zone), Text: say.Text})
		return done, "", err
	}
	if m := step.Message; m != nil {
		receipt, err := s.deps.Send(ctx, message.Message{To: message.To{People: m.Tell, Owners: len(m.Tell) == 0}, Title: r.Called, Text: m.Text, Key: id})
		if len(receipt.Reached) == 0 {
			return failed, "no Channel reaches them", err
		}
		return done, "", err
	}
	if mood := step.Mood; mood != nil {
		_, err := s.deps.AddMood(ctx, &presencev1.AddMoodRequest{
			Mood: mood.Name, Zone: cmp.Or(mood.Zone, r.Spec.Zone), Duration: durationpb.New(mood.Lasts.Or(usualMood)),
		})
		return done, "", err
	}
	s.awaitLink(ctx, patience)
	if ctx.Err() != nil {
		return skipped, "", ctx.Err()
	}
	view := s.deps.House.Now()
	request := &housev1.ExecuteRequest{
		RequestId: id, Actions: []*housev1.Action{config.StepAction(view, r.Spec.Zone, step)},
		Principal: r.Called, Channel: housev1.Channel_CHANNEL_ROUTINE, Assurance: housev1.Assurance_ASSURANCE_TOUCHED, Zone: r.Spec.Zone,
		Starter: &housev1.Starter{Principal: r.From.Starter, Spoke: r.From.Spoke},
	}
	if r.From.Heard {
		request.Assurance = housev1.Assurance_ASSURANCE_HEARD
	}
	response, err := s.deps.Execute(ctx, request)
	state, reason = judge(view, response.GetOutcomes())
	return state, reason, err
}

func (s *Service) awaitLink(ctx context.Context, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for view := range s.deps.House.All(ctx) {
		if view.Link().GetUp() {
			return
		}
	}
}

// judge fails a step if any device fell short. One that can never confirm anything is only remarked on.
func judge(view *house.House, outcomes []*housev1.Outcome) (routinev1.StepState, string) {
	var faults, remarks []string
	for _, outcome := range outcomes {
		device := view.Device(outcome.GetDevice())
		capability := house.Capability(device, outcome.GetCapability())
		name := cmp.Or(outcome.GetDeviceName(), outcome.GetDevice())
		switch verdict := outcome.GetVerdict(); {
		case verdict == housev1.Verdict_VERDICT_VERIFIED, verdict == housev1.Verdict_VERDICT_ALREADY:
		case verdict == housev1.Verdict_VERDICT_MOVING:
			remarks = append(remarks, name+" was still on its way")
		case verdict == housev1.Verdict_VERDICT_UNVERIFIED && (device.GetAssumed() || capability.GetShape() == housev1.Shape_SHAPE_COMMAND && capability.GetValue() == nil):
			remarks = append(remarks, name+" does not report back")
		case verdict == housev1.Verdict_VERDICT_UNVERIFIED:
			faults = append(faults, name+" did not confirm it")
		case verdict == housev1.Verdict_VERDICT_NEEDS_APPROVAL:
			faults = append(faults, name+" needs an adult's tap, which a routine cannot give")
		case verdict == housev1.Verdict_VERDICT_UNREACHABLE:
			faults = append(faults, cmp.Or(outcome.GetReason(), name+" is unreachable"))
		case name == "":
			faults = append(faults, outcome.GetReason())
		default:
			faults = append(faults, fmt.Sprintf("%s was left alone, as %s", name, outcome.GetReason()))
		}
	}
	if len(faults) > 0 {
		return failed, summarise(faults)
	}
	return done, summarise(remarks)
}

func summarise(clauses []string) string {
	slices.Sort(clauses)
	if clauses = slices.Compact(clauses); len(clauses) > maxRemarks+1 {
		clauses = append(clauses[:maxRemarks], fmt.Sprintf("and so for %d more", len(clauses)-maxRemarks))
	}
	return strings.Join(clauses, "; ")
}

// tellFailures announces a run's first failure at once, where it was asked for, and any others together at its end.
func (s *Service) tellFailures(ctx context.Context, r *run) {
	untold := func(p *progress) bool { return p.State == failed && !p.Told }
	first := slices.IndexFunc(r.Steps, untold)
	if r.From.TellIn == "" || first < 0 || r.running() && slices.ContainsFunc(r.Steps, func(p *progress) bool { return p.Told }) {
		return
	}
	var sentences []string
	for _, p := range r.Steps {
		if untold(p) {
			attempt := "I couldn't " + p.What
			if state, waited := strings.CutPrefix(p.What, config.WaitUntil); waited {
				attempt = "I gave up waiting until " + state
			}
			p.Told, sentences = true, append(sentences, fmt.Sprintf("%s: %s.", attempt, p.Reason))
		}
	}
	s.keep(r)
	text := fmt.Sprintf("In %.60s, %s", r.Called, strings.Join(sentences, " "))
	if len([]rune(text)) > maxTold {
		text = fmt.Sprintf("In %.60s, not every step worked. The Routines page says why.", r.Called)
	}
	id := fmt.Sprintf("%s%s/%d/failed", requestPrefix, r.ID, first)
	if _, err := s.deps.Announce(ctx, &announcementv1.AnnounceRequest{RequestId: id, Zone: r.From.TellIn, Text: text}); err != nil {
		slog.Warn("a routine's failure could not be announced", "routine", r.Routine, "error", err)
	}
}
