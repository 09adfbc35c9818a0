package model

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
)

const (
	maxTaskTokens = 700
	// taskDeadline allows for a large model on a processor.
	taskDeadline = 5 * time.Minute
	// An engine that is loading, as after a restart, is tried for some minutes.
	maxTaskTries = 36
	betweenTries = 5 * time.Second
)

// whole reads one JSON value to its end.
func (c *Client) whole(ctx context.Context, engine *householdv1.Engine, system, user string, schema json.RawMessage, maxTokens int) (json.RawMessage, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var value json.RawMessage
	content, err := c.stream(ctx, engine, system, user, schema, maxTokens)
	if err == nil && json.NewDecoder(content).Decode(&value) != nil {
		err = errGarbled
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = errSlow
	}
	return value, err
}

// Work completes a background task's prompt: on the engine named for tasks, or else on the
// household's own. It hangs up whenever a turn begins, and starts again afterwards.
func (c *Client) Work(ctx context.Context, settings func() *householdv1.Settings, prompt *taskv1.Prompt) *taskv1.CompletePromptRequest {
	for tries := 1; ; tries++ {
		err := errors.New("the household has no language model")
		for _, engine := range enginesFor(settings(), prompt.GetEngine()) {
			var text json.RawMessage
			err = c.Precedence.Spare(ctx, func(ctx context.Context) (err error) {
				ctx, cancel := context.WithTimeout(ctx, taskDeadline)
				defer cancel()
				text, err = c.whole(ctx, engine, prompt.GetSystem(), prompt.GetUser(), json.RawMessage(prompt.GetSchema()), maxTaskTokens)
				return err
			})
			if err == nil {
				return &taskv1.CompletePromptRequest{Id: prompt.GetId(), Text: string(text), Engine: engine.GetName()}
			}
		}
		if !errors.Is(err, errUnreachable) || tries == maxTaskTries || ctx.Err() != nil {
			// The rest of these errors is an address, which is not for everyone who may start a task.
			for _, plain := range []error{errUnreachable, errRefused} {
				if errors.Is(err, plain) {
					err = plain
				}
			}
			return &taskv1.CompletePromptRequest{Id: prompt.GetId(), Problem: err.Error()}
		}
		select {
		case <-ctx.Done():
		case <-time.After(betweenTries):
		}
	}
}

func enginesFor(settings *householdv1.Settings, named string) []*householdv1.Engine {
	engines := slices.DeleteFunc(slices.Clone(settings.GetEngines()), func(e *householdv1.Engine) bool {
		return e.GetRole() != "language" || e.GetName() != named || e.GetActive()
	})
	if own := activeEngine(settings); own != nil {
		engines = append(engines, own)
	}
	return engines
}
