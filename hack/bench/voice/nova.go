package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/fakesatellite"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/wyoming"
)

// lateWords is how long after a recording a follow-up to a sentence that was cut short may still come.
const lateWords = 1200 * time.Millisecond

type nova struct {
	*novaproc.Nova
	wyomingPort int
	turn        turnv1.TurnServiceClient
	timer       timerv1.TimerServiceClient
	satellites  map[string]*fakesatellite.Satellite
}

func zoneOf(area string) string { return strings.ReplaceAll(area, "_", "-") }

func startNova(ctx context.Context, dir string, hass *realhass.Instance, areas []string) (*nova, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n := &nova{wyomingPort: listener.Addr().(*net.TCPAddr).Port, satellites: map[string]*fakesatellite.Satellite{}}
	err = errors.Join(listener.Close(), novaproc.Declare(dir, "Household", "home", fmt.Sprintf("{wyomingServer: {port: %d, allowFrom: [127.0.0.1]}}", n.wyomingPort)))
	for _, area := range areas {
		err = errors.Join(err, novaproc.Declare(dir, "Satellite", zoneOf(area), fmt.Sprintf("{zone: %s, paired: {}}", zoneOf(area))))
	}
	if *language != "" {
		err = errors.Join(err, novaproc.Declare(dir, "InferenceEngine", "language", fmt.Sprintf("{role: language, external: {protocol: openai, address: %q}}", *language)))
	}
	if err != nil {
		return nil, err
	}
	if n.Nova, err = novaproc.Start(ctx, dir, "--config", novaproc.ConfigDir(dir), "--home-assistant", hass.URL, "--token-file", hass.TokenFile); err != nil {
		return nil, err
	}
	home, homeErr := n.Dial(pki.Home)
	turn, turnErr := n.Dial(pki.Turn)
	err = errors.Join(homeErr, turnErr, n.AwaitSpeech(ctx))
	n.timer, n.turn = timerv1.NewTimerServiceClient(home), turnv1.NewTurnServiceClient(turn)
	for _, area := range areas {
		if err == nil {
			n.satellites[area], err = fakesatellite.Connect(ctx, n.Nova, zoneOf(area))
		}
	}
	return n, err
}

func (n *nova) name() string { return "nova" }

func (n *nova) timers(ctx context.Context) (all []timer, err error) {
	response, err := n.timer.ListTimers(ctx, &timerv1.ListTimersRequest{})
	for _, t := range response.GetTimers() {
		all = append(all, timer{t.GetRemaining().AsDuration().Seconds(), t.GetPaused()})
	}
	return all, err
}

func (n *nova) prepare(ctx context.Context, area string, given []corpus.GivenTimer) (err error) {
	for _, text := range append([]string{"cancel all timers"}, toSetUp(given)...) {
		_, sayErr := n.turn.Say(ctx, &turnv1.SayRequest{Text: text, Zone: zoneOf(area)})
		err = errors.Join(err, sayErr)
	}
	return err
}

// hear presses the talk button, as a device does when it hears its own wake word.
func (n *nova) hear(ctx context.Context, area string, pcm []byte) (answer, error) {
	satellite := n.satellites[area]
	listening, stop := context.WithCancel(ctx)
	defer stop()
	if err := satellite.Press(); err != nil {
		return answer{}, err
	}
	answered := answer{began: time.Now()}
	go stream(listening, answered.began, pcm, satellite.Send)
	var over <-chan time.Time
	for {
		select {
		case at := <-satellite.Sounds:
			if answered.firstAudio.IsZero() {
				answered.firstAudio = at
			}
		case turn := <-satellite.Turns:
			answered.take(turn)
			over = time.After(time.Until(answered.began.Add(audio.Duration(pcm, audio.Rate) + lateWords)))
		case <-over:
			if satellite.Idle() && len(satellite.Sounds)+len(satellite.Turns) == 0 {
				return answered, nil
			}
			over = time.After(audio.FrameDuration)
		case <-ctx.Done():
			return answered, ctx.Err()
		}
	}
}

func (a *answer) take(turn *turnv1.Turn) {
	trace := turn.GetTrace()
	a.heard, a.reply = strings.TrimPrefix(a.heard+" | "+turn.GetHeard(), " | "), turn.GetReply()
	a.understood, a.usedModel = trace.GetEnding() == turnv1.Ending_ENDING_ANSWERED, trace.GetTier() == plan.TierModel
	a.stages = map[string]time.Duration{}
	for _, stage := range trace.GetStages()[1:] {
		a.stages[stage.GetName()] = time.Duration(stage.GetMicros()) * time.Microsecond
	}
}

func (n *nova) voice() wyoming.Engine {
	return wyoming.Engine{Address: fmt.Sprint("127.0.0.1:", n.wyomingPort), Speaks: true}
}

// speak returns a sentence between two silences.
func (n *nova) speak(ctx context.Context, text string) ([]byte, error) {
	silence := make([]byte, corpus.Offset(time.Second/2))
	sound := slices.Clone(silence)
	err := n.voice().Synthesize(ctx, &enginev1.SynthesizeRequest{Text: text}, func(pcm []byte, rate int) error {
		sound = append(sound, audio.Resample(pcm, rate, audio.Rate)...)
		return nil
	})
	return append(sound, silence...), err
}

// timeFreshReplies has Nova speak sentences that it never has, short and long.
func (n *nova) timeFreshReplies(ctx context.Context) (took []float64, err error) {
	for i := range 40 {
		text := fmt.Sprintf([]string{
			"Set the Porch lantern to %d percent.",
			"The pasta timer has %d minutes left.",
			"It's %d degrees and cloudy outside, with a light wind from the west.",
			"I couldn't confirm that the Conservatory shutters went to %d percent, because they did not report the change.",
		}[i%4], 21+i)
		asked := time.Now()
		err = errors.Join(err, n.voice().Synthesize(ctx, &enginev1.SynthesizeRequest{Text: text}, func([]byte, int) error {
			if len(took) == i {
				took = append(took, milliseconds(time.Since(asked)))
			}
			return nil
		}))
	}
	return took, err
}
