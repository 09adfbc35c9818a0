//go:build e2e

// Package cluster_test installs the chart on two real kubelets, and lives in that household.
package cluster_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/test/e2e/realhass"
	"nova.home.arpa/nova/test/e2e/satellite/soundserver"
)

const (
	namespace       = "home"
	systemNamespace = "nova-system"
	sentence        = "Hey Nova, turn on the kitchen lights."
	light           = "light.kitchen_lights"
)

// Paths on a node.
const (
	modelCache = "/var/lib/nova/models"
	driverRoot = "/var/lib/driver"
	pulseDir   = "/var/lib/pulse-server"
)

var (
	checkout, cacheDir, novaBinary string

	cluster       *rig
	homeAssistant *realhass.Instance
	// kitchen has the microphone and the loudspeaker of the node hall.
	kitchen   *soundserver.Server
	recording []byte
)

func TestCluster(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(4 * time.Minute)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	RunSpecs(t, "Cluster", Label("cluster"))
}

var _ = BeforeSuite(func(ctx context.Context) {
	var err error
	checkout, err = filepath.Abs("../../..")
	Expect(err).NotTo(HaveOccurred())
	cacheDir, err = cache.Dir()
	Expect(err).NotTo(HaveOccurred())
	GinkgoT().Setenv("PATH", os.Getenv("PATH")+":"+filepath.Join(cacheDir, "tools", "speech", "bin"))
	dir := GinkgoT().TempDir()
	tarball := filepath.Join(dir, "images.tar")

	By("starting the cluster")
	cluster = startRig(ctx, filepath.Join(cacheDir, "cluster-e2e"))
	pulse := cluster.disk(hall, pulseDir)
	Expect(os.Mkdir(pulse, 0o755)).To(Succeed())
	kitchen, err = soundserver.Start(ctx, pulse)
	DeferCleanup(kitchen.Stop)
	Expect(err).NotTo(HaveOccurred())

	By("supplying images, models and Home Assistant")
	var supplies errgroup.Group
	supplies.Go(func() (err error) {
		if err = buildImages(ctx, tarball); err == nil {
			_, err = cluster.try(ctx, "", "import", tarball)
		}
		return err
	})
	supplies.Go(func() (err error) {
		recording, err = prepareSpeech(ctx, dir, sentence)
		for _, node := range []string{hall, attic} {
			if err == nil {
				err = seedModels(ctx, cluster.disk(node, modelCache))
			}
		}
		return err
	})
	supplies.Go(func() (err error) {
		homeAssistant, err = realhass.StartWith(ctx, filepath.Join(dir, "home-assistant"), realhass.Options{
			Host: controlAddress, Port: 8123, Client: cluster.httpClient(), Wrap: []string{"nsenter", "--net=" + cluster.network.Name()},
		})
		return err
	})
	err = supplies.Wait()
	if homeAssistant != nil {
		DeferCleanup(homeAssistant.Stop)
	}
	Expect(err).NotTo(HaveOccurred())
})
