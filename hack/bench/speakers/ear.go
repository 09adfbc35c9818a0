package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/voiceprint"
	"nova.home.arpa/nova/test/e2e/rooms/reverb"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

const (
	shortestClip, longestClip = 2 * time.Second, 3 * time.Second
	quietestDB                = -12
	// microphones is how many sources the clips are shared among, which matters only to learning.
	microphones = 3
)

// clip is test speech. An order has no reader.
type clip struct {
	reader string
	pcm    []byte
}

// trial is a clip as the engine heard it.
type trial struct {
	reader string
	sample voiceprint.Sample
}

// ear is an engine behind simulated rooms.
type ear struct {
	engine     *hosted.Engine
	random     *rand.Rand
	thresholds voiceprint.Thresholds
	waitsMS    []float64
}

func (e *ear) room(directDB float64) reverb.Response {
	return reverb.New(0, quietestDB*e.random.Float64(), directDB, e.random)
}

func (e *ear) hear(ctx context.Context, pcm []byte, room reverb.Response, source string) (sample voiceprint.Sample, err error) {
	request := &enginev1.EmbedRequest{Pcm: room.Record(pcm, e.random)}
	began := time.Now()
	answer, err := e.engine.Embed(ctx, request)
	e.waitsMS = append(e.waitsMS, time.Since(began).Seconds()*1000)
	sample, e.thresholds = voiceprint.Read(answer, source)
	e.thresholds.Match = cmp.Or(*threshold, e.thresholds.Match)
	return sample, err
}

// enrol makes each reader's profile in one room, from their first utterances, and cuts the rest up
// wherever the cuts fall. The clips come shuffled.
func (e *ear) enrol(ctx context.Context, readers map[string][][]byte) (profiles []voiceprint.Profile, clips []clip, err error) {
	for _, name := range slices.Sorted(maps.Keys(readers)) {
		profile, room := voiceprint.Profile{ID: name}, e.room(reverb.InRoomDB)
		for i, pcm := range readers[name] {
			if i >= voiceprint.EnrolmentSamples {
				clips = append(clips, e.cut(name, pcm)...)
				continue
			}
			sample, err := e.hear(ctx, pcm, room, "enrolment")
			if err != nil {
				return nil, nil, err
			}
			if profile, err = voiceprint.Enrol(profile, sample, e.thresholds, time.Time{}); err != nil {
				return nil, nil, fmt.Errorf("enrol utterance %d of reader %s: %w", i+1, name, err)
			}
		}
		profiles = append(profiles, profile)
	}
	if len(clips) == 0 {
		return nil, nil, fmt.Errorf("no reader has more than %d utterances, so nothing is left to test", voiceprint.EnrolmentSamples)
	}
	e.random.Shuffle(len(clips), func(i, j int) { clips[i], clips[j] = clips[j], clips[i] })
	return profiles, clips, nil
}

func (e *ear) cut(reader string, pcm []byte) (clips []clip) {
	for len(pcm) >= corpus.Offset(shortestClip) {
		length := min(corpus.Offset(shortestClip+time.Duration(e.random.Int64N(int64(longestClip-shortestClip)))), len(pcm))
		clips, pcm = append(clips, clip{reader, pcm[:length]}), pcm[length:]
	}
	return clips
}

// hearAll plays each clip in a new room.
func (e *ear) hearAll(ctx context.Context, clips []clip, directDB float64) (trials []trial, err error) {
	for i, c := range clips {
		sample, err := e.hear(ctx, c.pcm, e.room(directDB), fmt.Sprint(i%microphones))
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{c.reader, sample})
	}
	return trials, nil
}

// timed hears clips from within the room, and notes what that costs.
func (e *ear) timed(ctx context.Context, clips []clip, measured map[string]float64) ([]trial, error) {
	e.waitsMS = nil
	before, beforeErr := e.engine.Busy()
	trials, err := e.hearAll(ctx, clips, reverb.InRoomDB)
	after, afterErr := e.engine.Busy()
	worker, workerErr := e.engine.Worker()
	if err := errors.Join(beforeErr, err, afterErr, workerErr); err != nil {
		return nil, err
	}
	measured["embed_p50_ms"], measured["embed_p95_ms"] = figures.Percentile(e.waitsMS, 50), figures.Percentile(e.waitsMS, 95)
	measured["embed_cpu_mean_ms"] = (after - before).Seconds() * 1000 / float64(len(clips))
	measured["engine_mib"], err = figures.ResidentMiB(worker)
	return trials, err
}
