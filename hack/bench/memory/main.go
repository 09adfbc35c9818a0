// Command memory measures whether Nova remembers what it is taught: it asks, teaches, restarts and
// asks again in other words, through nova up. Then it times retrieval among 100,000 facts.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	searchv1 "nova.home.arpa/nova/api/proto/nova/search/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/test/e2e/smol"
)

const few, many = 10_000, 100_000

var (
	development = flag.Bool("development", false, "use the development set, and print each miss")
	chat        = flag.String("chat", smol.Smallest, "the SmolLM2 model to answer with, a .gguf file's full path, or none")
	keep        = flag.String("keep", "", "a folder that keeps the 10,000 other facts with their vectors, which spares the next run a minute")
	timed       = flag.Bool("timed", true, "time retrieval among 100,000 facts")
)

type bench struct {
	rig
	cases
	others
	// entered has the ids of the other facts, and known the cases that were right before they were taught.
	entered map[string]bool
	known   map[lesson]bool
	figures map[string]float64
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	b := &bench{entered: map[string]bool{}, known: map[lesson]bool{}, figures: map[string]float64{}}
	set, name := "held-out", "memory"
	if *development {
		set, name = "development", "memory-development"
	}
	if b.cases, err = readCases(set); err != nil {
		return err
	}
	if err := read("others", &b.others); err != nil {
		return err
	}
	sentences, err := b.sentences(many)
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "nova-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.stop(), os.RemoveAll(b.dir)) }()
	steps := []func(context.Context) error{
		func(ctx context.Context) error { return b.prepare(ctx, sentences[:few]) }, b.teach,
		b.with(engines{embedding: true}), b.askNames, b.recall("recall_miss_share"), b.askFacts(""),
		b.with(engines{}), b.recall("words_recall_miss_share"), b.askFacts("words_"),
	}
	if *chat != "none" {
		model, err := chatModel(ctx)
		if err != nil {
			return err
		}
		fmt.Println("The chat model is", filepath.Base(model))
		steps = append(steps, b.with(engines{embedding: true, chat: model}), b.askFacts("chat_"))
	}
	if *timed {
		steps = append(steps, b.with(engines{}), func(ctx context.Context) error { return b.enter(ctx, sentences[few:]) },
			b.lendVectors, b.with(engines{embedding: true}), b.time)
	}
	for i, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
		log.Printf("step %d of %d", i+1, len(steps))
	}
	b.figures["cases"] = float64(len(b.names) + len(b.facts))
	b.figures["right_before_teaching"] = float64(len(b.known))
	return figures.Write(name, b.figures)
}

// prepare starts a household that has the other facts, and nothing else.
func (b *bench) prepare(ctx context.Context, sentences []string) (err error) {
	if _, missing := os.Stat(filepath.Join(*keep, "demo.db")); *keep != "" && missing == nil {
		err = os.CopyFS(b.dir, os.DirFS(*keep))
	} else if err = b.restart(ctx, engines{}); err == nil {
		if err = errors.Join(b.enter(ctx, sentences), b.restart(ctx, engines{embedding: true}), b.stop()); err == nil && *keep != "" {
			err = os.CopyFS(*keep, os.DirFS(b.dir))
		}
	}
	if err == nil {
		err = b.restart(ctx, engines{embedding: true})
	}
	if err != nil {
		return err
	}
	all, err := memoryv1.NewMemoryServiceClient(b.home).ExportMemories(ctx, &memoryv1.ExportMemoriesRequest{})
	for _, memory := range all.GetMemories() {
		b.entered[memory.GetId()] = true
	}
	if err == nil && len(b.entered) < few {
		err = fmt.Errorf("the household has only %d other facts", len(b.entered))
	}
	return err
}

func chatModel(ctx context.Context) (string, error) {
	if output, err := exec.CommandContext(ctx, "make", "llama-tools").CombinedOutput(); err != nil {
		return "", fmt.Errorf("install llama-server: %w: %s", err, output)
	}
	dir, err := cache.Dir()
	if err == nil {
		err = os.Setenv("NOVA_LLAMA_SERVER", filepath.Join(dir, "tools", "llama", "bin", "llama-server"))
	}
	if err != nil || filepath.IsAbs(*chat) {
		return *chat, err
	}
	return smol.Model(*chat)
}

func (b *bench) with(e engines) func(context.Context) error {
	return func(ctx context.Context) error { return b.restart(ctx, e) }
}

func note(format string, args ...any) {
	if *development {
		fmt.Printf(format+"\n", args...)
	}
}

// reached says whether a turn acted on that device, and on no other.
func reached(turn *turnv1.Turn, device string) bool {
	outcomes := turn.GetTrace().GetOutcomes()
	return len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o *housev1.Outcome) bool {
		return o.GetDevice() != device || o.GetVerdict() == housev1.Verdict_VERDICT_REFUSED
	})
}

