// Command synthesisers compares the CPU voices: how soon a reply's first sound comes, and what the engine costs.
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

var replies = []string{
	"Done.",
	"The kitchen lights are off.",
	"Timer set for ten minutes.",
	"It's twenty-one degrees in the lounge.",
	"I added oat milk to the shopping list.",
	"Which one, the desk lamp or the floor lamp?",
	"The front door is locked. The garage is still open.",
	"Tomorrow starts cloudy and cool, with showers from about three.",
	"You have the dentist at half past nine.",
	"Your pasta timer is done.",
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "synthesisers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	host, err := hosted.NewHost(ctx, dir)
	if err != nil {
		return err
	}
	found := map[string]float64{}
	if err := measure(ctx, host, found, "piper", runtimes.Piper, runtimes.DefaultVoiceModel); err != nil {
		return err
	}
	for _, precision := range []string{"float32", "int8"} {
		folder, err := hosted.KokoroFolder(ctx, precision)
		if err != nil {
			return err
		}
		if err := measure(ctx, host, found, "kokoro_"+precision, runtimes.Kokoro, folder, "--precision="+precision); err != nil {
			return err
		}
	}
	return figures.Write("synthesisers", found)
}

func measure(ctx context.Context, host *hosted.Host, found map[string]float64, name, runtime, model string, flags ...string) error {
	if err := host.Prepare(ctx, runtime, model, flags...); err != nil {
		return err
	}
	engine, err := host.Start(ctx, runtime, model, flags...)
	if err != nil {
		return err
	}
	defer engine.Stop()
	var waits []float64
	var spoken time.Duration
	before, beforeErr := engine.Busy()
	for _, reply := range replies {
		wait, length, err := say(ctx, engine, reply)
		if err != nil {
			return err
		}
		waits, spoken = append(waits, wait.Seconds()*1000), spoken+length
	}
	after, afterErr := engine.Busy()
	worker, workerErr := engine.Worker()
	found[name+"_first_audio_p50_ms"] = figures.Percentile(waits, 50)
	found[name+"_first_audio_max_ms"] = figures.Percentile(waits, 100)
	// Other work on the host lengthens the waits far more than this.
	found[name+"_cpu_s_per_spoken_s"] = (after - before).Seconds() / spoken.Seconds()
	found[name+"_mib"], err = figures.ResidentMiB(worker)
	return errors.Join(beforeErr, afterErr, workerErr, err)
}

// say returns the wait for a reply's first sound, and its whole length.
func say(ctx context.Context, engine *hosted.Engine, text string) (wait, length time.Duration, err error) {
	began := time.Now()
	stream, err := engine.Synthesize(ctx, &enginev1.SynthesizeRequest{Text: text})
	for err == nil {
		var piece *enginev1.SynthesizeResponse
		if piece, err = stream.Recv(); err == nil {
			if length == 0 {
				wait = time.Since(began)
			}
			length += audio.Duration(piece.GetPcm(), int(piece.GetSampleRate()))
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return wait, length, err
}
