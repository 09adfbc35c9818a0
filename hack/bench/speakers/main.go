// Command speakers measures how well a speaker engine and the voiceprints tell the corpus's readers
// apart, and from strangers, in simulated rooms. The thresholds are those that the engine recommends.
package main

import (
	"context"
	"flag"
	"log"
	"math/rand/v2"
	"os"

	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/rooms/reverb"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

var (
	runtime   = flag.String("runtime", runtimes.Resemblyzer, "resemblyzer or sherpa-speaker")
	model     = flag.String("model", runtimes.ResemblyzerModel, "the runtime's model, such as "+runtimes.TitaNetModel)
	threshold = flag.Float64("threshold", 0, "a threshold to try in place of the engine's")
	seed      = flag.Uint64("seed", 1, "chooses the rooms, and where the clips are cut")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	readers, err := corpus.Readers()
	if err != nil {
		return err
	}
	orders, err := corpus.Recordings("orders")
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "speakers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	host, err := hosted.NewHost(ctx, dir)
	if err != nil {
		return err
	}
	if err := host.Prepare(ctx, *runtime, *model); err != nil {
		return err
	}
	engine, err := host.Start(ctx, *runtime, *model)
	if err != nil {
		return err
	}
	defer engine.Stop()
	measured, err := measure(ctx, &ear{engine: engine, random: rand.New(rand.NewPCG(*seed, 0))}, readers, orders)
	if err != nil {
		return err
	}
	return figures.Write("speakers", measured)
}

func measure(ctx context.Context, e *ear, readers map[string][][]byte, orders [][]byte) (map[string]float64, error) {
	profiles, clips, err := e.enrol(ctx, readers)
	if err != nil {
		return nil, err
	}
	measured := map[string]float64{"readers": float64(len(profiles)), "threshold": e.thresholds.Match, "margin": e.thresholds.Margin}
	near, err := e.timed(ctx, clips, measured)
	if err != nil {
		return nil, err
	}
	for _, order := range orders {
		clips = append(clips, clip{pcm: order})
	}
	nearOrders, err := e.hearAll(ctx, clips[len(near):], reverb.InRoomDB)
	if err != nil {
		return nil, err
	}
	near = append(near, nearOrders...)
	far, err := e.hearAll(ctx, clips, reverb.BeyondDB)
	if err != nil {
		return nil, err
	}
	judge(profiles, near, e.thresholds, false).report("", measured)
	judge(profiles, near, e.thresholds, true).report("learning_", measured)
	judge(profiles, far, e.thresholds, false).report("next_room_", measured)
	return measured, nil
}
