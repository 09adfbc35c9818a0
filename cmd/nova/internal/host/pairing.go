package host

import (
	"context"
	"errors"
	"net"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/cmd/nova/internal/pairing"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/home/config"
)

func (h *Host) newPairing() *pairing.Service {
	authority, err := Authority(h.options.DataDir)
	h.failure = errors.Join(h.failure, err)
	return &pairing.Service{Credentials: h.credentials(pki.Turn), Authority: authority, Dir: TLSDir(h.options.DataDir, "paired")}
}

// serveSatellites runs turn and pairing on one port.
func (h *Host) serveSatellites(listener net.Listener, service *pairing.Service, manifests *directory.Service) {
	service.Declared = func(name string) bool {
		declared := config.Read(&resourcesv1.WatchResponse{Objects: manifests.Objects().Now()}).Satellites
		return slices.ContainsFunc(declared, func(s v1.Satellite) bool { return s.Name == name && s.Spec.Paired != nil })
	}
	port := pairing.Share(listener)
	h.spawn(port.Run)
	h.spawn(func(ctx context.Context) error { return h.turn.Run(ctx, port.Turn) })
	h.spawn(func(ctx context.Context) error { return service.Serve(ctx, port.Pairing) })
}
