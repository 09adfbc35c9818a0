// Package flat runs Nova, with its real models and satellites, in rooms whose air is simulated.
package flat

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/rooms/reverb"
	"nova.home.arpa/nova/workloads/satellite"
	"nova.home.arpa/nova/workloads/satellite/echo"
	"nova.home.arpa/nova/workloads/satellite/playback"
)

// Adjoining is how many of the first rooms hear one another. Any others are shut off.
const Adjoining = 3

// Options describe a flat.
type Options struct {
	Home       simhouse.Home
	Satellites int
	// Profile is the VoiceProfile's spec, in YAML.
	Profile string
	// Seed chooses distances and reverberation.
	Seed uint64
	// Log, unless nil, is given a line for each thing that is said.
	Log func(format string, args ...any)
}

// Flat is one household. One goroutine at a time may use it.
type Flat struct {
	options Options
	house   *simhouse.House
	nova    *novaproc.Nova
	air     air
	random  *rand.Rand
	record  record
	// closing is undone from its end.
	closing []func()
}

// Open returns once every satellite has learnt its room's quiet.
func Open(ctx context.Context, dir string, options Options) (*Flat, error) {
	f := &Flat{options: options, house: simhouse.New(options.Home), random: rand.New(rand.NewPCG(options.Seed, 0)), record: record{busy: map[int]bool{}}}
	if err := f.open(ctx, dir); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Flat) open(ctx context.Context, dir string) error {
	server := httptest.NewServer(f.house)
	f.closing = append(f.closing, server.Close)
	token := filepath.Join(dir, "token")
	err := errors.Join(novaproc.Declare(dir, "VoiceProfile", "default", f.options.Profile), os.WriteFile(token, []byte(f.house.Token()), 0o600))
	for i := range f.options.Satellites {
		err = errors.Join(err, novaproc.Declare(dir, "Satellite", name(i), fmt.Sprintf("{zone: %s, paired: {}}", f.zone(i))))
		f.air.rooms = append(f.air.rooms, &room{resampler: audio.Resampler{From: playback.Rate, To: audio.Rate}})
	}
	if err != nil {
		return err
	}
	if f.nova, err = novaproc.Start(ctx, dir, "--config", novaproc.ConfigDir(dir), "--home-assistant", server.URL, "--token-file", token); err != nil {
		return err
	}
	f.closing = append(f.closing, func() { _ = f.nova.Stop() })
	if err := f.nova.AwaitSpeech(ctx); err != nil {
		return err
	}
	for i, r := range f.air.rooms {
		const loudspeakerDB, directDB = -6, 12
		r.echoes = append(f.beyond(i, loudspeakerDB), newPath(r, f.within(40*time.Millisecond, 120*time.Millisecond), loudspeakerDB, directDB, f.random))
	}
	f.air.now = time.Now()
	f.background(ctx, f.air.run)
	for i := range f.air.rooms {
		if err := f.connect(ctx, i); err != nil {
			return err
		}
	}
	const learning = 6 * time.Second
	time.Sleep(learning)
	return nil
}

func name(room int) string { return fmt.Sprint("room-", room) }

func (f *Flat) zone(room int) string {
	areas := f.options.Home.Areas
	return strings.ReplaceAll(areas[room%len(areas)].ID, "_", "-")
}

func (f *Flat) background(ctx context.Context, run func(context.Context)) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) //nolint:gosec // Close calls it.
	var running sync.WaitGroup
	running.Go(func() { run(ctx) })
	f.closing = append(f.closing, running.Wait, cancel)
}

func (f *Flat) connect(ctx context.Context, i int) error {
	conn, err := f.nova.DialAsSatellite(name(i))
	if err != nil {
		return err
	}
	f.closing = append(f.closing, func() { _ = conn.Close() })
	canceller, err := echo.New(playback.Rate)
	if err != nil {
		return err
	}
	f.closing = append(f.closing, canceller.Close)
	client := tapped{satellitev1.NewSatelliteServiceClient(conn), &f.record, i}
	r := f.air.rooms[i]
	s := satellite.New(client, r.microphone.open, r.loudspeaker.open, satellite.Options{Volume: playback.Volume{Day: 100}, Chime: true, Echo: canceller})
	f.background(ctx, s.Run)
	_, err = backoff.Retry(ctx, func() (any, error) { return nil, s.Ready() }, backoff.WithBackOff(backoff.NewConstantBackOff(poll)), backoff.WithMaxElapsedTime(time.Minute))
	return err
}

// Close ends all that Open started.
func (f *Flat) Close() {
	for _, undo := range slices.Backward(f.closing) {
		undo()
	}
}

// Calls counts the service calls that the house has had.
func (f *Flat) Calls() int { return len(f.house.Calls()) }

func (f *Flat) within(least, most time.Duration) time.Duration {
	return least + time.Duration(f.random.Int64N(int64(most-least)))
}

// from is the paths of a sound that is made somewhere in a room, and is so loud at its microphone.
func (f *Flat) from(room int, gainDB float64) []path {
	return append(f.beyond(room, gainDB), newPath(f.air.rooms[room], f.within(3*time.Millisecond, 60*time.Millisecond), gainDB, reverb.InRoomDB, f.random))
}

// beyond is the paths to the adjoining rooms, through open doors. Delays include each device's own.
func (f *Flat) beyond(room int, gainDB float64) (paths []path) {
	for i, other := range f.air.rooms {
		if i != room && max(i, room) < Adjoining {
			paths = append(paths, newPath(other, f.within(15*time.Millisecond, 100*time.Millisecond), gainDB-4-11*f.random.Float64(), reverb.BeyondDB, f.random))
		}
	}
	return paths
}

// Play starts a sound in a room, so far above or below a person's voice, and returns at once.
func (f *Flat) Play(room int, pcm []byte, gainDB float64) { f.air.play(pcm, f.from(room, gainDB)) }
