// The operator runs Nova's households on a Kubernetes cluster.
package main

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	_ "time/tzdata" // Manifests name time zones, and the image has no database of them.

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"

	"nova.home.arpa/nova/controllers"
	"nova.home.arpa/nova/controllers/reports"
	"nova.home.arpa/nova/internal/logs"
	"nova.home.arpa/nova/internal/program"
	"nova.home.arpa/nova/internal/version"
)

func main() { os.Exit(program.Run(logs.Keep(newCommand()))) }

func newCommand() *cobra.Command {
	var images, environment []string
	options := controllers.Options{StaleAfter: reports.StaleAfter, Clock: clock.RealClock{}}
	pods := &options.Workloads
	command := &cobra.Command{
		Use:     "nova-operator",
		Short:   "Run Nova's households on the cluster that it runs in, or that $KUBECONFIG names",
		Version: version.Version,
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) (err error) {
			if !slices.Contains([]corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}, pods.PullPolicy) {
				return fmt.Errorf("--image-pull-policy is %q; use Always, IfNotPresent or Never", pods.PullPolicy)
			}
			if !path.IsAbs(pods.ModelCache) {
				return fmt.Errorf("--model-cache is %q; give a full path", pods.ModelCache)
			}
			if pods.ResourcesAddress == "" {
				pods.ResourcesAddress = "nova-operator." + options.Namespace + ".svc:7443"
			}
			if pods.Images, err = pairs("--image", images); err == nil {
				pods.EngineEnv, err = pairs("--engine-env", environment)
			}
			return err
		},
		RunE: func(command *cobra.Command, _ []string) error {
			ctrl.SetLogger(logs.Logger())
			klog.SetLoggerWithOptions(logs.Logger(), klog.ContextualLogger(true))
			pods.Observability.LogArgs = logs.Args(command)
			cluster, err := ctrl.GetConfig()
			if err != nil {
				return fmt.Errorf("find the cluster: %w", err)
			}
			return controllers.Run(command.Context(), cluster, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Namespace, "namespace", "nova-system", "the operator's own namespace, which holds the certificate authority")
	flags.StringSliceVar(&options.Watch, "watch-namespace", nil, "a namespace whose household to run (default: all)")
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:7443", "where to serve Resources")
	flags.StringVar(&options.HealthListen, "health-listen", "", "where to serve /healthz and /readyz")
	flags.StringVar(&options.MetricsListen, "metrics-listen", "", "where to serve Prometheus metrics")
	flags.StringVar(&pods.Observability.ScraperNamespace, "scraper-namespace", "", "has the workloads serve Prometheus metrics to this namespace (default off)")
	flags.StringVar(&pods.Observability.Collector, "otlp-endpoint", "", "has the workloads send traces to this OTLP/HTTP address (default off)")
	flags.BoolVar(&options.DefaultSpeech, "default-speech", true, "give CPU speech to a household that declares no engines")
	flags.StringVar(&pods.ResourcesAddress, "advertise", "", "where home reaches the operator (default nova-operator.NAMESPACE.svc:7443)")
	flags.StringVar(&pods.Registry, "image-registry", "nova.home.arpa", "what comes before an image's short name")
	flags.StringVar(&pods.Tag, "image-tag", version.Version, "the tag of Nova's images")
	flags.StringArrayVar(&images, "image", nil, "`NAME=REFERENCE` replaces one image, such as llama-server-cuda")
	flags.StringVar((*string)(&pods.PullPolicy), "image-pull-policy", string(corev1.PullIfNotPresent), "Always, IfNotPresent or Never")
	flags.StringSliceVar(&pods.PullSecrets, "image-pull-secret", nil, "a Secret, in each household's namespace, to pull images with")
	flags.StringVar(&pods.ModelCache, "model-cache", "/var/lib/nova/models", "the directory on each node that keeps models")
	flags.StringVar(&pods.RuntimeClass, "runtime-class", "nvidia", "the RuntimeClass of pods on a GPU")
	flags.StringArrayVar(&environment, "engine-env", nil, "`NAME=VALUE` to add to every engine's environment")
	return command
}

func pairs(flag string, given []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range given {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return nil, fmt.Errorf("%s is %q; write NAME=VALUE", flag, pair)
		}
		values[name] = value
	}
	return values, nil
}
