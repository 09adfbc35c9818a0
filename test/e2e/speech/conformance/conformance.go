// Package conformance checks a synthesis engine against nova.engine.v1, whatever its model. It asks
// nothing about the words, so a model with random weights can pass.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
)

// Engine is the engine under test, which nothing else may be using.
type Engine interface {
	enginev1.EngineServiceClient
	// Busy is how much work it has done so far.
	Busy() (time.Duration, error)
}

// Check is one rule of the contract.
type Check struct {
	Name string
	run  func(context.Context, subject) error
}

// Checks are the rules that every synthesis engine must keep.
var Checks = []Check{
	{"describes its voices and settings", describes},
	{"streams its sentences at one rate", streams},
	{"speaks in the voice asked for", changesVoice},
	{"stops work when a call is cancelled", cancels},
	{"says nothing for empty text", ignoresEmptyText},
	{"takes odd text", takesOddText},
	{"starts on long text, and refuses endless text", takesLongText},
	{"refuses an unknown voice or setting, and a value out of range", refusesBadChoices},
	{"changes the sound with every setting that it publishes", honoursSettings},
	{"imitates a reference if it clones, and refuses one if not", handlesReferences},
}

// Run returns how the engine breaks the rule, or nil.
func (c Check) Run(ctx context.Context, engine Engine) error {
	described, err := engine.Describe(ctx, &enginev1.DescribeRequest{})
	if err != nil {
		return fmt.Errorf("describe: %w", err)
	}
	return c.run(ctx, subject{engine, described})
}

type request = enginev1.SynthesizeRequest

type subject struct {
	Engine
	described *enginev1.DescribeResponse
}

// say makes a whole call, and holds every piece to the contract.
func (s subject) say(ctx context.Context, asked *request) (speech, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var said speech
	stream, err := s.Synthesize(ctx, asked)
	for err == nil {
		var piece *enginev1.SynthesizeResponse
		if piece, err = stream.Recv(); err == nil {
			err = said.add(piece)
		}
	}
	if !errors.Is(err, io.EOF) {
		return said, err
	}
	return said, nil
}

// sayAloud is say for calls that must each give sound.
func (s subject) sayAloud(ctx context.Context, requests ...*request) (all []speech, err error) {
	for _, asked := range requests {
		said, err := s.say(ctx, asked)
		if err == nil && !said.audible() {
			err = errors.New("it made no sound")
		}
		if err != nil {
			return nil, fmt.Errorf("say %q in the voice %q with %v: %w", asked.GetText(), asked.GetVoice(), asked.GetSettings(), err)
		}
		all = append(all, said)
	}
	return all, nil
}

// begin cancels a call at its first piece.
func (s subject) begin(ctx context.Context, asked *request) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := s.Synthesize(ctx, asked)
	if err == nil {
		_, err = stream.Recv()
	}
	return err
}

// refuses wants an error that names the cause.
func (s subject) refuses(ctx context.Context, what string, asked *request, cause string) error {
	err := s.begin(ctx, asked)
	if refusal := status.Convert(err); refusal.Code() != codes.InvalidArgument || !strings.Contains(refusal.Message(), cause) {
		return fmt.Errorf("%s: got %s %q, want InvalidArgument naming %q", what, refusal.Code(), refusal.Message(), cause)
	}
	return nil
}

// cost is the work that a call causes, up to when the engine rests or has passed the limit.
func (s subject) cost(ctx context.Context, limit time.Duration, call func() error) (time.Duration, error) {
	const watch, resting = 250 * time.Millisecond, 10 * time.Millisecond
	start, err := s.Busy()
	if err = errors.Join(err, call()); err != nil {
		return 0, err
	}
	last, err := s.Busy()
	for err == nil {
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(watch):
		}
		var now time.Duration
		if now, err = s.Busy(); err == nil && (now-last <= resting || now-start > limit) {
			return now - start, nil
		}
		last = now
	}
	return 0, err
}
