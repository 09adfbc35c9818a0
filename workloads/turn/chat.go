package turn

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"google.golang.org/grpc"

	channelv1 "nova.home.arpa/nova/api/proto/nova/channel/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/machine"
)

// chatTimeout is shorter than home's wait for the reply.
const chatTimeout = 90 * time.Second

// followChats runs what people write to a Channel as typed turns.
func (t *Turn) followChats(ctx context.Context) {
	for range t.House.All(ctx) {
		break
	}
	for range t.Settings.All(ctx) {
		break
	}
	client := channelv1.NewChatServiceClient(t.options.Home)
	var turns sync.WaitGroup
	defer turns.Wait()
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[channelv1.WatchChatsResponse], error) {
			return client.WatchChats(ctx, &channelv1.WatchChatsRequest{})
		},
		func(chat *channelv1.WatchChatsResponse) {
			turns.Go(func() {
				bounded, cancel := context.WithTimeout(ctx, chatTimeout)
				defer cancel()
				turn := t.machine.Run(bounded, t.addressed(machine.Request{Utterance: dialogue.Utterance{
					Text: chat.GetText(), Principal: rpc.InChat(chat.GetPerson(), chat.GetChannel()), RequestID: "chat-" + chat.GetId(), Channel: housev1.Channel_CHANNEL_CHAT,
				}}))
				if _, err := client.AnswerChat(ctx, &channelv1.AnswerChatRequest{Id: chat.GetId(), Reply: turn.GetReply()}); err != nil && ctx.Err() == nil {
					slog.Warn("a chat's reply is lost", "channel", chat.GetChannel(), "error", err)
				}
			})
		},
		func(error) {})
}
