package home

import (
	"context"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/channel"
	"nova.home.arpa/nova/workloads/home/purge"
)

// wireChannels comes before every feature that sends messages.
func (h *Home) wireChannels(ctx context.Context, options Options) error {
	deps := channel.Deps{Notify: h.link.Notify, Restored: h.restored}
	if options.Outside != nil {
		deps.Outside = outsidev1.NewMessengerServiceClient(options.Outside)
	}
	channels, err := channel.New(ctx, h.db, deps)
	if err != nil {
		return err
	}
	h.send = channels.Send
	h.serve(channels, channel.Callers)
	h.account.Judges = append(h.account.Judges, channels.Judge)
	h.erasers = append(h.erasers, purge.Eraser{What: "messages that waited to be sent to them", Erase: channels.Purge})
	h.loops = append(h.loops, func(ctx context.Context) error {
		channels.Run(ctx, func(yield func(*channel.Plan) bool) {
			for compiled := range h.state.Compiled.All(ctx) {
				plan := &channel.Plan{People: map[string]v1.PersonSpec{rpc.Owner: {}}, Allowed: compiled.Spec.Household.Spec.Outside.Allowed(), Location: compiled.Location}
				for _, person := range compiled.Spec.People {
					plan.People[person.Name] = person.Spec
				}
				// A rehearsal must neither write to the family, nor take their chats from the real Nova.
				if !options.NoAdapters {
					plan.Channels = compiled.Channels()
				}
				if !yield(plan) {
					return
				}
			}
		})
		return nil
	})
	return nil
}
