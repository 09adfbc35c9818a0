// Command nova-satellite joins a room's microphone and loudspeaker to Nova.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/health"
	"nova.home.arpa/nova/internal/logs"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/program"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/version"
	"nova.home.arpa/nova/workloads/satellite"
	"nova.home.arpa/nova/workloads/satellite/echo"
	"nova.home.arpa/nova/workloads/satellite/notice"
	"nova.home.arpa/nova/workloads/satellite/paired"
	"nova.home.arpa/nova/workloads/satellite/playback"
	"nova.home.arpa/nova/workloads/satellite/sound"
)

type options struct {
	turn, tlsDir, state, healthListen string
	backend                           sound.Backend
	input, output                     string
	volume                            playback.Volume
	noChime, noNotice, noCancelling   bool
	noMicrophone                      bool
}

func main() {
	var o options
	root := &cobra.Command{
		Use:   "nova-satellite",
		Short: "Join this host's microphone and loudspeaker to Nova",
		Long: `Join this host's microphone and loudspeaker to Nova.

First run nova pair on Nova's host, and here the command that it prints.`,
		Version: version.Version,
		Args:    cobra.NoArgs,
		PreRunE: func(command *cobra.Command, _ []string) error {
			if !command.Flags().Changed("night-volume") {
				o.volume.Night = o.volume.Day
			}
			if _, _, err := net.SplitHostPort(o.turn); err != nil && (o.turn != "" || o.tlsDir != "") {
				return fmt.Errorf("--turn needs Nova's address as HOST:PORT, not %q", o.turn)
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error { return run(command.Context(), o) },
	}
	flags := root.Flags()
	flags.StringVar(&o.turn, "turn", "", "where Nova listens for satellites, as `HOST:PORT` (default: where it was paired)")
	flags.StringVar(&o.tlsDir, "tls-dir", "", "`DIR` with this satellite's tls.crt, tls.key and ca.crt, in place of a pairing")
	flags.StringVar(&o.healthListen, "health-listen", "", "`ADDRESS` on which to serve /healthz and /readyz")
	flags.TextVar(&o.volume.Day, "volume", playback.Percent(100), "the loudness, in `PERCENT`")
	flags.TextVar(&o.volume.Night, "night-volume", playback.Percent(0), "the loudness at night of all but timers and alarms, in `PERCENT` (default: as --volume)")
	flags.TextVar(&o.volume.NightHours, "night", playback.Hours{From: 22 * 60, Until: 7 * 60}, "the night by this host's clock, as `FROM-UNTIL`, or none")
	flags.BoolVar(&o.noChime, "no-chime", false, "do not chime on hearing the wake word")
	flags.BoolVar(&o.noNotice, "no-notice", false, "do not say so when Nova cannot be reached")
	flags.BoolVar(&o.noCancelling, "no-echo-cancellation", false, "leave the loudspeaker's sound in what the microphone hears")
	flags.BoolVar(&o.noMicrophone, "no-microphone", false, "never open a microphone, and only play")
	o.stateFlag(flags)
	o.deviceFlags(flags)
	root.PersistentFlags().TextVar(&o.backend, "backend", sound.DefaultBackend(), "`alsa|pulse`; pulse also reaches PipeWire")
	root.AddCommand(newPairCommand(&o), newDevicesCommand(&o.backend), newSelfTestCommand(&o))
	os.Exit(program.Run(logs.Keep(root)))
}

func (o *options) stateFlag(flags *pflag.FlagSet) {
	home, _ := os.UserHomeDir() // Without one, the default lies under the working directory.
	shared := cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state"))
	flags.StringVar(&o.state, "state", filepath.Join(shared, "nova-satellite"), "the `DIR` in which the pairing and the mute are kept")
}

func (o *options) deviceFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.input, "input", "", "the microphone's `NAME` from the devices command (default: the system's)")
	flags.StringVar(&o.output, "output", "", "the loudspeaker's `NAME` from the devices command (default: the system's)")
}

func (o *options) devices() (microphone, loudspeaker satellite.Opener) {
	opener := func(kind sound.Kind, name string) satellite.Opener {
		port := o.backend.Port(kind, name)
		return func(rate int, exchange func([]byte)) (satellite.Stream, error) { return port.Open(rate, exchange) }
	}
	return opener(sound.Microphone, o.input), opener(sound.Loudspeaker, o.output)
}

// identify finds the credentials and Nova's address. With --tls-dir there is no state, and nothing is written.
func (o *options) identify() (*pki.Credentials, error) {
	if o.tlsDir != "" {
		o.state = ""
		credentials, err := pki.Open(o.tlsDir)
		if err != nil {
			return nil, fmt.Errorf("%w: --tls-dir needs this satellite's tls.crt, tls.key and ca.crt", err)
		}
		return credentials, nil
	}
	pairing, err := paired.Load(o.state)
	credentials, credentialsErr := paired.Credentials(o.state)
	o.turn = cmp.Or(o.turn, pairing.Address)
	return credentials, cmp.Or(err, credentialsErr)
}

func run(ctx context.Context, o options) error {
	credentials, err := o.identify()
	if err != nil {
		return err
	}
	conn, err := rpc.Dial(o.turn, credentials, pki.Turn)
	if err != nil {
		return err
	}
	defer conn.Close()
	behaviour := satellite.Options{Volume: o.volume, Chime: !o.noChime, State: o.state, NoMicrophone: o.noMicrophone}
	if !o.noNotice {
		behaviour.Notice = notice.Open(o.state)
	}
	if !o.noCancelling && !o.noMicrophone {
		if behaviour.Echo, err = echo.New(playback.Rate); err == nil {
			defer behaviour.Echo.Close()
		} else {
			slog.Warn("echo is not cancelled", "problem", err)
		}
	}
	microphone, loudspeaker := o.devices()
	room := satellite.New(satellitev1.NewSatelliteServiceClient(conn), microphone, loudspeaker, behaviour)
	chores, ctx := errgroup.WithContext(ctx)
	chores.Go(func() error { return health.Serve(ctx, o.healthListen, room.Healthy, room.Ready) })
	if o.state != "" {
		chores.Go(func() error {
			paired.StayCertified(ctx, o.state, o.turn)
			return nil
		})
	}
	room.Run(ctx)
	return chores.Wait()
}
