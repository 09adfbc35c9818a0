// Package controllers is the operator: it runs households on a cluster, and serves their manifests.
package controllers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/reports"
	"nova.home.arpa/nova/controllers/resources"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/health"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Options configure the operator.
type Options struct {
	// Namespace is the operator's own, which holds the certificate authority.
	Namespace string
	// Watch lists the namespaces whose households it runs: all of them when empty.
	Watch []string
	// Listen is where it serves Resources. It serves probes and metrics where their addresses are set.
	Listen, HealthListen, MetricsListen string
	// DefaultSpeech gives CPU speech to a household that declares none.
	DefaultSpeech bool
	Workloads     workload.Config
	// StaleAfter is the age at which a report no longer counts.
	StaleAfter time.Duration
	// Clock dates certificates.
	Clock clock.PassiveClock
}

// Scheme knows Nova's kinds and the built-in ones.
func Scheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), v1.AddToScheme(scheme)))
	return scheme
}

// Run runs the operator until ctx ends. It waits for an API server that is away, and outlasts one
// that goes. For that reason it holds no lease, whose loss would have to end it: run one replica.
func Run(ctx context.Context, cluster *rest.Config, options Options) error {
	var serving atomic.Bool
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return health.Serve(ctx, options.HealthListen, nil, func() error {
			if !serving.Load() {
				return errors.New("the manifests have not been read from the Kubernetes API yet")
			}
			return nil
		})
	})
	group.Go(func() error {
		o, err := await(ctx, cluster, options)
		if err != nil {
			return err
		}
		group.Go(func() error { return o.manager.Start(ctx) })
		return o.serve(ctx, func() { serving.Store(true) })
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// operator holds what the reconcilers share.
type operator struct {
	client.Client
	options      Options
	manager      ctrl.Manager
	rosters      roster.Reader
	keeper       *children.Keeper
	certificates *certificates
	statuses     *statuses
	resources    *resources.Service
}

func await(ctx context.Context, cluster *rest.Config, options Options) (o *operator, err error) {
	err = wait.PollUntilContextCancel(ctx, 2*time.Second, true, func(ctx context.Context) (bool, error) {
		var failure error
		if o, failure = assemble(ctx, cluster, options); failure != nil {
			slog.Warn("waiting for the Kubernetes API and Nova's CRDs", "error", failure)
		}
		return failure == nil, nil
	})
	return o, err
}

func assemble(ctx context.Context, cluster *rest.Config, options Options) (*operator, error) {
	cluster = rest.CopyConfig(cluster)
	// The API server's priority and fairness do the throttling.
	cluster.QPS = -1
	metrics := metricsserver.Options{BindAddress: "0"}
	if options.MetricsListen != "" {
		metrics.BindAddress = options.MetricsListen
	}
	manager, err := ctrl.NewManager(cluster, ctrl.Options{
		Scheme:     Scheme(),
		Metrics:    metrics,
		Cache:      cacheOptions(options.Watch),
		Client:     client.Options{FieldOwner: workload.Manager},
		Controller: config.Controller{CacheSyncTimeout: math.MaxInt64, SkipNameValidation: new(true)},
	})
	if err != nil {
		return nil, fmt.Errorf("connect: %w", err)
	}
	cached, live := manager.GetClient(), manager.GetAPIReader()
	authority, err := loadAuthority(ctx, live, cached, options.Namespace, options.Clock.Now())
	if err != nil {
		return nil, err
	}
	rosters, ledger := roster.Reader{Client: cached, DefaultSpeech: options.DefaultSpeech}, reports.NewLedger(options.StaleAfter)
	o := &operator{
		Client: cached, options: options, manager: manager, rosters: rosters,
		keeper:       &children.Keeper{Client: cached},
		certificates: &certificates{authority: authority, clock: options.Clock, cached: cached, live: live},
		statuses:     newStatuses(cached, ledger, manager.GetEventRecorder(workload.Manager)),
		resources:    &resources.Service{Cache: manager.GetCache(), Live: live, Writer: cached, Rosters: rosters, Ledger: ledger},
	}
	return o, errors.Join(
		o.resources.Follow(ctx),
		householdReconciler{o}.register(),
		satelliteReconciler{o}.register(),
		panelReconciler{o}.register(),
		cameraReconciler{o}.register(),
		adapterReconciler{o}.register(),
		registerJudged(o, v1.KindZone, func(zone *v1.Zone) any { return &zone.Status }),
		registerJudged(o, v1.KindDevice, func(device *v1.Device) any { return &device.Status }),
		registerJudged(o, v1.KindPerson, func(person *v1.Person) any { return &person.Status }),
		registerJudged(o, v1.KindApp, func(app *v1.App) any { return &app.Status }),
		registerJudged(o, v1.KindTheme, func(theme *v1.Theme) any { return &theme.Status }),
		registerJudged(o, v1.KindRoutine, func(routine *v1.Routine) any { return &routine.Status }),
		registerJudged(o, v1.KindCalendar, func(calendar *v1.Calendar) any { return &calendar.Status }),
		registerJudged(o, v1.KindToolServer, func(server *v1.ToolServer) any { return &server.Status }),
		registerJudged(o, v1.KindChannel, func(channel *v1.Channel) any { return &channel.Status }),
		registerJudged(o, v1.KindMonitor, func(monitor *v1.Monitor) any { return &monitor.Status }),
		registerJudged(o, v1.KindWebhook, func(webhook *v1.Webhook) any { return &webhook.Status }),
		registerJudged(o, v1.KindTariff, func(tariff *v1.Tariff) any { return &tariff.Status }),
		registerJudged(o, v1.KindCamera, func(camera *v1.Camera) any { return &camera.Status }),
		registerJudged(o, v1.KindVoiceProfile, func(profile *v1.VoiceProfile) any { return &profile.Status }),
		(&engineReconciler{operator: o}).register(),
		strayReconciler{o}.register(),
	)
}

// cacheOptions keep other people's Secrets and pods out of the operator's memory.
func cacheOptions(namespaces []string) cache.Options {
	options := cache.Options{DefaultTransform: cache.TransformStripManagedFields(), ByObject: map[client.Object]cache.ByObject{}}
	ours := labels.SelectorFromSet(labels.Set{workload.LabelManagedBy: workload.Manager})
	for _, kind := range append(children.Kinds(), &batchv1.Job{}, &corev1.Pod{}, &corev1.PersistentVolumeClaim{}) {
		options.ByObject[kind] = cache.ByObject{Label: ours}
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
	}
	for _, namespace := range namespaces {
		options.DefaultNamespaces[namespace] = cache.Config{}
	}
	return options
}

// serve listens only once the cache holds every object: a shorter list would tell home that some
// were deleted.
func (o *operator) serve(ctx context.Context, listening func()) error {
	if !o.manager.GetCache().WaitForCacheSync(ctx) {
		return ctx.Err()
	}
	credentials, err := pki.FromSource(o.certificates.own)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.options.Listen)
	if err != nil {
		return fmt.Errorf("serve resources: %w; choose another address with --listen", err)
	}
	server := rpc.NewServer(credentials, resources.Callers)
	o.resources.Register(server)
	doctor.Examiner{Checks: o.examine}.Register(server)
	slog.Info("serving resources", "address", listener.Addr())
	listening()
	return rpc.Serve(ctx, server, listener)
}
