package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/foreign"
)

// singer's audio spells its name and what it was asked. All singers offer the same model, voice and setting.
type singer struct {
	foreign.Server
	name string
	// before runs ahead of the audio, and after is the failure that follows it.
	before func(context.Context) error
	after  error
	silent bool
}

func (s *singer) Describe(context.Context) (*enginev1.DescribeResponse, error) {
	return &enginev1.DescribeResponse{Model: "m", Voices: []*enginev1.Voice{{Name: "alto"}}, Settings: []*enginev1.Setting{{Name: "speed"}}}, nil
}

func (s *singer) Synthesize(ctx context.Context, request *enginev1.SynthesizeRequest, play func([]byte, int) error) error {
	if s.before != nil {
		if err := s.before(ctx); err != nil {
			return err
		}
	}
	pcm := []byte(strings.Join(strings.Fields(fmt.Sprintf("%s %s %s", s.name, request.GetVoice(), request.GetSettings()["speed"])), " "))
	if s.silent {
		pcm = make([]byte, audio.Rate)
	}
	if err := play(pcm, audio.Rate); err != nil {
		return err
	}
	return s.after
}

const (
	speaks   = householdv1.Duty_DUTY_SPEAKS
	standsBy = householdv1.Duty_DUTY_STANDS_BY
	drains   = householdv1.Duty_DUTY_DRAINS
	rests    = householdv1.Duty_DUTY_RESTS
)

type choir struct {
	*Speech
	t *testing.T
}

// newChoir has the engines "chosen", which the profile names, and "spare". Neither runs yet.
func newChoir(t *testing.T, chosen, spare householdv1.Duty) choir {
	c := choir{NewSpeech(&Pool{Settings: &latest.Value[*householdv1.Settings]{}, probes: map[target]*probe{}}), t}
	c.assign("chosen", chosen, spare)
	return c
}

func (c choir) assign(active string, chosen, spare householdv1.Duty) {
	settings := &householdv1.Settings{Profile: &householdv1.Profile{Voice: "alto", VoiceSettings: map[string]string{"speed": "2"}}}
	for name, duty := range map[string]householdv1.Duty{"chosen": chosen, "spare": spare} {
		settings.Engines = append(settings.Engines, &householdv1.Engine{Name: name, Role: Synthesis, Active: name == active, Duty: duty, Load: "1", Addresses: []string{name}})
	}
	c.pool.Settings.Set(settings)
}

func (c choir) run(server *singer) {
	at := target{address: server.name, load: "1"}
	started := &probe{target: at, pool: c.pool}
	started.server = server
	c.pool.mu.Lock()
	c.pool.probes[at] = started
	c.pool.mu.Unlock()
	go started.run(c.t.Context())
	synctest.Wait()
}

func (c choir) want(ctx context.Context, text, want string) {
	c.t.Helper()
	if said, err := say(ctx, c.Speech, text); said != want || err != nil {
		c.t.Errorf("%q was said as %q (%v), want %q", text, said, err, want)
	}
	synctest.Wait()
}

func TestTheStandByAnswersInItsOwnVoiceUntilTheChosenOneIsWarm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, warmed := newChoir(t, speaks, standsBy), make(chan struct{})
		c.run(&singer{name: "spare"})
		c.run(&singer{name: "chosen", before: func(context.Context) error { <-warmed; return nil }})
		reply, end := context.WithCancel(t.Context())
		reply = AsOneReply(reply)
		c.want(reply, "Done.", "spare")
		if got := c.pool.Voice(); got.GetWarm() || got.GetSpeaking() != "spare" {
			t.Errorf("got %v before it is warm", got)
		}

		close(warmed)
		synctest.Wait()
		c.want(t.Context(), "Done.", "chosen alto 2")
		c.want(reply, "And more.", "spare")
		if got := c.pool.Voice(); !got.GetWarm() || got.GetSwitched() || got.GetSpeaking() != "chosen" {
			t.Errorf("got %v while the stand-by finishes", got)
		}
		end()
		if synctest.Wait(); !c.pool.Voice().GetSwitched() {
			t.Error("it has not switched")
		}
	})
}

