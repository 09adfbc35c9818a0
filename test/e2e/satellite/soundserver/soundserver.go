// Package soundserver runs a private PulseAudio for tests, with a microphone to speak into and a
// loudspeaker to listen to. It needs Debian's pulseaudio and pulseaudio-utils.
package soundserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The devices' names.
const (
	Microphone  = "microphone"
	Loudspeaker = "loudspeaker"
	// room is the null sink that the microphone hears.
	room = "room"
)

const startLimit = time.Minute

// pcmFormat is Nova's own: 16 kHz mono 16-bit samples.
var pcmFormat = []string{"--raw", "--format=s16le", "--rate=16000", "--channels=1", "--latency-msec=100"}

// Server admits any user who can reach its directory.
type Server struct {
	dir     string
	process *exec.Cmd
	// plugged are the modules of the microphone and the loudspeaker.
	plugged []string
}

// Start starts a server, with its devices plugged in, whose socket is "native" in dir.
func Start(ctx context.Context, dir string) (*Server, error) {
	s := &Server{dir: dir}
	return s, s.Restart(ctx)
}

// Address is the value for PULSE_SERVER.
func (s *Server) Address() string { return "unix:" + filepath.Join(s.dir, "native") }

// Restart starts the server afresh on the same socket.
func (s *Server) Restart(ctx context.Context) error {
	s.Stop()
	s.process = s.command(context.WithoutCancel(ctx), "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1",
		"--use-pid-file=no", "--disable-shm", "--realtime=no", "--high-priority=no", "--log-level=error",
		"-L", "module-null-sink norewinds=1 sink_name="+room,
		"-L", "module-native-protocol-unix auth-anonymous=1 auth-cookie-enabled=0 socket="+filepath.Join(s.dir, "native"))
	if err := s.process.Start(); err != nil {
		s.process = nil
		return fmt.Errorf("start pulseaudio, from the package of that name: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for s.command(ctx, "pactl", "info").Run() != nil {
		if ctx.Err() != nil {
			s.Stop()
			return errors.New("pulseaudio did not answer pactl, which is in pulseaudio-utils")
		}
		time.Sleep(100 * time.Millisecond)
	}
	return s.Plug(ctx)
}

// Stop kills the server, as a crash would.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process, s.plugged = nil, nil
	}
}

// Plug adds the microphone and the loudspeaker as the defaults, in a USB speakerphone's format.
func (s *Server) Plug(ctx context.Context) error {
	for _, module := range [][]string{
		{"module-null-sink", "norewinds=1", "rate=48000", "sink_name=" + Loudspeaker},
		{"module-remap-source", "master=" + room + ".monitor", "source_name=" + Microphone},
	} {
		index, err := s.control(ctx, append([]string{"load-module"}, module...)...)
		if err != nil {
			return err
		}
		s.plugged = append(s.plugged, index)
	}
	_, sinkErr := s.control(ctx, "set-default-sink", Loudspeaker)
	_, sourceErr := s.control(ctx, "set-default-source", Microphone)
	return errors.Join(sinkErr, sourceErr)
}

// Unplug removes the microphone and the loudspeaker.
func (s *Server) Unplug(ctx context.Context) error {
	for _, index := range s.plugged {
		if _, err := s.control(ctx, "unload-module", index); err != nil {
			return err
		}
	}
	s.plugged = nil
	return nil
}

// Say plays 16 kHz mono 16-bit samples into the microphone, and returns when they have played.
func (s *Server) Say(ctx context.Context, pcm []byte) error {
	play := s.command(ctx, "pacat", append([]string{"--playback", "--device=" + room}, pcmFormat...)...)
	play.Stdin = bytes.NewReader(pcm)
	if output, err := play.CombinedOutput(); err != nil {
		return fmt.Errorf("pacat: %w: %s", err, output)
	}
	return nil
}

// Record writes what the loudspeaker plays to out, as 16 kHz mono 16-bit samples, until ctx ends.
func (s *Server) Record(ctx context.Context, out io.Writer) error {
	record := s.command(ctx, "pacat", append([]string{"--record", "--device=" + Loudspeaker + ".monitor"}, pcmFormat...)...)
	record.Stdout = out
	if err := record.Run(); ctx.Err() == nil {
		return fmt.Errorf("the recording ended early: %w", err)
	}
	return nil
}

// Recorders counts the streams that programs hold open to record, from any source.
func (s *Server) Recorders(ctx context.Context) (int, error) {
	listed, err := s.control(ctx, "list", "short", "source-outputs")
	return strings.Count(listed, "protocol-native"), err
}

func (s *Server) control(ctx context.Context, args ...string) (string, error) {
	output, err := s.command(ctx, "pactl", args...).Output()
	if err != nil {
		return "", fmt.Errorf("pactl %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(output)), nil
}

// command shares nothing with the user's own sound server or session bus.
func (s *Server) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	home := filepath.Join(s.dir, "home")
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "PULSE_RUNTIME_PATH=" + home, "PULSE_STATE_PATH=" + home,
		"PULSE_SERVER=" + s.Address(), "DBUS_SESSION_BUS_ADDRESS=disabled:",
	}
	return command
}
