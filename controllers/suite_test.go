//go:build e2e

package controllers_test

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"

	"nova.home.arpa/nova/controllers"
	"nova.home.arpa/nova/controllers/clustertest"
	"nova.home.arpa/nova/controllers/workload"
)

// staleAfter is short, to be waited for, and still many times the interval of the stand-in home's reports.
const staleAfter = 12 * time.Second

var (
	cluster  *clustertest.Cluster
	kubelets *simulatedKubelets
	operator *runningOperator
)

func TestControllers(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(90 * time.Second)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	SetDefaultConsistentlyDuration(2 * time.Second)
	SetDefaultConsistentlyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Controllers", Label("controllers"))
}

var _ = BeforeSuite(func() {
	ctrl.SetLogger(GinkgoLogr)
	ctx, cancel := context.WithCancel(context.Background())
	var err error
	cluster, err = clustertest.Start(ctx, GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cluster.Stop)

	// Kubernetes' own controllers and scheduler make and place the pods, and collect the garbage.
	for program, args := range map[string][]string{
		"kube-controller-manager": {"--controllers=deployment,replicaset,daemonset,job,garbagecollector,persistentvolume-binder", "--kube-api-qps=200", "--flex-volume-plugin-dir=" + GinkgoT().TempDir()},
		"kube-scheduler":          nil,
	} {
		command := cluster.Command(ctx, program, append(args, "--secure-port=0", "--leader-elect=false")...)
		Expect(command.Start()).To(Succeed())
		DeferCleanup(func() { _ = command.Wait() }) // It was killed.
	}
	kubelets = startKubelets(ctx, "attic", "cellar")
	DeferCleanup(func() {
		cancel()
		<-kubelets.done
	})

	operator = &runningOperator{address: freeAddress(), health: freeAddress()}
	operator.dialer = connrotation.NewDialer(func(ctx context.Context, network, address string) (net.Conn, error) {
		if operator.cutOff.Load() {
			return nil, errors.New("the API server is away")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	})
	operator.start(nil)
	DeferCleanup(func() { operator.stop() })
})

func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	return listener.Addr().String()
}

// runningOperator is the real operator, with the chart's rights and a link to the API server that can be cut.
type runningOperator struct {
	address, health string
	dialer          *connrotation.Dialer
	cutOff          atomic.Bool
	cancel          context.CancelFunc
	ended           chan error
}

func (o *runningOperator) start(adjust func(*controllers.Options)) {
	options := controllers.Options{
		Namespace: clustertest.Namespace, Listen: o.address, HealthListen: o.health,
		DefaultSpeech: true, StaleAfter: staleAfter, Clock: clock.RealClock{},
		Workloads: workload.Config{
			Registry: "nova.home.arpa", Tag: "test", PullPolicy: corev1.PullNever,
			ResourcesAddress: "nova-operator.nova-system.svc:7443", ModelCache: "/var/lib/nova/models", RuntimeClass: "nvidia",
		},
	}
	if adjust != nil {
		adjust(&options)
	}
	config := rest.CopyConfig(cluster.Operator)
	config.Dial = o.dialer.DialContext
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	o.cancel, o.ended = cancel, ended
	go func() { ended <- controllers.Run(ctx, config, options) }()
}

func (o *runningOperator) stop() {
	GinkgoHelper()
	Expect(o.ended).NotTo(Receive(), "the operator ended by itself")
	o.cancel()
	Eventually(o.ended).Should(Receive(Succeed()))
}

// restart applies adjust until the end of the spec.
func (o *runningOperator) restart(adjust func(*controllers.Options)) {
	o.stop()
	o.start(adjust)
	if adjust != nil {
		DeferCleanup(func() { o.restart(nil) })
	}
}

func (o *runningOperator) cut(off bool) {
	o.cutOff.Store(off)
	o.dialer.CloseAll()
}