func TestADrainEndsOnceTheStandByIsWarmAndTheReplyIsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChoir(t, speaks, standsBy)
		c.run(&singer{name: "chosen"})
		c.assign("", drains, standsBy)
		if c.want(t.Context(), "Still here.", "chosen"); c.pool.Voice().GetDrained() {
			t.Error("it drained with nothing to take over")
		}

		c.assign("chosen", speaks, standsBy)
		reply, end := context.WithCancel(t.Context())
		reply = AsOneReply(reply)
		c.want(reply, "One.", "chosen alto 2")
		c.assign("", drains, standsBy)
		c.run(&singer{name: "spare"})
		c.want(t.Context(), "One.", "spare")
		if c.want(reply, "Two.", "chosen alto 2"); c.pool.Voice().GetDrained() {
			t.Error("it drained in the middle of a reply")
		}
		_, told := c.pool.Changed.Get()
		end()
		if <-told; !c.pool.Voice().GetDrained() {
			t.Error("it has not drained")
		}
	})
}

func TestTheStandByTakesASentenceThatFailsBeforeItsFirstAudio(t *testing.T) {
	for name, c := range map[string]struct {
		fault   func(context.Context) error
		benched bool
	}{
		"an error":  {func(context.Context) error { return errors.New("out of memory") }, true},
		"a hang":    {func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }, true},
		"a refusal": {func(context.Context) error { return status.Error(codes.InvalidArgument, "too fast") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				choir, faults := newChoir(t, speaks, standsBy), make(chan func(context.Context) error, 1)
				choir.run(&singer{name: "spare"})
				choir.run(&singer{name: "chosen", before: func(ctx context.Context) error {
					select {
					case fault := <-faults:
						return fault(ctx)
					default:
						return nil
					}
				}})
				faults <- c.fault
				choir.want(t.Context(), "One.", "spare")
				if got := choir.pool.Voice().GetSpeaking(); got != "spare" || !strings.Contains(fmt.Sprint(choir.pool.Health()), "its last sentence failed") {
					t.Errorf("%s is said to speak, with the health %v", got, choir.pool.Health())
				}
				if c.benched {
					choir.want(t.Context(), "Two.", "spare")
					time.Sleep(benchTime)
				}
				if choir.want(t.Context(), "Two.", "chosen alto 2"); choir.pool.Voice().GetSpeaking() != "chosen" {
					t.Error("the chosen voice is not said to be back")
				}
			})
		})
	}
}

func TestASentenceThatWasBegunIsNotSaidTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, chosen := newChoir(t, speaks, standsBy), &singer{name: "chosen"}
		c.run(&singer{name: "spare"})
		c.run(chosen)
		chosen.after = errors.New("lost")
		if said, err := say(t.Context(), c.Speech, "One."); said != "chosen alto 2" || err == nil {
			t.Errorf("got %q and %v", said, err)
		}
	})
}

func TestSilenceIsNotWarmth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChoir(t, speaks, standsBy)
		c.run(&singer{name: "chosen", silent: true})
		if got := c.pool.Voice(); got.GetWarm() || got.GetFailure() != "" {
			t.Errorf("got %v after one try", got)
		}
		time.Sleep(warmTries * time.Second)
		if got := c.pool.Voice(); got.GetWarm() || got.GetFailure() != "it cannot say a first sentence: it gave only silence" {
			t.Errorf("got %v", got)
		}
	})
}

func TestAPreviewWakesARestingEngineForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, heard := newChoir(t, speaks, rests), make(chan string)
		go func() {
			preview, err := (&Studio{Speech: c.Speech}).Preview(t.Context(), &voicev1.PreviewRequest{Engine: "spare", Text: "Hello."})
			heard <- fmt.Sprint(string(preview.GetWav()), err)
		}()
		if synctest.Wait(); fmt.Sprint(c.pool.Voice().GetAuditions()) != "[spare]" {
			t.Errorf("got %v", c.pool.Voice())
		}
		c.run(&singer{name: "spare"})
		if got := <-heard; !strings.Contains(got, "spar") || !strings.HasSuffix(got, "<nil>") {
			t.Errorf("the preview is %q", got)
		}
		if _, err := say(t.Context(), c.Speech, "Done."); err == nil {
			t.Error("a resting engine took a reply")
		}
		if time.Sleep(auditionTime); len(c.pool.Voice().GetAuditions()) > 0 {
			t.Error("it is still wanted")
		}
	})
}
