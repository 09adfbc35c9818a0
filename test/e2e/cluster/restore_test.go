//go:build e2e

package cluster_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"filippo.io/age"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

const (
	backupDisk = "/var/lib/nova-backups"
	// backupVolume is a disk of the node that does not run home.
	backupVolume = `
apiVersion: v1
kind: PersistentVolume
metadata: {name: backups}
spec:
  storageClassName: backups
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: ` + backupDisk + `}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [` + attic + `]}]}]}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: backups}
spec: {storageClassName: backups, volumeName: backups, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`
)

// moveIn lives a little in a household on this host, and moves it into the cluster.
func moveIn(ctx context.Context) {
	dir := GinkgoT().TempDir()
	GinkgoT().Setenv("NOVA_DATA", filepath.Join(dir, "workstation"))
	data, file, keyFile := filepath.Join(dir, "source"), filepath.Join(dir, "house.tar.gz.age"), filepath.Join(dir, "key")
	key, err := age.GenerateX25519Identity()
	Expect(err).NotTo(HaveOccurred())
	simulated := simhouse.New(simhouse.Demo())
	server := httptest.NewServer(simulated)
	DeferCleanup(server.Close)
	for path, content := range map[string]string{
		keyFile: key.String(), filepath.Join(data, "secrets/home-assistant/token"): simulated.Token(), filepath.Join(data, "secrets/door/password"): "knock knock",
	} {
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	}
	for _, object := range [][3]string{
		{v1.KindHousehold, v1.HouseholdName, fmt.Sprintf("{displayName: Moved, backup: {claimName: backups, recipients: [%s]}}", key.Recipient())},
		{v1.KindZone, "cellar", "{aliases: [vault]}"},
		{v1.KindPerson, "keeper", "{role: owner}"},
		// The Resources service would refuse its Secret reference. The Secret holds no address, so nothing is fetched.
		{v1.KindCalendar, "bins", "{ics: {urlSecretRef: {name: door, key: password}}}"},
	} {
		Expect(novaproc.Declare(data, object[0], object[1], object[2])).To(Succeed())
	}
	source, err := novaproc.Start(ctx, data, "--no-speech", "--home-assistant", server.URL)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(source.Kill)
	Expect(source.AwaitHouse(ctx)).To(Succeed())
	onHost := func(g Gomega, arguments ...string) string {
		result := source.Run(ctx, arguments...)
		g.Expect(result.Code).To(BeZero(), "%v", result)
		return result.Stdout
	}
	Eventually(func(g Gomega) { onHost(g, "say", "turn on the garage light") }).WithTimeout(time.Minute).Should(Succeed())
	onHost(Default, "say", "set a cheese timer for five hours and fifty minutes")
	onHost(Default, "token", "create", "Mover", "--rights", "view")
	onHost(Default, "backup", file, "--recipient", key.Recipient().String())

	Expect(os.Mkdir(cluster.disk(attic, backupDisk), 0o755)).To(Succeed())
	cluster.apply(ctx, backupVolume)
	Expect(nova(ctx, "restore", file, "--identity", keyFile)).To(And(
		ContainSubstring("Restored the backup"), ContainSubstring("Satellite kitchen is not in the backup"), ContainSubstring("home-assistant/token differs")))

	By("matching its source")
	Eventually(ctx, nova).WithArguments("say", "how long is left on the cheese timer").WithTimeout(time.Minute).Should(MatchRegexp(`Reply:.*(5|five) hours`))
	for _, command := range [][]string{{"journal", "verify", "--json"}, {"journal", "replay", "--json"}, {"token", "list", "--json"}} {
		Expect(nova(ctx, command...)).To(MatchJSON(onHost(Default, command...)))
	}
	exported, err := nova(ctx, "export")
	Expect(err).NotTo(HaveOccurred())
	documents := regexp.MustCompile(`(?m)^---\n`)
	Expect(documents.Split(exported, -1)).To(ContainElements(documents.Split(onHost(Default, "export"), -1)[2:]), "all but the Household, which comes first")
	Expect(cluster.kubectl(ctx, "get", "secret", "door", "--output", "go-template={{base64decode .data.password}}")).To(Equal("knock knock"))

	By("keeping its own place and Home Assistant, and backing up to the other node")
	Eventually(ctx, func(g Gomega) {
		household := &v1.Household{ObjectMeta: named(v1.HouseholdName)}
		expectReady(ctx, g, household)
		g.Expect(household.Spec).To(And(HaveField("DisplayName", "Moved"), HaveField("Cluster.HomeNode", hall), HaveField("HomeAssistant.URL", homeAssistant.URL)))
		g.Expect(meta.IsStatusConditionTrue(household.Status.Conditions, v1.ConditionBackedUp)).To(BeTrue(), "%v", household.Status)
	}).WithTimeout(3 * time.Minute).Should(Succeed())
	scheduled, err := filepath.Glob(filepath.Join(cluster.disk(attic, backupDisk), "*.age"))
	Expect(scheduled, err).To(HaveLen(1))
	onHost(Default, "restore", scheduled[0], "--identity", keyFile, "--dry-run")

	By("moving out again, with its Secrets")
	back := filepath.Join(dir, "back")
	Expect(nova(ctx, "backup", back+".tar.gz", "--secrets")).Error().NotTo(HaveOccurred())
	Expect(novaproc.Run(ctx, "restore", back+".tar.gz", "--data", back)).To(HaveField("Code", 0))
	Expect(os.ReadFile(filepath.Join(back, "secrets/door/password"))).To(BeEquivalentTo("knock knock"))
}
