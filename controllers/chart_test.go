//go:build e2e

package controllers_test

import (
	"bytes"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers"
	"nova.home.arpa/nova/controllers/clustertest"
)

func helm(args ...string) {
	GinkgoHelper()
	Expect(cluster.Helm(background, args...)).Error().NotTo(HaveOccurred())
}

var _ = Describe("The chart", func() {
	system := household{clustertest.Namespace}

	It("upgrades its CRDs, and keeps them with every household when uninstalled", func() {
		h := newHousehold("")
		home, authority := get(h, "nova-home", &appsv1.Deployment{}), get(system, controllers.AuthoritySecret, &corev1.Secret{})

		next := GinkgoT().TempDir()
		Expect(os.CopyFS(next, os.DirFS(filepath.Join(cluster.Root, "charts", "nova")))).To(Succeed())
		zones := filepath.Join(next, "files", "crds", "nova.home.arpa_zones.yaml")
		text, err := os.ReadFile(zones)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(zones, bytes.Replace(text, []byte("name: Called"), []byte("name: Renamed"), 1), 0o600)).To(Succeed())
		helm("upgrade", "nova", next)
		Expect(cluster.Kubectl(background, "", "get", "crd", "zones.nova.home.arpa", "-o", "yaml")).To(ContainSubstring("name: Renamed"))

		operator.stop()
		helm("uninstall", "nova")
		system.awaitGone("nova-operator", &appsv1.Deployment{})
		helm("install", "nova", "charts/nova")
		operator.start(nil)
		h.startHome()
		h.awaitReady()
		Expect(get(h, "nova-home", &appsv1.Deployment{})).To(And(HaveField("UID", home.UID), HaveField("Generation", home.Generation)))
		Expect(get(system, controllers.AuthoritySecret, &corev1.Secret{}).UID).To(Equal(authority.UID))
	})

	It("can confine the operator to some namespaces", func() {
		h := newNamespace("watched")
		operator.restart(func(o *controllers.Options) { o.Watch = []string{h.namespace} })
		helm("upgrade", "nova", "charts/nova", "--values", "controllers/testdata/values.yaml")
		DeferCleanup(helm, "upgrade", "nova", "charts/nova", "--reset-values")
		Eventually(func() string {
			answer, _ := cluster.Kubectl(background, "", "auth", "can-i", "get", "secrets", "-n", "kube-system", "--as=system:serviceaccount:nova-system:nova-operator")
			return answer
		}).Should(Equal("no\n"))

		operator.stop()
		operator.start(func(o *controllers.Options) { o.Watch = []string{h.namespace} })
		h.apply(v1.KindHousehold, "home", "")
		h.startHome()
		h.awaitReady()
	})

	It("refuses a misspelt value", func() {
		_, err := cluster.Helm(background, "template", "charts/nova", "--set", "engines.modelcache=/srv/models")
		Expect(err).To(MatchError(ContainSubstring("modelcache")))
	})

	It("ships a monitor and a dashboard only when asked", func() {
		Expect(cluster.Helm(background, "template", "charts/nova")).NotTo(MatchRegexp("PodMonitor|grafana|--scraper-namespace|--otlp-endpoint"))
		Expect(cluster.Helm(background, "template", "charts/nova", "--values", "controllers/testdata/values.yaml",
			"--set", "observability.metrics.podMonitor.enabled=true,observability.metrics.podMonitor.labels.release=prometheus")).To(And(
			ContainSubstring("kind: PodMonitor"), ContainSubstring("release: prometheus"), ContainSubstring(`matchNames: ["watched",`),
			ContainSubstring("nova_turn_stage_seconds"), ContainSubstring("--scraper-namespace=monitoring")))
	})

	It("has kustomize bases that the API server accepts", func() {
		Expect(cluster.Kubectl(background, "", "apply", "--server-side", "--force-conflicts", "--dry-run=server", "-k", "config/default")).
			To(ContainSubstring("daemonset.apps/nova-nodeagent"))
	})
})
