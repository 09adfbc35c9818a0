// Command voice plays spoken commands in real time into Nova and into Home Assistant's Assist, turn
// about, with the same speech engines and the same devices. It times each from the last word, and
// counts how often a pause in mid-sentence spoils the outcome.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/hack/bench/figures"
)

var (
	every    = flag.Int("every", 1, "play only every nth command")
	pauses   = flag.Int("pauses", 1, "how many times each command is played with a pause in it")
	seed     = flag.Uint64("seed", 1, "chooses the pauses")
	language = flag.String("language-model", "", "an OpenAI-compatible address for Nova's second tier, whose turns are reported apart")
)

// assistant is one of the two that are compared.
type assistant interface {
	name() string
	// prepare leaves just these timers running.
	prepare(ctx context.Context, area string, given []corpus.GivenTimer) error
	// hear plays a recording that follows a wake word, and returns when the assistant is done.
	hear(ctx context.Context, area string, pcm []byte) (answer, error)
	timers(ctx context.Context) ([]timer, error)
}

// answer is what came back through the satellite.
type answer struct {
	// began is when the recording's first sample was captured.
	began, firstAudio time.Time
	heard, reply      string
	understood        bool
	usedModel         bool
	stages            map[string]time.Duration
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	cases, err := corpus.Spoken()
	if err != nil {
		return err
	}
	// The data goes beside the checkout: the temporary folder may be in memory, where a sync is free.
	dir, err := os.MkdirTemp("bin", "voice-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := setUp(ctx, dir, cases)
	defer s.close()
	if err != nil {
		return err
	}

	var r report
	var bothRight []corpus.Case
	for i, c := range cases {
		if i%*every != 0 {
			continue
		}
		trials, err := s.compare(ctx, c, i)
		if err != nil {
			return err
		}
		if r.whole = append(r.whole, trials); trials.nova.right && trials.assist.right {
			bothRight = append(bothRight, c)
		}
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	for i, c := range slices.Repeat(bothRight, *pauses) {
		if paused, possible := withPause(c, random); possible {
			trials, err := s.compare(ctx, paused, i)
			if err != nil {
				return err
			}
			r.paused = append(r.paused, trials)
		}
	}
	if r.fresh, err = s.nova.timeFreshReplies(ctx); err != nil {
		return err
	}
	if len(bothRight) == 0 {
		return errors.New("no command was got right by both")
	}
	return figures.Write("voice", r.figures())
}

// compare plays a case to both, who take turns at going first.
func (s *stage) compare(ctx context.Context, c corpus.Case, round int) (p pair, err error) {
	for i := range 2 {
		var who assistant = s.nova
		into := &p.nova
		if (round+i)%2 == 1 {
			who, into = s.assist, &p.assist
		}
		if *into, err = s.try(ctx, who, c); err != nil {
			return p, fmt.Errorf("%s, %s: %w", who.name(), c.ID, err)
		}
		log.Printf("%-6s %s %5.0f ms  right: %-5t %q → %q", who.name(), c.ID, into.toAudio, into.right, into.heard, into.reply)
	}
	return p, nil
}
