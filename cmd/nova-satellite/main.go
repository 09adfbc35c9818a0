// Command nova-satellite joins a room's microphone and loudspeaker to Nova.
package main

import (
	"context"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/health"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/program"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/version"
	"nova.home.arpa/nova/workloads/satellite"
	"nova.home.arpa/nova/workloads/satellite/sound"
)

type options struct {
	turn, tlsDir, healthListen string
	backend                    sound.Backend
	input, output              string
}

func main() {
	var o options
	root := &cobra.Command{
		Use:     "nova-satellite --turn HOST:PORT --tls-dir DIR",
		Short:   "Join this host's microphone and loudspeaker to Nova",
		Version: version.Version,
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if _, _, err := net.SplitHostPort(o.turn); err != nil {
				return fmt.Errorf("--turn needs Nova's address as HOST:PORT, not %q", o.turn)
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error { return run(command.Context(), o) },
	}
	flags := root.Flags()
	flags.StringVar(&o.turn, "turn", "", "where Nova listens for satellites, as `HOST:PORT`")
	flags.StringVar(&o.tlsDir, "tls-dir", "", "`DIR` with this satellite's tls.crt, tls.key and ca.crt")
	flags.StringVar(&o.healthListen, "health-listen", "", "`ADDRESS` on which to serve /healthz and /readyz")
	flags.StringVar(&o.input, "input", "", "the microphone's `NAME` from the devices command (default: the system's)")
	flags.StringVar(&o.output, "output", "", "the loudspeaker's `NAME` from the devices command (default: the system's)")
	root.PersistentFlags().TextVar(&o.backend, "backend", sound.DefaultBackend(), "`alsa|pulse`; pulse also reaches PipeWire")
	cobra.CheckErr(root.MarkFlagRequired("tls-dir"))
	root.AddCommand(newDevicesCommand(&o.backend))
	os.Exit(program.Run(root))
}

func run(ctx context.Context, o options) error {
	credentials, err := pki.Open(o.tlsDir)
	if err != nil {
		return fmt.Errorf("%w: --tls-dir needs this satellite's tls.crt, tls.key and ca.crt", err)
	}
	conn, err := rpc.Dial(o.turn, credentials, pki.Turn)
	if err != nil {
		return err
	}
	defer conn.Close()
	opener := func(kind sound.Kind, name string) satellite.Opener {
		port := o.backend.Port(kind, name)
		return func(rate int, exchange func([]byte)) (satellite.Stream, error) { return port.Open(rate, exchange) }
	}
	room := satellite.New(satellitev1.NewSatelliteServiceClient(conn), opener(sound.Microphone, o.input), opener(sound.Loudspeaker, o.output))
	probes, ctx := errgroup.WithContext(ctx)
	probes.Go(func() error { return health.Serve(ctx, o.healthListen, room.Healthy, room.Ready) })
	room.Run(ctx)
	return probes.Wait()
}
