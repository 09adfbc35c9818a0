package main

import (
	"context"
	"errors"
	"net"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"nova.home.arpa/nova/cmd/nova/internal/idle"
	"nova.home.arpa/nova/internal/health"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/dashboard"
	"nova.home.arpa/nova/workloads/home"
	"nova.home.arpa/nova/workloads/outside"
	"nova.home.arpa/nova/workloads/turn"
)

func newServeCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "serve", Short: "Run one workload, as a pod does", Args: cobra.NoArgs}
	command.AddCommand(newServeHomeCommand(g), newServeTurnCommand(g), newServeDashboardCommand(), newServeOutsideCommand(g), newServeCameraCommand(g), newServeMQTTCommand(), newServeBackupCommand(), newServeEngineCommand(g), newServeTrainerCommand(), newServeDoctorCommand())
	return command
}

// pod is what every workload is given.
type pod struct {
	credentials *pki.Credentials
	listener    net.Listener
	probes      string
	// inStep fails while the workload that this one follows is of another protocol. It may be nil.
	inStep health.Check
}

// serve runs a workload beside its health probes.
func (p pod) serve(ctx context.Context, ready func() bool, run func(context.Context, net.Listener) error) error {
	defer idle.Tidy(manifest.ReleaseRules)()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return run(ctx, p.listener) })
	group.Go(func() error {
		return health.Serve(ctx, p.probes, nil, func() error {
			if p.inStep != nil {
				if err := p.inStep(); err != nil {
					return err
				}
			}
			if !ready() {
				return errors.New("waiting for the household's configuration")
			}
			return nil
		})
	})
	return group.Wait()
}

// follow dials the workload that this one serves. While the two differ in protocol, this one is not
// ready: all follow home, and home the operator, so half a release never is.
func (p *pod) follow(address string, role pki.Role) (*grpc.ClientConn, error) {
	conn, err := rpc.Dial(address, p.credentials, role)
	p.inStep = rpc.InStep(p.credentials.Identity().Role, role, conn)
	return conn, err
}

// dialOptional returns nil for a workload whose address is not given.
func (p pod) dialOptional(address string, role pki.Role) (conn grpc.ClientConnInterface, err error) {
	if address != "" {
		conn, err = rpc.Dial(address, p.credentials, role)
	}
	return conn, err
}

func newWorkloadCommand(name, short, defaultListen string, run func(context.Context, pod) error) *cobra.Command {
	var p pod
	var listen, tlsDir string
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) (err error) {
		if p.credentials, err = pki.Open(tlsDir); err != nil {
			return err
		}
		if p.listener, err = rpc.Listen(listen, "--listen"); err != nil {
			return err
		}
		return run(command.Context(), p)
	}}
	command.Flags().StringVar(&listen, "listen", defaultListen, "the address to serve on")
	command.Flags().StringVar(&p.probes, "health-listen", "", "the address for /healthz and /readyz")
	requiredFlag(command, &tlsDir, "tls-dir", "the folder with tls.crt, tls.key and ca.crt")
	return observe(command)
}

func requiredFlag(command *cobra.Command, value *string, name, usage string) {
	command.Flags().StringVar(value, name, "", usage)
	_ = command.MarkFlagRequired(name) // It fails only for an unknown flag.
}

func secretsFlag(g *globals, command *cobra.Command) func() string {
	dir := command.Flags().String("secrets", "", "the folder that holds each Secret as NAME/KEY (default DATA/secrets)")
	return func() string {
		if *dir == "" {
			return filepath.Join(g.dataDir(), "secrets")
		}
		return *dir
	}
}

func newServeHomeCommand(g *globals) *cobra.Command {
	var resourcesAddress, outsideAddress string
	var secretsDir func() string
	command := newWorkloadCommand("home", "Hold the live house, the gate and the database", "127.0.0.1:7443", func(ctx context.Context, p pod) error {
		resources, err := p.follow(resourcesAddress, pki.Operator)
		if err != nil {
			return err
		}
		options := home.Options{DataDir: g.dataDir(), SecretsDir: secretsDir(), Credentials: p.credentials, Resources: resources}
		if options.Outside, err = p.dialOptional(outsideAddress, pki.Outside); err != nil {
			return err
		}
		workload, err := home.Open(ctx, options)
		if err != nil {
			return err
		}
		return errors.Join(p.serve(ctx, workload.Ready, workload.Run), workload.Close())
	})
	requiredFlag(command, &resourcesAddress, "resources", "the operator's address")
	command.Flags().StringVar(&outsideAddress, "outside", "", "outside's address, through which calendars and maps are fetched")
	secretsDir = secretsFlag(g, command)
	return command
}

