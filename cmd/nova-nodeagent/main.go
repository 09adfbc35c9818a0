// Command nova-nodeagent reports a node's NVIDIA cards and lends its sound devices to pods.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	pluginapi "k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"

	novav1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/health"
	"nova.home.arpa/nova/internal/logs"
	"nova.home.arpa/nova/internal/program"
	"nova.home.arpa/nova/internal/version"
	"nova.home.arpa/nova/workloads/nodeagent"
	"nova.home.arpa/nova/workloads/nodeagent/gpu"
	"nova.home.arpa/nova/workloads/nodeagent/soundplugin"
)

type options struct {
	node, healthListen      string
	hostRoot, driverRoot    string
	devicePlugins, soundDir string
}

func (o *options) driver() string { return cmp.Or(o.driverRoot, o.hostRoot) }

func main() {
	var o options
	root := &cobra.Command{
		Use:     "nova-nodeagent --node NAME",
		Short:   "Report this node's NVIDIA cards, and lend its sound devices to pods",
		Version: version.Version,
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return run(command.Context(), o) },
	}
	flags := root.Flags()
	flags.StringVar(&o.node, "node", "", "this Node's `NAME`")
	flags.StringVar(&o.healthListen, "health-listen", "", "`ADDRESS` on which to serve /healthz and /readyz")
	flags.StringVar(&o.devicePlugins, "device-plugins", pluginapi.DevicePluginPath, "the kubelet's `DIR` for device plugins")
	flags.StringVar(&o.soundDir, "sound-dir", "/dev/nova-sound", "`DIR` for the sound devices that pods get, with the same path on the host")
	cobra.CheckErr(root.MarkFlagRequired("node"))
	flags = root.PersistentFlags()
	flags.StringVar(&o.hostRoot, "host-root", "/", "`DIR` at which the host's file system is mounted")
	flags.StringVar(&o.driverRoot, "driver-root", os.Getenv("NOVA_DRIVER_ROOT"),
		"`DIR` under which the NVIDIA driver is installed (default: $NOVA_DRIVER_ROOT, or the host's root)")
	root.AddCommand(newCardsCommand(&o))
	os.Exit(program.Run(logs.Keep(root)))
}

func run(ctx context.Context, o options) error {
	api, err := connect()
	if err != nil {
		return fmt.Errorf("find the cluster, through the pod's service account or KUBECONFIG: %w", err)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	agent := nodeagent.Agent{
		API:   api,
		Node:  o.node,
		Cards: gpu.Watcher{Root: o.driver(), Command: []string{self, "cards", "--follow", "--driver-root", o.driver()}},
		Sound: soundplugin.Options{KubeletDir: o.devicePlugins, Source: filepath.Join(o.hostRoot, "dev", "snd"), Dir: o.soundDir},
	}
	// The probes always pass: a restart would bring neither a card, a driver nor the API server.
	probes, ctx := errgroup.WithContext(ctx)
	probes.Go(func() error { return health.Serve(ctx, o.healthListen, nil, nil) })
	agent.Run(ctx)
	return probes.Wait()
}

// connect makes no request, so the agent starts while the API server is away.
func connect() (client.Client, error) {
	log.SetLogger(logs.Logger())
	scheme := runtime.NewScheme()
	cluster, err := config.GetConfig()
	if err := errors.Join(err, corev1.AddToScheme(scheme), novav1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	// This ends a request to an API server that has gone without closing.
	cluster.Timeout = 10 * time.Second
	return client.New(cluster, client.Options{Scheme: scheme})
}
