package turn

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/engine"
)

const (
	// doctorsQuestion has an answer in every house, and needs no language model.
	doctorsQuestion = "What time is it?"
	// doctorsTries allows for a voice that says it differently each time. A person would repeat it too.
	doctorsTries = 3
	// doctorsPatience ends before the caller's, so that it learns which engine was slow.
	doctorsPatience = 90 * time.Second
)

// examine holds a spoken turn apart from the rooms and the machine: nothing is played, carried out,
// remembered or stored, whatever the recogniser hears.
func (t *Turn) examine(ctx context.Context) []*doctor.Check {
	ctx, cancel := context.WithTimeout(ctx, doctorsPatience)
	defer cancel()
	return []*doctor.Check{t.rehearse(ctx)}
}

func (t *Turn) rehearse(ctx context.Context) *doctor.Check {
	about := doctor.SpokenTurn.Whole()
	if !t.Ready() {
		return about.Failed("Turn has not learned the house from home.").Remedy("Wait a moment. If that lasts, look at turn's log.")
	}
	for _, role := range []string{engine.Recognition, engine.Synthesis} {
		if !slices.ContainsFunc(t.Settings.Now().GetEngines(), func(e *householdv1.Engine) bool { return e.GetActive() && e.GetRole() == role }) {
			return about.Unused("The household has no %s engine.", role)
		}
	}
	failed := func(step string, err error) *doctor.Check {
		return about.Explained(step+": "+status.Convert(err).Message(), "mend that engine; its log says more")
	}
	var heard string
	for range doctorsTries {
		question, err := t.speech.Rehearse(ctx, doctorsQuestion)
		if err != nil {
			return failed("The question could not be said", err)
		}
		if heard, err = t.speech.Transcribe(ctx, question); err != nil {
			return failed("The question could not be heard", err)
		}
		answer := t.Dialogue.TellTime(t.Dialogue.Contextualize(dialogue.Utterance{
			Text: heard, Principal: "the doctor", Channel: housev1.Channel_CHANNEL_VOICE, Now: time.Now(),
		}, t.House.Now(), t.Settings.Now()))
		if answer == "" {
			continue
		}
		if _, err := t.speech.Rehearse(ctx, answer); err != nil {
			return failed("The answer could not be said", err)
		}
		return about.Passed("Nova said %q, heard %q, and answered %q", doctorsQuestion, heard, answer)
	}
	return about.Failed("Nova said %q %d times, and did not understand it. It last heard %.200q.", doctorsQuestion, doctorsTries, heard).
		Remedy("Listen to the voice in the workspace. If it is clear, the recogniser is at fault: choose a model for English.")
}
