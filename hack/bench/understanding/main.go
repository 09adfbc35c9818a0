// Command understanding measures how long the deterministic tier takes, from text to a checked plan:
// on a corpus's own homes, and on a generated house of 5,000 entities.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/turn/dialogue"
)

const (
	largeHouse = 5000
	rounds     = 5
)

var corpus = flag.String("corpus", "../shared/corpus", "the folder with the cases and their homes")

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	byHome, err := readCases(*corpus)
	if err != nil {
		return fmt.Errorf("%w; name the corpus with -corpus", err)
	}
	large, err := imported(ctx, simhouse.Generated(largeHouse))
	if err != nil {
		return err
	}
	var own []float64
	var everything []sentence
	for name, sentences := range byHome {
		home, err := simhouse.Load(fmt.Sprintf("%s/homes/%s.json", *corpus, name))
		if err != nil {
			return err
		}
		h, err := imported(ctx, home)
		if err != nil {
			return err
		}
		samples, _ := measure(ctx, h, sentences)
		own, everything = append(own, samples...), append(everything, sentences...)
	}
	crowded, indexing := measure(ctx, large, append(everything, aboutHouse(large)...))
	return figures.Write("understanding", map[string]float64{
		"corpus_p50_us": figures.Percentile(own, 50), "corpus_p95_us": figures.Percentile(own, 95), "corpus_p99_us": figures.Percentile(own, 99),
		"large_p50_us": figures.Percentile(crowded, 50), "large_p95_us": figures.Percentile(crowded, 95), "large_p99_us": figures.Percentile(crowded, 99),
		"large_index_ms": indexing.Seconds() * 1000,
	})
}

// measure returns the microseconds of every run of every sentence, and how long the house took to index.
func measure(ctx context.Context, h *house.House, sentences []sentence) (samples []float64, indexing time.Duration) {
	d, settings := dialogue.New(dialogue.Deps{}), &householdv1.Settings{TimeZone: "UTC"}
	start := time.Now()
	d.Prepare(h)
	indexing = time.Since(start)
	for range rounds {
		for _, s := range sentences {
			u := dialogue.Utterance{Text: s.Text, Zone: h.FindZone(s.Area).GetId(), Channel: housev1.Channel_CHANNEL_VOICE, Now: time.Now()}
			d.Interpret(ctx, d.Contextualize(u, h, settings))
			samples = append(samples, float64(time.Since(u.Now).Nanoseconds())/1000)
		}
	}
	return samples, indexing
}

// aboutHouse makes requests in a house's own names, since few of the corpus's fit it.
func aboutHouse(h *house.House) []sentence {
	const every = 25
	var sentences []sentence
	for i := 0; i < len(h.Devices()); i += every {
		device := h.Devices()[i]
		zone := h.Zone(device.GetZone()).GetName()
		for _, text := range []string{
			"switch the " + device.GetName() + " off", "what is the " + device.GetName(), "dim the lights in the " + zone + " to 30 percent",
		} {
			sentences = append(sentences, sentence{Text: text, Area: zone})
		}
	}
	return sentences
}
