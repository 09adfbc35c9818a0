package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/message"
)

// wireChannels comes before every feature that sends messages.
func (h *Home) wireChannels(context.Context, Options) error {
	h.send = func(_ context.Context, m message.Message) (message.Receipt, error) {
		return message.Receipt{Unreached: m.To.People}, nil
	}
	return nil
}
