package home

import (
	"context"
	"errors"

	"google.golang.org/grpc"

	adapterlink "nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/workloads/home/adapter"
	"nova.home.arpa/nova/workloads/home/hass"
)

func (h *Home) wireAdapters(_ context.Context, options Options) error {
	if options.NoAdapters {
		return nil
	}
	adapters := &adapter.Service{
		Compiled: &h.state.Compiled, Routes: options.Adapters, Cluster: options.Credentials.Identity().Household, Publish: h.state.Adapt,
		Dial: func(address, name string) (*grpc.ClientConn, error) {
			return adapterlink.Dial(address, name, options.Credentials)
		},
	}
	h.link.SendToAdapter = func(ctx context.Context, command hass.Command) error {
		switch refusal, err := adapters.Act(ctx, command.EntityID, command.Capability, command.Value); {
		case errors.Is(err, adapter.ErrNotSent):
			return hass.ErrNotSent
		case refusal != "":
			return &hass.RefusedError{Reason: refusal}
		default:
			return err
		}
	}
	h.account.Judges = append(h.account.Judges, adapters.Judge)
	h.loops = append(h.loops, adapters.Run)
	return nil
}
