// Package adapter is Nova's side of nova.adapter.v1: it calls an adapter, and trusts nothing that it says.
package adapter

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// MaxMessageBytes bounds what an adapter may send at once.
	MaxMessageBytes = 4 << 20
	// ActTime is how long an adapter has to answer an action.
	ActTime = 3 * time.Second
)

// Route is where an adapter listens, or why it does not.
type Route struct{ Address, Problem string }

// ClusterAddress is the Service that the operator makes for an adapter that it runs.
func ClusterAddress(name, namespace string) string {
	return fmt.Sprintf("nova-adapter-%s.%s.svc:7443", name, namespace)
}

// Config is the content of the settings file of an adapter that Nova runs.
func Config(spec v1.DeviceAdapterSpec) []byte {
	var settings any = struct{}{}
	if spec.MQTT != nil {
		settings = spec.MQTT
	} else if spec.Program != nil && spec.Program.Config != nil {
		settings = spec.Program.Config
	}
	encoded, _ := json.Marshal(settings) // It came from JSON.
	return encoded
}

// Dial accepts only the adapter of that name, so that none can stand in for another.
func Dial(address, name string, own *pki.Credentials) (*grpc.ClientConn, error) {
	config := own.ClientConfig(pki.Adapter)
	verifyRole := config.VerifyConnection
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if err := verifyRole(state); err != nil {
			return err
		}
		peer, err := pki.IdentityOf(state.PeerCertificates[0])
		if err == nil && peer.Name != name {
			err = fmt.Errorf("expected the adapter %s, but reached %s", name, peer)
		}
		return err
	}
	return rpc.Dial(address, own, pki.Adapter,
		grpc.WithTransportCredentials(credentials.NewTLS(config)), grpc.WithDisableRetry(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessageBytes)), grpc.WithMaxHeaderListSize(16<<10),
		// Most gRPC servers hang up on frequent pings, so the contract has a heartbeat of its own.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: math.MaxInt64}))
}

// Crew keeps one goroutine running for each wanted key. Its zero value has none.
type Crew[K comparable] struct{ stops map[K]func() }

// Want ends the goroutines of other keys and waits for them, and then starts those that are missing.
func (c *Crew[K]) Want(ctx context.Context, keys []K, run func(context.Context, K)) {
	kept := make(map[K]func(), len(keys))
	for _, key := range keys {
		kept[key] = c.stops[key]
		delete(c.stops, key)
	}
	c.Stop()
	for key, stop := range kept {
		if stop != nil {
			continue
		}
		ctx, cancel := context.WithCancel(ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			run(ctx, key)
		}()
		kept[key] = func() {
			cancel()
			<-done
		}
	}
	c.stops = kept
}

// Stop ends every goroutine, and waits for it.
func (c *Crew[K]) Stop() {
	for _, stop := range c.stops {
		stop()
	}
	c.stops = nil
}