func (b *bench) teach(ctx context.Context) error {
	for _, l := range slices.Concat(b.names, b.facts) {
		asked, err := b.say(ctx, l.zone, l.ask)
		if err != nil {
			return err
		}
		if reached(asked, l.wanted) || b.answers(l, asked.GetReply()) {
			b.known[l] = true
		}
		taught, err := b.sayAndClose(ctx, l.zone, l.teach, "yes")
		if err != nil {
			return err
		}
		note("teach   %q → %q; %q → %q", l.ask, asked.GetReply(), l.teach, taught.GetReply())
	}
	return nil
}

// askAgain returns the share of the cases that were wrong at first and are right now.
func (b *bench) askAgain(ctx context.Context, lessons []lesson, right func(lesson, *turnv1.Turn) bool) (float64, error) {
	var mended, wrong float64
	for _, l := range lessons {
		turn, err := b.sayAndClose(ctx, l.zone, l.again, "never mind")
		switch {
		case err != nil:
			return 0, err
		case b.known[l]:
			continue
		case right(l, turn):
			mended++
		default:
			note("wrong   %q → %q, want %s", l.again, turn.GetReply(), l.wanted)
		}
		wrong++
	}
	return mended / wrong, nil
}

func (b *bench) askNames(ctx context.Context) error {
	mended, err := b.askAgain(ctx, b.names, func(l lesson, turn *turnv1.Turn) bool { return reached(turn, l.wanted) })
	b.figures["name_miss_share"] = 1 - mended
	return err
}

// askFacts also counts how often Nova gives something that it knows as the answer to what it does not.
func (b *bench) askFacts(prefix string) func(context.Context) error {
	return func(ctx context.Context) (err error) {
		b.figures[prefix+"wrong_to_right_share"], err = b.askAgain(ctx, b.facts, func(l lesson, turn *turnv1.Turn) bool { return b.answers(l, turn.GetReply()) })
		if err != nil || prefix == "chat_" {
			return err
		}
		var answered float64
		for _, question := range b.untaught {
			turn, err := b.sayAndClose(ctx, "kitchen", question, "never mind")
			if err != nil {
				return err
			}
			if b.quotes(turn.GetReply()) {
				answered++
				note("untaught %q → %q", question, turn.GetReply())
			}
		}
		b.figures[prefix+"untaught_answered_share"] = answered / float64(len(b.untaught))
		return nil
	}
}

func (b *bench) recall(figure string) func(context.Context) error {
	return func(ctx context.Context) error {
		var missed float64
		for _, l := range b.facts {
			found, err := searchv1.NewSearchServiceClient(b.home).Search(ctx, &searchv1.SearchRequest{Query: l.again, Kinds: []string{"fact"}, Limit: 3})
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(found.GetMatches(), func(m *searchv1.Match) bool { return !b.entered[m.GetId()] && b.answers(l, m.GetText()) }) {
				missed++
				note("missed  %q, want %s", l.again, l.wanted)
				for _, m := range found.GetMatches() {
					note("          %q: coverage %.2f, closeness %.2f", m.GetText(), m.GetCoverage(), m.GetCloseness())
				}
			}
		}
		b.figures[figure] = missed / float64(len(b.facts))
		return nil
	}
}

// time measures from outside Nova, so each figure has the call and the embedding of the question in it.
func (b *bench) time(ctx context.Context) (err error) {
	questions := slices.Clone(b.untaught)
	for _, l := range b.facts {
		questions = append(questions, l.ask, l.again)
	}
	var searches, recalls []float64
	var byWords float64
	for _, question := range slices.Repeat(questions, 2) {
		start := time.Now()
		found, err := searchv1.NewSearchServiceClient(b.home).Search(ctx, &searchv1.SearchRequest{Query: question})
		searches, start = append(searches, time.Since(start).Seconds()*1000), time.Now()
		if err == nil {
			_, err = memoryv1.NewMemoryServiceClient(b.home).Recall(ctx, &memoryv1.RecallRequest{Question: question})
		}
		if recalls = append(recalls, time.Since(start).Seconds()*1000); err != nil {
			return err
		}
		if !found.GetByMeaning() {
			byWords++
		}
	}
	b.figures["retrieval_p50_ms"], b.figures["retrieval_p95_ms"] = figures.Percentile(searches, 50), figures.Percentile(searches, 95)
	b.figures["recall_p95_ms"], b.figures["retrieval_by_words_share"] = figures.Percentile(recalls, 95), byWords/float64(len(searches))
	b.figures["nova_mib"], err = figures.ResidentMiB(b.nova.PID())
	return err
}
