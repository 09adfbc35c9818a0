package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/rooms/flat"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

var (
	calls = []string{"Nova,", "Hey Nova,", "Okay Nova,"}
	stops = []string{"Stop.", "Stop!", "Nova, stop."}

	tuningVoices = []string{"en_US-ljspeech-medium", "en_US-john-medium"}
	// Nothing is tuned on these: one more of Piper's, and three of another synthesiser's.
	keptPiperVoice  = "en_GB-cori-high"
	keptFliteVoices = []string{"slt", "rms", "awb"}
)

// lines are the same words in the voices used for tuning, and in those kept from it.
type lines struct{ tuning, kept []flat.Speech }

func (l lines) all() []flat.Speech { return slices.Concat(l.tuning, l.kept) }

// production has all that is played.
type production struct {
	dir          string
	home         simhouse.Home
	calls, stops lines
	commands     []flat.Speech
	// readers never pause, and orders are people asking for coffee.
	readers, orders, noises []flat.Speech
}

func prepare(ctx context.Context, dir string) (*production, error) {
	p := &production{dir: dir}
	cases, err := corpus.Spoken()
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		// A timer would ring into a later exchange.
		if c.Task.Timer == nil {
			p.commands = append(p.commands, flat.NewSpeech(fmt.Sprintf("%q", c.Text), c.Speech()))
		}
	}
	home, err := cases[0].HomeFile()
	if err != nil {
		return nil, err
	}
	if p.home, err = simhouse.Load(home); err != nil {
		return nil, err
	}
	for kind, into := range map[string]*[]flat.Speech{"speakers": &p.readers, "orders": &p.orders, "noise": &p.noises} {
		recordings, err := corpus.Recordings(kind)
		if err != nil {
			return nil, err
		}
		for _, pcm := range recordings {
			*into = append(*into, flat.NewSpeech(kind, pcm))
		}
	}
	return p, p.synthesise(ctx)
}

func (p *production) synthesise(ctx context.Context) error {
	if err := os.Setenv("NOVA_BINARY", novaproc.Binary()); err != nil {
		return err
	}
	host, err := hosted.NewHost(ctx, p.dir)
	if err != nil {
		return err
	}
	texts := slices.Concat(calls, stops)
	add := func(toCalls, toStops *[]flat.Speech, said []flat.Speech, sayErr error) {
		err = errors.Join(err, sayErr)
		for take := range slices.Chunk(said, len(texts)) {
			*toCalls, *toStops = append(*toCalls, take[:len(calls)]...), append(*toStops, take[len(calls):]...)
		}
	}
	for _, voice := range tuningVoices {
		said, err := flat.Piper(ctx, host, voice, []string{"0.9", "1.1"}, texts...)
		add(&p.calls.tuning, &p.stops.tuning, said, err)
	}
	if *tuning {
		return err
	}
	said, sayErr := flat.Piper(ctx, host, keptPiperVoice, []string{"1"}, texts...)
	add(&p.calls.kept, &p.stops.kept, said, sayErr)
	for _, voice := range keptFliteVoices {
		said, err := flat.Flite(ctx, voice, texts...)
		add(&p.calls.kept, &p.stops.kept, said, err)
	}
	return err
}

// part is the number of takes to play, of a scene that has so many.
func part(whole int) int { return int(math.Ceil(float64(whole) * *share)) }

// requests gives the calls in turn, each followed by a recorded command.
func (p *production) requests(calls []flat.Speech, count int, stream uint64) (requests []flat.Speech) {
	random := rand.New(rand.NewPCG(*seed, stream))
	order, commands := random.Perm(len(calls)), random.Perm(len(p.commands))
	for i := range count {
		breath := time.Duration(50+random.IntN(300)) * time.Millisecond
		requests = append(requests, calls[order[i%len(order)]].Then(breath, p.commands[commands[i%len(commands)]]))
	}
	return requests
}

// unbroken joins recordings, from one of them on and round again, until they last longer than a scene.
func unbroken(recordings []flat.Speech, first int) (pcm []byte) {
	for i := first; len(pcm) < corpus.Offset(20*time.Minute); i++ {
		pcm = append(pcm, recordings[i%len(recordings)].PCM...)
	}
	return pcm
}

// inFlat plays in a household of its own.
func (p *production) inFlat(ctx context.Context, name string, options flat.Options, play func(*flat.Flat) error) error {
	dir, err := os.MkdirTemp(p.dir, name)
	if err != nil {
		return err
	}
	options.Home, options.Seed = p.home, options.Seed+*seed<<8
	options.Log = log.New(os.Stderr, name+": ", log.Ltime).Printf
	f, err := flat.Open(ctx, dir, options)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer f.Close()
	return play(f)
}
