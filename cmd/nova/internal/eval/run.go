package eval

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"nova.home.arpa/nova/internal/simhouse"
)

// Options says what the cases run on.
type Options struct {
	HomesDir string
	// ConfigDir holds a household's manifests. It may be empty.
	ConfigDir string
	// LanguageModel is the base URL of an OpenAI-compatible server. With none, no model is used.
	LanguageModel string
	// ModelName is the model to ask for, where that server has several.
	ModelName string
	// Noise may be nil.
	Noise *Noise
	// SuppressNoise turns suppression on, whatever the manifests say.
	SuppressNoise bool
	// Progress hears of the speech engines' first start.
	Progress io.Writer
	// demo adds the demo's sample manifests and data.
	demo bool
}

// Run returns a result for each case, in the cases' order. An error means that a case could not be
// run, and never that it missed.
func Run(ctx context.Context, cases []*Case, options Options) ([]*Result, error) {
	homes, err := loadHomes(options.HomesDir, cases)
	if err != nil {
		return nil, err
	}
	results := make([]*Result, len(cases))
	for i, first := range cases {
		if results[i] != nil {
			continue
		}
		// Cases run one at a time, so that none disturbs another's timing.
		r := &runner{options: options, home: homes[first.Home], speech: first.Audio != ""}
		for j, c := range cases {
			if c.Home != first.Home || (c.Audio != "") != r.speech {
				continue
			}
			if results[j], err = r.run(ctx, c); err != nil {
				return nil, errors.Join(c.errorf("%w", err), r.strike())
			}
		}
		if err := r.strike(); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// runner runs the cases of one home. It keeps one Nova for as long as cases leave no trace in it.
type runner struct {
	options Options
	home    simhouse.Home
	speech  bool
	stage   *stage
}

func (r *runner) run(ctx context.Context, c *Case) (result *Result, err error) {
	var pcm []byte
	if c.Audio != "" {
		if pcm, err = readAudio(audioPath(r.options.HomesDir, c)); err != nil {
			return nil, err
		}
		if r.options.Noise != nil {
			pcm = r.options.Noise.mix(c.ID, pcm)
		}
	}
	fresh := r.stage == nil
	if fresh {
		if r.stage, err = newStage(ctx, r.home, r.speech, r.options); err != nil {
			return nil, fmt.Errorf("start Nova: %w", err)
		}
	}
	result, calls, err := r.stage.play(ctx, setUp(r.home, c), c, pcm)
	if err != nil {
		return nil, err
	}

	// Neither the journal nor an announcement can be taken back, short of a new Nova.
	sawEarlierCases := !fresh && slices.ContainsFunc(calls, exchange.readsJournal)
	if sawEarlierCases || slices.ContainsFunc(calls, exchange.leavesSomethingToSay) {
		err = r.strike()
	}
	if sawEarlierCases && err == nil {
		return r.run(ctx, c)
	}
	return result, err
}

func (r *runner) strike() error {
	if r.stage == nil {
		return nil
	}
	defer func() { r.stage = nil }()
	return r.stage.close()
}
