package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"

	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/cmd/nova/internal/kube"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const connectTimeout = 10 * time.Second

// connection reaches a running Nova as its owner, for as long as the command runs.
type connection struct {
	home, turn, resources *grpc.ClientConn
	// cluster is nil on one host.
	cluster *kube.Household
	pageURL string
	// pageNote says what must be done before a browser can reach pageURL. It is usually empty.
	pageNote string
}

// connect finds the Nova in the cluster that the flags name, or else the one that runs from the
// data directory. Without one there, its error is host.ErrNotRunning.
func (g *globals) connect(ctx context.Context) (*connection, error) {
	if g.inCluster() {
		return connectCluster(ctx, g.cluster)
	}
	notRunning := fmt.Errorf("%w from %s; start one with nova up, or name its data directory with --data, or its namespace in a cluster with --namespace", host.ErrNotRunning, g.dataDir())
	addresses, err := host.Find(g.dataDir())
	if errors.Is(err, host.ErrNotRunning) {
		return nil, notRunning
	}
	if err != nil {
		return nil, err
	}
	credentials, err := pki.Open(host.TLSDir(g.dataDir(), pki.CLI))
	if err != nil {
		return nil, err
	}
	connected, err := dialAll(addresses, credentials)
	if err == nil && !answers(ctx, connected.home) {
		connected.close()
		return nil, notRunning
	}
	return connected, err
}

// close is for a command that connects more than once.
func (c *connection) close() {
	_, _, _ = c.home.Close(), c.turn.Close(), c.resources.Close()
}

func dialAll(addresses host.Addresses, credentials *pki.Credentials) (*connection, error) {
	home, homeErr := rpc.Dial(addresses.Home, credentials, pki.Home)
	turn, turnErr := rpc.Dial(addresses.Turn, credentials, pki.Turn)
	resources, resourcesErr := rpc.Dial(addresses.Resources, credentials, pki.Operator)
	return &connection{home: home, turn: turn, resources: resources, pageURL: addresses.Page}, errors.Join(homeErr, turnErr, resourcesErr)
}

func answers(ctx context.Context, conn *grpc.ClientConn) bool {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn.Connect()
	for {
		state := conn.GetState()
		if state == connectivity.Ready || state == connectivity.TransientFailure || !conn.WaitForStateChange(ctx, state) {
			return state == connectivity.Ready
		}
	}
}