func newServeOutsideCommand(g *globals) *cobra.Command {
	var secretsDir func() string
	command := newWorkloadCommand("outside", "Fetch calendars and maps from beyond the house", "127.0.0.1:7443", func(ctx context.Context, p pod) error {
		return p.serve(ctx, func() bool { return true }, func(ctx context.Context, listener net.Listener) error {
			return outside.Serve(ctx, outside.Options{Credentials: p.credentials, SecretsDir: secretsDir()}, listener)
		})
	})
	secretsDir = secretsFlag(g, command)
	return command
}

const replyListenUsage = "the address from which ESPHome devices fetch replies, such as :7480 (default a free port for each device)"

func newServeTurnCommand(g *globals) *cobra.Command {
	var homeAddress, replyListen, replyHost string
	var secretsDir func() string
	command := newWorkloadCommand("turn", "Listen, understand and reply", "127.0.0.1:7443", func(ctx context.Context, p pod) error {
		homeConn, err := p.follow(homeAddress, pki.Home)
		if err != nil {
			return err
		}
		options := turn.Options{Credentials: p.credentials, Home: homeConn, SecretsDir: secretsDir(), ReplyHost: replyHost}
		if replyListen != "" {
			if options.ReplyListener, err = rpc.Listen(replyListen, "--reply-listen"); err != nil {
				return err
			}
		}
		workload := turn.New(options)
		return p.serve(ctx, workload.Ready, workload.Run)
	})
	requiredFlag(command, &homeAddress, "home", "home's address")
	command.Flags().StringVar(&replyListen, "reply-listen", "", replyListenUsage)
	command.Flags().StringVar(&replyHost, "reply-host", "", "the host at which ESPHome devices reach --reply-listen (default the address from which Nova calls them)")
	secretsDir = secretsFlag(g, command)
	return command
}

func newServeDashboardCommand() *cobra.Command {
	var homeAddress, turnAddress, cameraAddress, tailscaleListen string
	var ingress dashboard.Ingress
	command := newWorkloadCommand("dashboard", "Serve the page and the REST routes", "127.0.0.1:8080", func(ctx context.Context, p pod) error {
		homeConn, homeErr := p.follow(homeAddress, pki.Home)
		turnConn, turnErr := rpc.Dial(turnAddress, p.credentials, pki.Turn)
		cameraConn, cameraErr := p.dialOptional(cameraAddress, pki.Camera)
		if err := errors.Join(homeErr, turnErr, cameraErr); err != nil {
			return err
		}
		options := dashboard.Options{Home: homeConn, Turn: turnConn, Camera: cameraConn, Ingress: ingress}
		if tailscaleListen != "" {
			var err error
			if options.Tailscale, err = dashboard.ListenForTailscale(tailscaleListen); err != nil {
				return err
			}
		}
		// It is ready without the others, so that the page can say which of them is away.
		return p.serve(ctx, func() bool { return true }, func(ctx context.Context, listener net.Listener) error {
			return dashboard.Serve(ctx, options, listener)
		})
	})
	requiredFlag(command, &homeAddress, "home", "home's address")
	requiredFlag(command, &turnAddress, "turn", "turn's address")
	command.Flags().StringVar(&cameraAddress, "camera", "", "the camera workload's address")
	ingressFlags(command, &ingress, &tailscaleListen)
	return command
}

func ingressFlags(command *cobra.Command, ingress *dashboard.Ingress, tailscaleListen *string) {
	flags := command.Flags()
	flags.StringVar(&ingress.BasePath, "base-path", "", "a path to serve the page under, such as /nova (default that of --public-url)")
	flags.StringVar(&ingress.PublicURL, "public-url", "", "the address at which browsers reach the page, for links and for signing in to other apps")
	flags.StringVar(tailscaleListen, "tailscale-listen", "", "a unix:/socket or a loopback address for tailscale serve, on which its identity headers sign people in")
}
