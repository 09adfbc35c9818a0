package main

import (
	"context"
	"encoding/json"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/paircode"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/satellite/paired"
)

func ownerWithSatellitePort(t *testing.T) (owner, *host.Host) {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	options := host.Options{DataDir: t.TempDir(), NoSpeech: true, SatelliteListen: free.Addr().String()}
	stop, err := options.Simulate(simhouse.New(simhouse.Demo()))
	if free.Close(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	running, err := host.Start(t.Context(), options)
	if err == nil {
		t.Cleanup(func() { _ = running.Close() })
		err = running.Settle(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return owner{t, options.DataDir}, running
}

// pairs runs nova pair and then what it prints, and returns the satellite's directory.
func (o owner) pairs(args ...string) string {
	o.t.Helper()
	printed := strings.Fields(o.succeeds("nova-satellite pair ", "", append([]string{"pair"}, args...)...))
	dir := o.t.TempDir()
	code, err := paircode.Parse(printed[3])
	if err == nil {
		_, err = paired.Pair(o.t.Context(), dir, printed[2], code)
	}
	if err != nil {
		o.t.Fatal(err)
	}
	return dir
}

// greet connects as the satellite that is paired in dir.
func greet(t *testing.T, running *host.Host, dir string) (*satellitev1.Welcome, error) {
	t.Helper()
	own, err := paired.Credentials(dir)
	if err == nil {
		err = running.Settle(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	conn, err := rpc.Dial(running.Addresses.Satellites, own, pki.Turn)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	stream, err := satellitev1.NewSatelliteServiceClient(conn).Connect(t.Context())
	if err != nil {
		return nil, err
	}
	_ = stream.Send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Hello{Hello: &satellitev1.Hello{ProtocolVersion: 1}}})
	answer, err := stream.Recv()
	return answer.GetWelcome(), err
}

func awaitSatellite(t *testing.T, running *host.Host, dir string) *satellitev1.Welcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for {
		welcome, err := greet(t, running, dir)
		if err == nil {
			return welcome
		}
		if time.Sleep(50 * time.Millisecond); ctx.Err() != nil {
			t.Fatal(err)
		}
	}
}

func TestPairingDeclaresASatelliteAndPairingAgainShutsOutTheOldOne(t *testing.T) {
	o, running := ownerWithSatellitePort(t)
	old := o.pairs("shelf", "--zone", "Living Room")
	if got := awaitSatellite(t, running, old); got.GetSatellite() != "shelf" || got.GetZone() != "living-room" {
		t.Errorf("got %v, want shelf in living-room", got)
	}
	if written, err := os.ReadFile(filepath.Join(o.data, "manifests", "satellites.yaml")); !strings.Contains(string(written), "paired: {}") {
		t.Errorf("got %v and the manifest\n%s", err, written)
	}
	awaitSatellite(t, running, o.pairs("shelf"))
	if _, err := greet(t, running, old); status.Code(err) != codes.PermissionDenied || !strings.Contains(err.Error(), "another satellite") {
		t.Errorf("the old satellite got %v, want to be told of the new one", err)
	}
}

func TestPairSaysWhatIsWrongWithACall(t *testing.T) {
	o, running := ownerWithSatellitePort(t)
	o.fails("--zone", "", "pair", "shelf")
	o.fails(`no zone "moon"`, "", "pair", "shelf", "--zone", "moon")
	o.fails("lowercase", "", "pair", "../My Shelf", "--zone", "kitchen")
	var offer pairingOffer
	if err := json.Unmarshal([]byte(o.succeeds("", "", "pair", "shelf", "--zone", "kitchen", "--json")), &offer); err != nil || offer.Address != running.Addresses.Satellites {
		t.Errorf("got %+v and %v, want the address %s", offer, err, running.Addresses.Satellites)
	}
	o.fails("in kitchen already", "", "pair", "shelf", "--zone", "living-room")

	closed, _ := ownerOfDemoHouse(t)
	closed.fails("--satellite-listen", "", "pair", "shelf", "--zone", "kitchen")
}

func TestAListenerOnEveryInterfaceIsReachedAtTheFirstRealAddress(t *testing.T) {
	var own []net.Addr
	for _, ip := range []string{"127.0.0.1", "169.254.3.4", "fe80::1", "192.168.1.20", "172.17.0.1"} {
		own = append(own, &net.IPNet{IP: net.ParseIP(ip), Mask: net.CIDRMask(120, 128)})
	}
	for listening, want := range map[string]string{"[::]:7443": "192.168.1.20:7443", "0.0.0.0:7443": "192.168.1.20:7443", "172.17.0.1:7443": "172.17.0.1:7443"} {
		if got := reachableAt(netip.MustParseAddrPort(listening), own).String(); got != want {
			t.Errorf("%s: got %s, want %s", listening, got, want)
		}
	}
}
