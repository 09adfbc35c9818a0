// Package satellitetest is the other end of a satellite's stream, for tests.
package satellitetest

import (
	"context"
	"net"
	"slices"
	"sync"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Turn welcomes a satellite and keeps what its latest stream sent.
type Turn struct {
	satellitev1.UnimplementedSatelliteServiceServer
	// Busy, unless nil, holds back reading until it is closed.
	Busy chan struct{}

	mu     sync.Mutex
	stream satellitev1.SatelliteService_ConnectServer
	record Record
	muted  bool
}

// Record is what one stream sent.
type Record struct {
	// Stream counts from 1.
	Stream    int
	Satellite string
	Hello     *satellitev1.Hello
	Frames    []*satellitev1.Frame
	// Playback has each sound's acknowledgements as "ID STATE".
	Playback []string
	Problems []string
	// Capture is the latest that was reported.
	Capture satellitev1.Capture
}

// Problem is the latest report of the devices.
func (r Record) Problem() string {
	if len(r.Problems) == 0 {
		return "none was reported"
	}
	return r.Problems[len(r.Problems)-1]
}

// Serve serves over mutual TLS until ctx ends.
func (t *Turn) Serve(ctx context.Context, own *pki.Credentials, listener net.Listener) error {
	server := rpc.NewServer(own, rpc.Callers{satellitev1.SatelliteService_Connect_FullMethodName: {pki.Satellite}})
	satellitev1.RegisterSatelliteServiceServer(server, t)
	return rpc.Serve(ctx, server, listener)
}

// Connect implements SatelliteService.
func (t *Turn) Connect(stream satellitev1.SatelliteService_ConnectServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	name := rpc.Caller(stream.Context()).Name
	t.mu.Lock()
	t.stream, t.record = stream, Record{Stream: t.record.Stream + 1, Satellite: name, Hello: first.GetHello()}
	err = stream.Send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Welcome{Welcome: &satellitev1.Welcome{Satellite: name, Muted: t.muted}}})
	t.mu.Unlock()
	if t.Busy != nil {
		<-t.Busy
	}
	for err == nil {
		var message *satellitev1.ConnectRequest
		message, err = stream.Recv()
		t.keep(message)
	}
	return err
}

func (t *Turn) keep(message *satellitev1.ConnectRequest) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch kind := message.GetKind().(type) {
	case *satellitev1.ConnectRequest_Frame:
		t.record.Frames = append(t.record.Frames, kind.Frame)
	case *satellitev1.ConnectRequest_Playback:
		t.record.Playback = append(t.record.Playback, kind.Playback.GetId()+" "+kind.Playback.GetState().String()[len("PLAYBACK_STATE_"):])
	case *satellitev1.ConnectRequest_Devices:
		t.record.Problems = append(t.record.Problems, kind.Devices.GetProblem())
		t.record.Capture = kind.Devices.GetCapture()
	}
}

// Record is what the latest stream has sent so far.
func (t *Turn) Record() Record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record
}

// Play sends a whole sound in pieces of 100 ms.
func (t *Turn) Play(id string, pcm []byte, rate int) error {
	for piece := range slices.Chunk(pcm, rate/10*2) {
		if err := t.send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Play{
			Play: &satellitev1.Play{Id: id, Pcm: piece, SampleRate: uint32(rate)},
		}}); err != nil {
			return err
		}
	}
	return t.send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Play{Play: &satellitev1.Play{Id: id, Last: true}}})
}

// Stop stops a sound.
func (t *Turn) Stop(id string) error {
	return t.send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Stop{Stop: &satellitev1.Stop{Id: id}}})
}

// Mute tells the satellite, and each stream that comes later.
func (t *Turn) Mute(muted bool) error {
	t.mu.Lock()
	t.muted = muted
	connected := t.stream != nil
	t.mu.Unlock()
	if !connected {
		return nil
	}
	return t.send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Mute{Mute: &satellitev1.Mute{Muted: muted}}})
}

// Show sends Nova's presence.
func (t *Turn) Show(presence *satellitev1.Presence) error {
	return t.send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Presence{Presence: presence}})
}

// GiveNotice sends what to say when Nova cannot be reached.
func (t *Turn) GiveNotice(pcm []byte) error {
	return t.send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Notice{Notice: &satellitev1.Notice{Pcm: pcm}}})
}

func (t *Turn) send(message *satellitev1.ConnectResponse) error {
	t.mu.Lock()
	stream := t.stream
	t.mu.Unlock()
	return stream.Send(message)
}
