// Package fakecamera is a network camera on loopback: a real RTSP server, with a real FFmpeg for its sensor.
package fakecamera

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bluenviron/gortsplib/v5"
	"github.com/bluenviron/gortsplib/v5/pkg/base"
	"github.com/bluenviron/gortsplib/v5/pkg/description"
	"github.com/bluenviron/gortsplib/v5/pkg/format"
	"github.com/bluenviron/gortsplib/v5/pkg/liberrors"
	"github.com/pion/rtp"
)

// What the camera asks for. The password has all that an address or a script could trip on.
const (
	Username = "viewer"
	Password = `k3yphrase'/@: +%#"\?` //nolint:gosec // It opens only this fake.
)

// Sensors, as FFmpeg's arguments.
const (
	h264 = " -pix_fmt yuv420p -c:v libx264 -preset ultrafast -g 10 -threads 1"
	// Noise is about 200 kB a second, with sound.
	Noise = "-f lavfi -i color=gray:s=160x90:r=10,noise=alls=100:allf=t -re -f lavfi -i sine=r=8000 -c:a pcm_mulaw -qp 14" + h264
	// Dawn gets brighter by four levels a second, so that a picture tells its own time. It has B-frames.
	Dawn = "-f lavfi -i color=black:s=160x90:r=10,geq=lum='16+mod(T*4,200)':cb=128:cr=128 -bf 2" + h264
	// MPEG4 is in a format that no browser plays.
	MPEG4 = "-f lavfi -i testsrc2=s=160x90:r=10 -c:v mpeg4 -g 10 -flags +global_header"
)

// Camera is running.
type Camera struct {
	URL string
	// Frozen keeps connections open, and sends no video.
	Frozen atomic.Bool
	// Plays counts the streams that were started, and Viewers those still open.
	Plays, Viewers atomic.Int32

	server  *gortsplib.Server
	sensor  *exec.Cmd
	stream  atomic.Pointer[gortsplib.ServerStream]
	ready   chan struct{}
	playing sync.Map
}

// Start returns once the sensor's video is on offer.
func Start(ctx context.Context, sensor string) (*Camera, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Camera{URL: "rtsp://" + listener.Addr().String() + "/stream", ready: make(chan struct{})}
	c.server = &gortsplib.Server{
		Handler: handler{c}, RTSPAddress: listener.Addr().String(), Listen: func(string, string) (net.Listener, error) { return listener, nil },
	}
	if err := c.server.Start(); err != nil {
		return nil, err
	}
	c.sensor = exec.CommandContext(context.WithoutCancel(ctx), "ffmpeg",
		strings.Fields("-nostdin -loglevel error -re "+sensor+" -rtsp_transport tcp -f rtsp "+c.URL)...)
	if err := c.sensor.Start(); err != nil {
		c.server.Close()
		return nil, err
	}
	select {
	case <-c.ready:
		return c, nil
	case <-ctx.Done():
		c.Close()
		return nil, errors.Join(errors.New("FFmpeg published no video"), ctx.Err())
	}
}

// Close unplugs the camera.
func (c *Camera) Close() {
	_ = c.sensor.Process.Kill() // It may have gone.
	_ = c.sensor.Wait()
	c.server.Close()
}

type handler struct{ *Camera }

func ok() *base.Response { return &base.Response{StatusCode: base.StatusOK} }

func (h handler) OnAnnounce(ctx *gortsplib.ServerHandlerOnAnnounceCtx) (*base.Response, error) {
	stream := &gortsplib.ServerStream{Server: h.server, Desc: ctx.Description}
	err := stream.Initialize()
	h.stream.Store(stream)
	return ok(), err
}

func (h handler) OnRecord(ctx *gortsplib.ServerHandlerOnRecordCtx) (*base.Response, error) {
	ctx.Session.OnPacketRTPAny(func(media *description.Media, _ format.Format, packet *rtp.Packet) {
		if !h.Frozen.Load() {
			_ = h.stream.Load().WritePacketRTP(media, packet) // A viewer may be leaving.
		}
	})
	close(h.ready)
	return ok(), nil
}

func (h handler) OnDescribe(ctx *gortsplib.ServerHandlerOnDescribeCtx) (*base.Response, *gortsplib.ServerStream, error) {
	if !ctx.Conn.VerifyCredentials(ctx.Request, Username, Password) {
		return &base.Response{StatusCode: base.StatusUnauthorized}, nil, liberrors.ErrServerAuth{}
	}
	return ok(), h.stream.Load(), nil
}

func (h handler) OnSetup(ctx *gortsplib.ServerHandlerOnSetupCtx) (*base.Response, *gortsplib.ServerStream, error) {
	if ctx.Session.State() == gortsplib.ServerSessionStatePreRecord {
		return ok(), nil, nil
	}
	return ok(), h.stream.Load(), nil
}

func (h handler) OnPlay(ctx *gortsplib.ServerHandlerOnPlayCtx) (*base.Response, error) {
	h.playing.Store(ctx.Session, true)
	h.Plays.Add(1)
	h.Viewers.Add(1)
	return ok(), nil
}

func (h handler) OnSessionClose(ctx *gortsplib.ServerHandlerOnSessionCloseCtx) {
	if _, played := h.playing.LoadAndDelete(ctx.Session); played {
		h.Viewers.Add(-1)
	}
}
