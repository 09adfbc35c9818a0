package rpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	peerv1 "nova.home.arpa/nova/api/proto/nova/peer/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/version"
)

// Protocol is the version of the RPCs between workloads. Raise it in any release whose workloads
// cannot work with the last one's. It has no bearing on satellites, engines and adapters.
const Protocol = 1

const (
	protocolKey = "nova-protocol"
	releaseKey  = "nova-release"
	// greetTimeout is well within a readiness probe's.
	greetTimeout = 2 * time.Second
)

// stamp puts this program's versions on every call.
type stamp struct{}

func (stamp) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{protocolKey: strconv.Itoa(Protocol), releaseKey: version.Version}, nil
}

func (stamp) RequireTransportSecurity() bool { return false }

// admitProtocol refuses a workload of another protocol. A satellite may be years older than Nova,
// or someone else's, and gives its own contract's version in its Hello.
func admitProtocol(ctx context.Context, own pki.Role, method string) error {
	told := func(key string) string {
		return cmp.Or(strings.Join(metadata.ValueFromIncomingContext(ctx, key), " "), "none")
	}
	if method == satellitev1.SatelliteService_Connect_FullMethodName || told(protocolKey) == strconv.Itoa(Protocol) {
		return nil
	}
	return status.Error(codes.FailedPrecondition, mismatch(own, Caller(ctx).Role, told(protocolKey), told(releaseKey)))
}

func mismatch(own, peer pki.Role, protocol, release string) string {
	return fmt.Sprintf("%s speaks protocol %d (Nova %s) and %s speaks protocol %.20s (Nova %.60s); run the same release of both",
		own, Protocol, version.Version, peer, protocol, release)
}

type greeter struct {
	peerv1.UnimplementedPeerServiceServer
}

func (greeter) Greet(context.Context, *peerv1.GreetRequest) (*peerv1.GreetResponse, error) {
	return &peerv1.GreetResponse{Release: version.Version, Protocol: Protocol, Now: timestamppb.Now()}, nil
}

// InStep returns a readiness check that fails while the peer speaks another protocol. A peer that
// is away passes, and one that is slow to answer is taken to be as it was.
func InStep(own, peer pki.Role, conn grpc.ClientConnInterface) func() error {
	var mu sync.Mutex
	var last error
	return func() error {
		ctx, cancel := context.WithTimeout(context.Background(), greetTimeout)
		defer cancel()
		greeting, err := peerv1.NewPeerServiceClient(conn).Greet(ctx, &peerv1.GreetRequest{})
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err == nil && greeting.GetProtocol() != Protocol:
			last = errors.New(mismatch(own, peer, fmt.Sprint(greeting.GetProtocol()), greeting.GetRelease()))
		case status.Code(err) != codes.DeadlineExceeded:
			last = nil
		}
		return last
	}
}
