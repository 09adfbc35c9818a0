// Package outside wires the workload that alone reaches beyond the house and parses outside files.
// It stores nothing, and calls no other workload.
package outside

import (
	"context"
	"maps"
	"net"

	"google.golang.org/grpc"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Options say who the workload is, and where its Secrets are.
type Options struct {
	Credentials *pki.Credentials
	SecretsDir  string
}

// Serve serves until ctx ends.
func Serve(ctx context.Context, options Options, listener net.Listener) error {
	s := services{callers: rpc.Callers{}}
	s.server = rpc.NewServer(options.Credentials, s.callers)
	s.wireSearch(options)
	s.wireTools(options)
	s.wireCalendars(options)
	s.wireChannels(options)
	s.wireTiles(options)
	s.wireDocuments(options)
	s.wireHooks(options)
	return rpc.Serve(ctx, s.server, listener)
}

type services struct {
	server  *grpc.Server
	callers rpc.Callers
}

func (s services) serve(service interface{ Register(*grpc.Server) }, callers rpc.Callers) {
	service.Register(s.server)
	maps.Copy(s.callers, callers)
}
