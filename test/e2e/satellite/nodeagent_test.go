//go:build e2e

package satellite_test

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"golang.org/x/sys/unix"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	pluginapi "k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1"

	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/test/e2e/satellite/fakenvml"
)

// kubelet takes registrations. The cluster suite has the real one.
type kubelet struct {
	pluginapi.UnimplementedRegistrationServer
	requests chan *pluginapi.RegisterRequest
}

func (k *kubelet) Register(_ context.Context, request *pluginapi.RegisterRequest) (*pluginapi.Empty, error) {
	k.requests <- request
	return &pluginapi.Empty{}, nil
}

// startKubelet empties dir as a real one does, and returns the plugins that then register, by resource.
func startKubelet(dir string) (plugins map[string]pluginapi.DevicePluginClient, stop func()) {
	sockets, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, socket := range sockets {
		_ = os.Remove(socket)
	}
	listener, err := net.Listen("unix", filepath.Join(dir, "kubelet.sock"))
	Expect(err).NotTo(HaveOccurred())
	server, registry := grpc.NewServer(), &kubelet{requests: make(chan *pluginapi.RegisterRequest, 100)}
	pluginapi.RegisterRegistrationServer(server, registry)
	stop = background(func(ctx context.Context) error { return rpc.Serve(ctx, server, listener) })

	plugins = map[string]pluginapi.DevicePluginClient{}
	for len(plugins) < 2 {
		var request *pluginapi.RegisterRequest
		Eventually(registry.requests).Should(Receive(&request))
		conn, err := grpc.NewClient("unix:"+filepath.Join(dir, request.GetEndpoint()), grpc.WithTransportCredentials(insecure.NewCredentials()))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(conn.Close)
		plugins[request.GetResourceName()] = pluginapi.NewDevicePluginClient(conn)
	}
	Expect(plugins).To(And(HaveKey("nova.home.arpa/sound"), HaveKey("nova.home.arpa/playback")))
	return plugins, stop
}

// describeNode gives a device node's numbers and permissions.
func describeNode(path string) (string, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return fmt.Sprintf("%d:%d %o", unix.Major(stat.Rdev), unix.Minor(stat.Rdev), stat.Mode&0o777), err
}

