package task

import (
	"context"
	"crypto/rand"
	"time"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	"nova.home.arpa/nova/internal/latest"
)

// patience is long, because turns come first.
const patience = 30 * time.Minute

// prompts hands turn one prompt at a time.
type prompts struct {
	taskv1.UnimplementedPromptServiceServer
	wanted latest.Value[wanted]
}

type wanted struct {
	prompt    *taskv1.Prompt
	completed chan *taskv1.CompletePromptRequest
}

// complete is for one caller at a time. It returns nil when ctx ends.
func (p *prompts) complete(ctx context.Context, prompt *taskv1.Prompt) *taskv1.CompletePromptRequest {
	prompt.Id = rand.Text()
	completed := make(chan *taskv1.CompletePromptRequest, 1)
	p.wanted.Set(wanted{prompt, completed})
	defer p.wanted.Set(wanted{})
	select {
	case <-ctx.Done():
		return nil
	case <-time.After(patience):
		return &taskv1.CompletePromptRequest{Problem: "no language model answered in half an hour"}
	case completion := <-completed:
		return completion
	}
}

func (p *prompts) WatchPrompt(_ *taskv1.WatchPromptRequest, stream taskv1.PromptService_WatchPromptServer) error {
	for now := range p.wanted.All(stream.Context()) {
		if err := stream.Send(&taskv1.WatchPromptResponse{Prompt: now.prompt}); err != nil {
			return err
		}
	}
	return nil
}

func (p *prompts) CompletePrompt(_ context.Context, request *taskv1.CompletePromptRequest) (*taskv1.CompletePromptResponse, error) {
	if now := p.wanted.Now(); now.prompt.GetId() == request.GetId() {
		select {
		case now.completed <- request:
		default:
		}
	}
	return &taskv1.CompletePromptResponse{}, nil
}
