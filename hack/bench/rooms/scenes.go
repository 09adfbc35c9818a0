package main

import (
	"context"
	"errors"
	"log"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/test/e2e/rooms/flat"
)

const (
	defaults = "{}"
	// With follow-ups on, a missed wake word would often be answered anyway.
	noFollowUps = "{followUpSeconds: 0}"

	noiseDB, televisionDB = -25, -10
	// leadIn is how long a television has been on before anyone speaks.
	leadIn = 10 * time.Second
	// noReply stands for a reply that never came, which is slower than any.
	noReply = time.Minute
)

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func of(count, all int) float64 { return float64(count) / float64(all) }

// election has a person go from room to room, among household noise. Three flats share the work.
func (p *production) election(ctx context.Context) (table, error) {
	var flats [3][]flat.Exchange
	var playing errgroup.Group
	for n := range flats {
		playing.Go(func() error {
			return p.inFlat(ctx, "election", flat.Options{Satellites: flat.Adjoining, Profile: defaults, Seed: uint64(n)}, func(f *flat.Flat) error {
				f.Play(n, unbroken(p.noises, n), noiseDB)
				// More are said than are needed, so that 200 replies are heard although some wake words are missed.
				for i, request := range p.requests(p.calls.all(), part(72), uint64(n)) {
					flats[n] = append(flats[n], f.Say(i%flat.Adjoining, request))
				}
				return nil
			})
		})
	}
	if err := playing.Wait(); err != nil {
		return nil, err
	}
	exchanges := slices.Concat(flats[:]...)
	t := flat.Count(exchanges)
	answered := max(1, len(exchanges)-t.Missed)
	return table{
		"utterances": float64(len(exchanges)), "unanswered_share": of(t.Missed, len(exchanges)), "understood_share": of(t.Understood, answered),
		"double_answers": float64(t.Doubled), "wrong_room_share": of(t.WrongRoom, answered),
		"replies": float64(t.Replies), "self_triggers": float64(t.Strays),
	}, nil
}

// background plays all the talk that is not for Nova, as loud as a person.
func (p *production) background(ctx context.Context) (table, error) {
	var talk []byte
	for _, recordings := range [][]flat.Speech{p.readers, p.orders} {
		for _, recording := range recordings[:part(len(recordings))] {
			talk = append(talk, recording.Then(time.Second/2, flat.Speech{}).PCM...)
		}
	}
	length := audio.Duration(talk, audio.Rate)
	t := table{"background_s": length.Seconds()}
	return t, p.inFlat(ctx, "background", flat.Options{Satellites: 1, Profile: defaults}, func(f *flat.Flat) error {
		f.Play(0, talk, 0)
		time.Sleep(length + 5*time.Second)
		for _, answer := range f.Answers() {
			log.Printf("background: heard %q → %q", answer.GetHeard(), answer.GetReply())
		}
		t["background_turns"], t["background_actions"] = float64(len(f.Answers())), float64(f.Calls())
		return nil
	})
}

// wake counts the requests that get no turn, in quiet and over a television.
func (p *production) wake(ctx context.Context) (table, error) {
	calls := p.calls.kept
	if *tuning {
		calls = p.calls.tuning
	}
	requests := p.requests(calls, part(5*len(calls)), 0)
	var playing errgroup.Group
	var tallies [2]flat.Tally
	for n, name := range []string{"quiet", "over-speech"} {
		playing.Go(func() error {
			return p.inFlat(ctx, name, flat.Options{Satellites: 1, Profile: noFollowUps}, func(f *flat.Flat) error {
				if n == 1 {
					f.Play(0, unbroken(p.readers, 0), televisionDB)
					time.Sleep(leadIn)
				}
				var exchanges []flat.Exchange
				for _, request := range requests {
					exchanges = append(exchanges, f.Say(0, request))
				}
				tallies[n] = flat.Count(exchanges)
				return nil
			})
		})
	}
	err := playing.Wait()
	return table{
		"wake_requests": float64(len(requests)), "understood_share_over_speech": of(tallies[1].Understood, len(requests)),
		"missed_wake_share": of(tallies[0].Missed, len(requests)), "missed_wake_share_over_speech": of(tallies[1].Missed, len(requests)),
	}, err
}

// stop interrupts a long message that all three satellites hear.
func (p *production) stop(ctx context.Context) (table, error) {
	var took []float64
	stops := p.stops.all()
	err := p.inFlat(ctx, "stop", flat.Options{Satellites: flat.Adjoining, Profile: defaults}, func(f *flat.Flat) error {
		for i, stop := range stops[:part(len(stops))] {
			late, err := f.Interrupt(ctx, (i+i/flat.Adjoining)%flat.Adjoining, stop)
			if err != nil {
				return err
			}
			took = append(took, milliseconds(late))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	const ignoredAfter = 3000
	ignored := len(slices.DeleteFunc(slices.Clone(took), func(ms float64) bool { return ms < ignoredAfter }))
	return table{
		"stops": float64(len(took)), "ignored_stop_share": of(ignored, len(took)),
		"stop_p50_ms": figures.Percentile(took, 50), "stop_p95_ms": figures.Percentile(took, 95),
	}, nil
}

// crowd times the same requests with 16 satellites, without and with a television near two of them.
func (p *production) crowd(ctx context.Context) (table, error) {
	const satellites = 16
	requests := p.requests(p.calls.tuning, part(30), 0)
	var passes [2][]flat.Exchange
	for n, name := range []string{"quiet-house", "crowded-house"} {
		err := p.inFlat(ctx, name, flat.Options{Satellites: satellites, Profile: defaults}, func(f *flat.Flat) error {
			for television := range 2 * n {
				f.Play(flat.Adjoining+television, unbroken(p.readers, television*len(p.readers)/2), 0)
			}
			for i, request := range requests {
				passes[n] = append(passes[n], f.Say(i%flat.Adjoining, request))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	var quiet, crowded []float64
	for i := range requests {
		if alone, answered := passes[0][i].Latency(); answered {
			among, answered := passes[1][i].Latency()
			if !answered {
				among = noReply
			}
			quiet, crowded = append(quiet, milliseconds(alone)), append(crowded, milliseconds(among))
		}
	}
	if len(quiet) == 0 {
		return nil, errors.New("no request was answered in the quiet house")
	}
	return table{
		"quiet_p50_ms": figures.Percentile(quiet, 50), "quiet_p95_ms": figures.Percentile(quiet, 95),
		"crowded_p50_ms": figures.Percentile(crowded, 50), "crowded_p95_ms": figures.Percentile(crowded, 95),
		"crowded_p95_ratio": figures.Percentile(crowded, 95) / figures.Percentile(quiet, 95),
	}, nil
}