var _ = Describe("nova-nodeagent", func() {
	var host string
	BeforeEach(func() { host = publicDir() })

	It("prints the cards without a cluster", func() {
		missing := start(program("nova-nodeagent", nil, "cards", "--host-root", host))
		Eventually(missing).Should(gexec.Exit(1))
		Expect(missing.Err).To(gbytes.Say("no NVIDIA driver is installed"))

		card := fakenvml.GTX1070(1)
		card.UsedMiB, card.Processes = 900, map[int]int{1 << 30: 800}
		Expect(fakenvml.Install(host, card)).Error().NotTo(HaveOccurred())
		found := start(program("nova-nodeagent", nil, "cards", "--host-root", host))
		Eventually(found).Should(gexec.Exit(0))
		Expect(found.Out.Contents()).To(MatchJSON(`{"driverVersion": "580.0-simulated", "cards": [{
			"index": 0, "uuid": "` + card.UUID + `", "product": "NVIDIA GeForce GTX 1070", "computeCapability": "6.1",
			"memoryMiB": 8192, "usedMiB": 900, "processes": [{"pid": 1073741824, "usedMiB": 800}]}]}`))
	})

	It("lends sound devices with neither a driver nor an API server", func(ctx context.Context) {
		Expect(os.Geteuid()).To(BeZero(), "making device nodes needs root")
		plugins, address, kubeconfig := publicDir(), freeAddress(), filepath.Join(host, "kubeconfig")
		Expect(os.WriteFile(kubeconfig, fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "Config", "current-context": "away",
			"contexts": [{"name": "away", "context": {"cluster": "away"}}],
			"clusters": [{"name": "away", "cluster": {"server": "http://%s"}}]}`, freeAddress()), 0o600)).To(Succeed())
		agent := start(program("nova-nodeagent", []string{"KUBECONFIG=" + kubeconfig}, "--node", "attic", "--host-root", host,
			"--device-plugins", plugins, "--sound-dir", publicDir(), "--health-listen", address))
		Eventually(agent.Err).Should(gbytes.Say("cannot report the cards"))
		Eventually(probe(address, "/readyz")).Should(HavePrefix("200"))

		By("registering with a kubelet that comes late, and again when it restarts")
		_, stop := startKubelet(plugins)
		stop()
		registered, _ := startKubelet(plugins)
		plugin := registered["nova.home.arpa/sound"]
		offers, err := plugin.ListAndWatch(ctx, &pluginapi.Empty{})
		Expect(err).NotTo(HaveOccurred())
		Expect(offers.Recv()).To(HaveField("Devices", And(HaveLen(16), HaveEach(HaveField("Health", pluginapi.Healthy)))))

		By("granting cards that are not yet plugged in")
		allocated, err := plugin.Allocate(ctx, &pluginapi.AllocateRequest{
			ContainerRequests: []*pluginapi.ContainerAllocateRequest{{DevicesIds: []string{"sound-0"}}},
		})
		Expect(err).NotTo(HaveOccurred())
		lent := allocated.GetContainerResponses()[0]
		Expect(lent.GetDevices()).To(HaveLen(256))
		for minor, device := range lent.GetDevices() {
			Expect(describeNode(device.GetHostPath())).To(Equal(fmt.Sprintf("116:%d 0", minor)))
		}
		Expect(lent.GetMounts()).To(HaveExactElements(HaveField("ContainerPath", "/dev/snd")))
		mounted := lent.GetMounts()[0].GetHostPath()
		Expect(os.Stat(filepath.Dir(mounted))).To(HaveField("Mode()", fs.ModeDir|0o700), "the host's users must be kept out")

		By("following a card that is replugged under another number")
		snd := filepath.Join(host, "dev", "snd")
		for _, minor := range []uint32{7, 12} {
			Expect(os.RemoveAll(snd)).To(Succeed())
			Expect(os.MkdirAll(snd, 0o755)).To(Succeed())
			Expect(unix.Mknod(filepath.Join(snd, "pcmC1D0c"), unix.S_IFCHR|0o600, int(unix.Mkdev(116, minor)))).To(Succeed())
			Eventually(describeNode).WithArguments(filepath.Join(mounted, "pcmC1D0c")).Should(Equal(fmt.Sprintf("116:%d 666", minor)))
		}

		By("lending a card without its capture devices")
		for minor, name := range []string{"controlC1", "hwC1D0", "pcmC1D0p"} {
			Expect(unix.Mknod(filepath.Join(snd, name), unix.S_IFCHR|0o600, int(unix.Mkdev(116, uint32(20+minor))))).To(Succeed())
		}
		allocated, err = registered["nova.home.arpa/playback"].Allocate(ctx, &pluginapi.AllocateRequest{
			ContainerRequests: []*pluginapi.ContainerAllocateRequest{{DevicesIds: []string{"sound-0"}}},
		})
		Expect(err).NotTo(HaveOccurred())
		Eventually(os.ReadDir).WithArguments(allocated.GetContainerResponses()[0].GetMounts()[0].GetHostPath()).
			Should(HaveExactElements(HaveField("Name()", "controlC1"), HaveField("Name()", "pcmC1D0p")))
		Expect(os.RemoveAll(snd)).To(Succeed())
		Eventually(os.ReadDir).WithArguments(mounted).Should(BeEmpty())

		By("finding a driver that is installed later")
		Expect(fakenvml.Install(host, fakenvml.GTX1070(1))).Error().NotTo(HaveOccurred())
		Eventually(agent.Err).Should(gbytes.Say("found=1"))
		Eventually(agent.Terminate()).Should(gexec.Exit(0))
	})
})
