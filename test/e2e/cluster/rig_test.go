//go:build e2e

package cluster_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
)

// The nodes of hack/cluster, and its address for what runs beside them.
const (
	hall           = "hall"
	attic          = "attic"
	controlAddress = "10.77.0.1"
)

// rig drives hack/cluster.
type rig struct {
	state string
	// network is the open network namespace.
	network *os.File
	client.Client
}

func startRig(ctx context.Context, state string) *rig {
	r := &rig{state: state}
	// A run that was killed leaves its cluster up.
	r.do(ctx, "down")
	DeferCleanup(func(ctx context.Context) { r.do(ctx, "down") })
	r.do(ctx, "up")

	var err error
	r.network, err = os.Open(filepath.Join(state, "network"))
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(r.network.Close)
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(state, "pki", "admin.kubeconfig"))
	Expect(err).NotTo(HaveOccurred())
	config.Dial, config.Proxy, config.QPS = r.dial, http.ProxyURL(nil), -1
	scheme := k8sruntime.NewScheme()
	Expect(corev1.AddToScheme(scheme)).To(Succeed())
	Expect(v1.AddToScheme(scheme)).To(Succeed())
	r.Client, err = client.New(config, client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())
	return r
}

// try returns a command's output, and an error that holds its complaints.
func (r *rig) try(ctx context.Context, input string, arguments ...string) (string, error) {
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, filepath.Join(checkout, "hack", "cluster", "cluster"), arguments...)
	command.Dir, command.Env = checkout, append(os.Environ(), "NOVA_CLUSTER="+r.state)
	command.Stdin, command.Stderr = strings.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", strings.Join(arguments, " "), err, output, &complaints)
	}
	return string(output), err
}

func (r *rig) do(ctx context.Context, arguments ...string) string {
	GinkgoHelper()
	output, err := r.try(ctx, "", arguments...)
	Expect(err).NotTo(HaveOccurred())
	return output
}

func (r *rig) kubectl(ctx context.Context, arguments ...string) string {
	GinkgoHelper()
	return r.do(ctx, append([]string{"run", "kubectl", "--namespace", namespace}, arguments...)...)
}

func (r *rig) apply(ctx context.Context, manifests string) {
	GinkgoHelper()
	Expect(r.try(ctx, manifests, "run", "kubectl", "--namespace", namespace, "apply", "-f", "-")).Error().NotTo(HaveOccurred())
}

// disk is this machine's path for one under a node's /var/lib.
func (r *rig) disk(node, path string) string {
	return filepath.Join(r.state, node, strings.TrimPrefix(path, "/var/"))
}

// inside opens a socket in the cluster's network. Its thread must live on: a
// thread that ends takes along the servers that were started from it.
func (r *rig) inside(open func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return err
	}
	defer own.Close()
	if err := unix.Setns(int(r.network.Fd()), unix.CLONE_NEWNET); err != nil {
		return err
	}
	defer func() {
		if err := unix.Setns(int(own.Fd()), unix.CLONE_NEWNET); err != nil {
			panic(err)
		}
	}()
	return open()
}

// dial connects to an IP address from inside the cluster's network.
func (r *rig) dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	err = r.inside(func() (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

func (r *rig) httpClient() *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: r.dial}, Timeout: time.Minute}
}

// pods lists those in any namespace that have the labels, terminating ones too.
func (r *rig) pods(ctx context.Context, labels client.MatchingLabels) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := r.List(ctx, &list, labels)
	return list.Items, err
}

// describe prints what explains a failure.
func (r *rig) describe(ctx context.Context) {
	for _, listing := range [][]string{{"nodes,pods,nova,accelerators", "-o", "wide"}, {"events", "--field-selector=type=Warning"}} {
		output, err := r.try(ctx, "", append([]string{"run", "kubectl", "get", "--all-namespaces", "--request-timeout=10s"}, listing...)...)
		GinkgoWriter.Println(output, err)
	}
	GinkgoWriter.Println(r.try(ctx, "", "run", novaBinary, "--namespace", namespace, "why"))
	GinkgoWriter.Println("The logs of Kubernetes and of every pod are in", filepath.Join(r.state, "logs"))
}
