package turn

import (
	"context"
	"slices"
	"time"

	"nova.home.arpa/nova/workloads/turn/dialogue"
)

// reader gives the rooms the dialogue's view of words that may be unfinished, and changes nothing.
type reader struct{ turn *Turn }

func (r reader) situation(text, zone string) dialogue.Context {
	t := r.turn
	return t.Dialogue.Contextualize(dialogue.Utterance{Text: text, Zone: zone, Now: time.Now()}, t.ducker.AsChosen(t.House.Now()), t.Settings.Now())
}

func (r reader) Read(text, zone string) dialogue.Sense {
	if !r.turn.Ready() {
		return dialogue.Sense{Completeness: dialogue.Open}
	}
	return r.turn.Dialogue.Sense(r.situation(text, zone))
}

func (r reader) Speculate(ctx context.Context, text, zone string) *dialogue.Guess {
	if !r.turn.Ready() {
		return nil
	}
	return r.turn.Dialogue.Speculate(ctx, r.situation(text, zone))
}

func (r reader) PrepareReply(ctx context.Context, text, zone string) {
	if sentence := r.turn.Dialogue.Foresee(r.situation(text, zone)); sentence != "" {
		r.turn.speech.Prepare(ctx, sentence)
	}
}

func (r reader) Vocabulary() []string {
	t := r.turn
	if !t.Ready() {
		return nil
	}
	profile := t.Settings.Now().GetProfile()
	var names []string
	if t.speakers.On() {
		names = t.speakers.Names()
	}
	return slices.Concat(profile.GetWakeWords(), profile.GetVocabulary(), names, t.Dialogue.Vocabulary(t.House.Now()))
}
