// Package hosted runs `nova serve engine` as a pod would, for the speech specs and benchmark.
package hosted

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Household is the name in the engines' certificates.
const Household = "test"

// Host has a nova program and a certificate authority.
type Host struct {
	// Nova is the program's path.
	Nova string
	// Env is added to the program's environment.
	Env       []string
	dir       string
	authority *pki.Authority
}

// NewHost builds nova in dir, unless $NOVA_BINARY names one.
func NewHost(ctx context.Context, dir string) (*Host, error) {
	nova := os.Getenv("NOVA_BINARY")
	if nova == "" {
		nova = filepath.Join(dir, "nova")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", nova, "nova.home.arpa/nova/cmd/nova").CombinedOutput(); err != nil {
			return nil, fmt.Errorf("build nova: %w: %s", err, output)
		}
	}
	authority, err := pki.NewAuthority(time.Now())
	return &Host{Nova: nova, dir: dir, authority: authority}, err
}

// Issue makes a certificate under the host's authority.
func (h *Host) Issue(household string, role pki.Role) (pki.Bundle, error) {
	return h.authority.Issue(pki.Identity{Household: household, Role: role}, time.Now())
}

// Prepare fetches a model and its runtime.
func (h *Host) Prepare(ctx context.Context, runtime, model string, flags ...string) error {
	return h.command(ctx, append(flags, "--runtime", runtime, "--model", model, "--prepare")...).Run()
}

func (h *Host) command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, h.Nova, append([]string{"serve", "engine"}, arguments...)...)
	command.Env, command.Stderr = append(os.Environ(), h.Env...), os.Stderr
	return command
}

// Engine is a running `nova serve engine`, with a connection to it as the turn.
type Engine struct {
	enginev1.EngineServiceClient
	enginev1.SpeakerServiceClient
	Address, Probes, TLSDir string
	Process                 *os.Process
	conn                    *grpc.ClientConn
}

// Start returns once an engine that has been prepared answers.
func (h *Host) Start(ctx context.Context, runtime, model string, flags ...string) (*Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	own, ownErr := h.Issue(Household, pki.Engine)
	turn, turnErr := h.Issue(Household, pki.Turn)
	dir, dirErr := os.MkdirTemp(h.dir, "tls")
	address, addressErr := freeAddress()
	probes, probesErr := freeAddress()
	if err := errors.Join(ownErr, turnErr, dirErr, addressErr, probesErr); err != nil {
		return nil, err
	}
	if err := pki.WriteBundle(dir, own); err != nil {
		return nil, err
	}
	command := h.command(context.WithoutCancel(ctx), append(flags, "--runtime", runtime, "--model", model, "--tls-dir", dir, "--listen", address, "--health-listen", probes)...)
	e := &Engine{Address: address, Probes: probes, TLSDir: dir}
	conn, err := e.Dial(turn)
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	e.EngineServiceClient, e.conn, e.Process = enginev1.NewEngineServiceClient(conn), conn, command.Process
	e.SpeakerServiceClient = enginev1.NewSpeakerServiceClient(conn)
	if _, err := grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{}, grpc.WaitForReady(true)); err != nil {
		e.Stop()
		return nil, fmt.Errorf("wait for %s: %w", model, err)
	}
	return e, nil
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Dial connects with any certificate.
func (e *Engine) Dial(as pki.Bundle) (*grpc.ClientConn, error) {
	credentials, err := pki.FromSource(func() (pki.Bundle, error) { return as, nil })
	if err != nil {
		return nil, err
	}
	return rpc.Dial(e.Address, credentials, pki.Engine)
}

// Stop ends the engine, and waits for it.
func (e *Engine) Stop() {
	_ = e.conn.Close()
	_ = e.Process.Signal(syscall.SIGTERM)
	_, _ = e.Process.Wait()
}

// Worker is the id of the Python process, which is nova's only child.
func (e *Engine) Worker() (int, error) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		if stat := Stat(pid); len(stat) > 1 && stat[1] == strconv.Itoa(e.Process.Pid) {
			return pid, nil
		}
	}
	return 0, errors.New("nova has no worker")
}

// Busy is the processor time that the worker has used, over all its threads.
func (e *Engine) Busy() (time.Duration, error) {
	const userField, systemField, tick = 11, 12, 10 * time.Millisecond
	worker, err := e.Worker()
	stat := Stat(worker)
	if len(stat) <= systemField {
		return 0, errors.Join(err, errors.New("the worker's times cannot be read"))
	}
	user, userErr := strconv.Atoi(stat[userField])
	system, systemErr := strconv.Atoi(stat[systemField])
	return time.Duration(user+system) * tick, errors.Join(userErr, systemErr)
}

// Stat has the fields of /proc/PID/stat from the state on, or none for a process that is gone.
func Stat(pid int) []string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
}

// Say synthesises text, at audio.Rate.
func (e *Engine) Say(ctx context.Context, request *enginev1.SynthesizeRequest) ([]byte, error) {
	stream, err := e.Synthesize(ctx, request)
	var pcm []byte
	for err == nil {
		var piece *enginev1.SynthesizeResponse
		if piece, err = stream.Recv(); err == nil {
			pcm = append(pcm, audio.Resample(piece.GetPcm(), int(piece.GetSampleRate()), audio.Rate)...)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return pcm, nil
}

// Hear sends a whole recording at once, and returns its final text.
func (e *Engine) Hear(ctx context.Context, pcm []byte, bias *enginev1.Bias) (*enginev1.Transcript, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := e.Recognize(ctx)
	if err != nil {
		return nil, err
	}
	for _, request := range []*enginev1.RecognizeRequest{
		{Kind: &enginev1.RecognizeRequest_Bias{Bias: bias}},
		{Kind: &enginev1.RecognizeRequest_Pcm{Pcm: pcm}},
		{Kind: &enginev1.RecognizeRequest_Finalize{Finalize: &enginev1.Finalize{Id: 1}}},
	} {
		_ = stream.Send(request) // Recv gives the reason for a failure.
	}
	for {
		response, err := stream.Recv()
		if err != nil || response.GetTranscript().GetFinalizeId() == 1 {
			return response.GetTranscript(), err
		}
	}
}
