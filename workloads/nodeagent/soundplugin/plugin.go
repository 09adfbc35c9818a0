// Package soundplugin is a kubelet device plugin that lends a host's sound cards to unprivileged pods.
package soundplugin

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	pluginapi "k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1"
)

// loan is a resource that a pod asks for, one at a time, in its limits.
type loan struct {
	resource, socket string
	// folder holds the copies of the devices whose names match.
	folder string
	names  *regexp.Regexp
}

var loans = []loan{
	{"nova.home.arpa/sound", "nova-sound.sock", "snd", regexp.MustCompile(``)},
	// It names what playing needs, so that no other kind of device that can record slips through.
	{"nova.home.arpa/playback", "nova-playback.sock", "playback", regexp.MustCompile(`^(controlC\d+|pcmC\d+D\d+p|timer)$`)},
}

const (
	// shares is how many pods of a node may hold the resource at once. Each gets every card.
	shares = 16
	// pollInterval is how soon a replug or a restarted kubelet is noticed.
	pollInterval  = time.Second
	registerLimit = 10 * time.Second
)

// Options are paths as the plugin sees them.
type Options struct {
	// KubeletDir holds the kubelet's socket for device plugins.
	KubeletDir string
	// Source is the host's /dev/snd.
	Source string
	// Dir is for the plugin's own device nodes, and must have the same path on the host.
	Dir string
}

// Run offers the resources until ctx ends, with or without cards: a satellite that starts can say that
// its microphone is missing, while one that stays Pending cannot.
func Run(ctx context.Context, options Options) {
	var lending sync.WaitGroup
	for _, lent := range loans {
		lending.Go(func() { lend(ctx, options.KubeletDir, mirror{loan: lent, source: options.Source, dir: options.Dir}) })
	}
	lending.Wait()
}

func lend(ctx context.Context, kubeletDir string, copies mirror) {
	var mirroring sync.WaitGroup
	defer mirroring.Wait()
	follow := sync.OnceFunc(func() {
		mirroring.Go(func() { repeat(ctx, "follow the host's sound devices", copies.refresh) })
	})
	repeat(ctx, "offer sound devices to the kubelet", func() error {
		if err := copies.prepare(); err != nil {
			return err
		}
		follow()
		return offer(ctx, kubeletDir, copies)
	})
}

// repeat logs an error only when it differs from the one before.
func repeat(ctx context.Context, task string, attempt func() error) {
	for last := ""; ctx.Err() == nil; {
		if err := attempt(); err == nil {
			last = ""
		} else if err.Error() != last && ctx.Err() == nil {
			last = err.Error()
			slog.Warn("cannot "+task+"; trying again", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollInterval):
		}
	}
}

// offer registers with the kubelet and serves it, until it hangs up or ctx ends.
func offer(ctx context.Context, kubeletDir string, copies mirror) error {
	socket := filepath.Join(kubeletDir, copies.socket)
	// A process that was killed leaves its socket behind.
	_ = os.Remove(socket)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	server := grpc.NewServer(grpc.WaitForHandlers(true))
	pluginapi.RegisterDevicePluginServer(server, &plugin{copies: copies, hangUp: hangUp})
	var serving sync.WaitGroup
	defer serving.Wait()
	defer server.Stop()
	serving.Go(func() { _ = server.Serve(listener) })

	if err := register(ctx, kubeletDir, copies.loan); err != nil {
		return err
	}
	slog.Info("offering sound devices", "resource", copies.resource)
	// A kubelet that starts deletes every plugin's socket, which is the sign to register again.
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollInterval):
			_, err = os.Stat(socket)
		}
	}
	return nil
}

func register(ctx context.Context, kubeletDir string, lent loan) error {
	kubelet, err := grpc.NewClient("unix:"+filepath.Join(kubeletDir, filepath.Base(pluginapi.KubeletSocket)),
		grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer kubelet.Close()
	ctx, cancel := context.WithTimeout(ctx, registerLimit)
	defer cancel()
	request := &pluginapi.RegisterRequest{Version: pluginapi.Version, Endpoint: lent.socket, ResourceName: lent.resource}
	if _, err := pluginapi.NewRegistrationClient(kubelet).Register(ctx, request); err != nil {
		return fmt.Errorf("register in %s: %w", kubeletDir, err)
	}
	return nil
}

type plugin struct {
	pluginapi.UnimplementedDevicePluginServer
	copies mirror
	hangUp func()
}

func (*plugin) GetDevicePluginOptions(context.Context, *pluginapi.Empty) (*pluginapi.DevicePluginOptions, error) {
	return &pluginapi.DevicePluginOptions{}, nil
}

func (p *plugin) ListAndWatch(_ *pluginapi.Empty, stream pluginapi.DevicePlugin_ListAndWatchServer) error {
	defer p.hangUp()
	var offered pluginapi.ListAndWatchResponse
	for share := range shares {
		offered.Devices = append(offered.Devices, &pluginapi.Device{ID: "sound-" + strconv.Itoa(share), Health: pluginapi.Healthy})
	}
	if err := stream.Send(&offered); err != nil {
		return err
	}
	<-stream.Context().Done()
	return nil
}

func (p *plugin) Allocate(_ context.Context, request *pluginapi.AllocateRequest) (*pluginapi.AllocateResponse, error) {
	// Devices open through a read-only mount.
	lent := &pluginapi.ContainerAllocateResponse{
		Mounts: []*pluginapi.Mount{{HostPath: p.copies.live(), ContainerPath: "/dev/snd", ReadOnly: true}},
	}
	for minor := range alsaMinors {
		lent.Devices = append(lent.Devices, &pluginapi.DeviceSpec{
			HostPath: p.copies.grant(minor), ContainerPath: "/dev/sound-grants/" + strconv.Itoa(minor), Permissions: "rw",
		})
	}
	var response pluginapi.AllocateResponse
	for range request.GetContainerRequests() {
		response.ContainerResponses = append(response.ContainerResponses, lent)
	}
	return &response, nil
}
