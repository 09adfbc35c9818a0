//go:build !js

package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/natssink"
)

func (h *Home) wireNATS(_ context.Context, options Options) error {
	sink := &natssink.Sink{Log: h.events, Compiled: &h.state.Compiled, SecretsDir: options.SecretsDir}
	h.account.Losses = append(h.account.Losses, sink.Loss)
	h.loops = append(h.loops, sink.Run)
	return nil
}
