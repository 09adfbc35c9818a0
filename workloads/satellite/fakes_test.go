package satellite_test

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/satellite"
	"nova.home.arpa/nova/workloads/satellite/satellitetest"
)

// hardware is a sound device. One that was open when unplugged stays dead, as a real one does.
type hardware struct {
	unplugged, talking atomic.Bool
	// stuck blocks opening until it is closed.
	stuck chan struct{}
	// sounded counts the periods in which it played something.
	sounded  atomic.Int32
	openings atomic.Int32
	isOpen   atomic.Bool
}

func (h *hardware) open(rate int, exchange func([]byte)) (satellite.Stream, error) {
	if h.stuck != nil {
		<-h.stuck
	}
	if h.unplugged.Load() {
		return nil, errors.New("plug it in")
	}
	h.openings.Add(1)
	h.isOpen.Store(true)
	var closed atomic.Bool
	var thread sync.WaitGroup
	thread.Go(func() {
		for period := 0; ; period++ {
			if time.Sleep(audio.FrameDuration); closed.Load() || h.unplugged.Load() {
				return
			}
			samples := make([]int16, rate/50)
			if h.talking.Load() && period%20 < 15 {
				for i := range samples {
					samples[i] = int16(5000 * math.Sin(float64(i)))
				}
			}
			pcm := audio.PCM(samples)
			if exchange(pcm); slices.Max(pcm) > 0 {
				h.sounded.Add(1)
			}
		}
	})
	return stream(func() { closed.Store(true); thread.Wait(); h.isOpen.Store(false) }), nil
}

type stream func()

func (stream) Name() string    { return "usb" }
func (stream) Outranked() bool { return false }
func (s stream) Close()        { s() }

// cable loses everything while it is cut, and closes nothing.
type cable struct {
	net.Conn
	cut *atomic.Bool
}

func (c cable) Write(data []byte) (int, error) {
	if c.cut.Load() {
		return len(data), nil
	}
	return c.Conn.Write(data)
}

// Read hides even the other end's closing.
func (c cable) Read(data []byte) (int, error) {
	for {
		n, err := c.Conn.Read(data)
		if !c.cut.Load() || errors.Is(err, io.ErrClosedPipe) {
			return n, err
		}
		time.Sleep(audio.FrameDuration)
	}
}

type room struct {
	*satellite.Satellite
	turn                    satellitetest.Turn
	microphone, loudspeaker hardware
	cut                     atomic.Bool
	options                 satellite.Options
}

// start runs a satellite against a turn over real mutual TLS, in memory.
func (r *room) start(t *testing.T) {
	r.options.Volume.Day = 100
	household := pkitest.New(t)
	listener := bufconn.Listen(1 << 16)
	conn, err := rpc.Dial("turn:7443", household.Credentials(pki.Satellite, "kitchen"), pki.Turn,
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			link, err := listener.DialContext(ctx)
			return cable{link, &r.cut}, err
		}))
	if err != nil {
		t.Fatal(err)
	}
	r.Satellite = satellite.New(satellitev1.NewSatelliteServiceClient(conn), r.microphone.open, r.loudspeaker.open, r.options)
	server := household.Credentials(pki.Turn, "")
	var running sync.WaitGroup
	running.Go(func() { _ = r.turn.Serve(t.Context(), server, listener) })
	running.Go(func() { r.Run(t.Context()) })
	t.Cleanup(func() {
		conn.Close()
		running.Wait()
	})
	time.Sleep(time.Second)
}
