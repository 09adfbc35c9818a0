package turn

import (
	"context"
	"log/slog"
	"sync"

	"google.golang.org/grpc"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// followPrompts lends the language model to home's background tasks, between turns.
func (t *Turn) followPrompts(ctx context.Context) {
	client := taskv1.NewPromptServiceClient(t.options.Home)
	var working sync.WaitGroup
	defer working.Wait()
	stop := func() {}
	for range t.Settings.All(ctx) {
		break
	}
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[taskv1.WatchPromptResponse], error) {
			return client.WatchPrompt(ctx, &taskv1.WatchPromptRequest{})
		},
		func(message *taskv1.WatchPromptResponse) {
			if stop(); message.GetPrompt() == nil {
				return
			}
			wanted, cancel := context.WithCancel(ctx)
			stop = cancel
			working.Go(func() {
				defer cancel()
				completion := t.Dialogue.Model().Work(wanted, t.Settings.Now, message.GetPrompt())
				if _, err := client.CompletePrompt(wanted, completion); err != nil && wanted.Err() == nil {
					slog.Warn("home did not take the work done on a task", "error", err)
				}
			})
		},
		// A new stream brings the prompt again, if it is still wanted.
		func(error) { stop() })
}
