//go:build e2e

package controllers_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

func mountedSecrets(pod corev1.Pod) (paths []string) {
	for _, volume := range pod.Spec.Volumes {
		if volume.Secret != nil {
			paths = append(paths, volume.Secret.SecretName)
		}
		if volume.Projected != nil {
			for _, source := range volume.Projected.Sources {
				paths = append(paths, source.Secret.Items[0].Path)
			}
		}
	}
	return paths
}

var _ = Describe("A Household", func() {
	It("runs home, turn and dashboard together, and is ready once home says so", func() {
		h := newHousehold("cluster: {homeNode: cellar}")
		Eventually(h.condition(&v1.Household{}, "home", v1.ConditionRunning)).Should(HavePrefix("True"))
		Eventually(h.ready(&v1.Household{}, "home")).Should(HavePrefix("Unknown NotReported"))
		for _, role := range workload.Core {
			Expect(h.pod(workload.Labels(role)).Spec.NodeName).To(Equal("cellar"))
			Expect(h.credentials(workload.Name(role) + "-tls").Identity()).To(Equal(pki.Identity{Household: h.namespace, Role: role}))
		}
		Expect(get(h, "nova-home", &appsv1.Deployment{}).Spec.Strategy.Type).To(Equal(appsv1.RecreateDeploymentStrategyType))

		home := h.startHome()
		home.amend.Set(func(v *resourcesv1.Verdict) { v.Ready, v.Reason, v.Message = false, "TokenRefused", "make a new token" })
		Eventually(h.ready(&v1.Household{}, "home")).Should(Equal("False TokenRefused: make a new token"))
		Eventually(h.events).Should(ContainElement("Warning home TokenRefused: make a new token"))
		home.amend.Set(func(v *resourcesv1.Verdict) { v.StatusJson = []byte(`{"zones": 4, "devices": 31}`) })
		h.awaitReady()
		Expect(get(h, "home", &v1.Household{}).Status).To(And(HaveField("Devices", BeEquivalentTo(31)), HaveField("ObservedGeneration", BeEquivalentTo(1))))
		// This renews kubectl's list of kinds, which may date from before the CRDs were served.
		Expect(cluster.Kubectl(background, "", "api-resources", "--categories", "nova")).To(ContainSubstring("households"))
		Expect(cluster.Kubectl(background, "", "get", "nova", "-n", h.namespace)).To(MatchRegexp(`home\s+True\s+Works\s+4\s+31`))
	})

	It("locks every pod down, and gives each only its own secrets", func() {
		h := newHousehold("")
		const chat = "role: language, external: {protocol: openai, address: 'http://attic/v1', apiKeySecretRef: "
		h.apply(v1.KindInferenceEngine, "language", chat+"{name: chat, key: key}}")
		h.apply(v1.KindInferenceEngine, "prying", chat+"{name: home-assistant, key: token}}")
		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: attic}")
		Eventually(func() []string { return mountedSecrets(h.pod(workload.Labels(pki.Turn))) }).Should(ConsistOf("nova-turn-tls", "chat/key"))
		Expect(mountedSecrets(h.pod(workload.Labels(pki.Home)))).To(ConsistOf("nova-home-tls", "home-assistant/token"))
		Expect(mountedSecrets(h.pod(workload.Labels(pki.Dashboard)))).To(ConsistOf("nova-dashboard-tls"))

		Eventually(h.pods(nil)).Should(HaveLen(6))
		for _, pod := range h.pods(nil)() {
			Expect(pod.Spec.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
			Expect(pod.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem).To(HaveValue(BeTrue()))
		}
		// The API server lists each way in which the namespace's pods fall short of its strictest standard.
		Expect(cluster.Kubectl(background, "", "label", "namespace", h.namespace, "pod-security.kubernetes.io/enforce=restricted", "--dry-run=server")).
			To(MatchRegexp(`^Warning: existing pods .*\nWarning: nova-engine-recognition-cpu\S+ \(and 1 other pod\): restricted volume types\nnamespace/`))
	})

	It("says which image a node lacks", func() {
		kubelets.missingImage.Store("nova.home.arpa/nova:test")
		DeferCleanup(func() { kubelets.missingImage.Store("") })
		h := newHousehold("cluster: {homeNode: attic}")
		Eventually(h.ready(&v1.Household{}, "home")).Should(HavePrefix("False ImageMissing: node attic cannot get the image nova.home.arpa/nova:test"))
	})

	It("mends what is changed or deleted by hand", func() {
		h := newHousehold("")
		turn := get(h, "nova-turn", &appsv1.Deployment{})
		edit(turn, func() { turn.Spec.Replicas = new(int32(3)) })
		Eventually(poll(h, "nova-turn", &appsv1.Deployment{})).Should(HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(1))))
		service := get(h, "nova-home", &corev1.Service{})
		Expect(cluster.Delete(background, service)).To(Succeed())
		Eventually(poll(h, "nova-home", &corev1.Service{})).ShouldNot(HaveField("UID", service.UID))
		secret := get(h, "nova-turn-tls", &corev1.Secret{})
		edit(secret, func() { secret.Data[pki.KeyFile] = []byte("damaged") })
		Eventually(poll(h, "nova-turn-tls", &corev1.Secret{})).Should(HaveField("Data", HaveKeyWithValue(pki.KeyFile, ContainSubstring("PRIVATE KEY"))))
	})

	It("leaves its data behind when deleted, and takes it up again", func() {
		h := newHousehold("")
		h.pod(workload.Labels(pki.Home))
		claim := get(h, workload.ClaimName, &corev1.PersistentVolumeClaim{})
		Expect(cluster.Delete(background, &v1.Household{ObjectMeta: h.named("home")})).To(Succeed())
		Eventually(h.pods(nil)).Should(BeEmpty())
		h.awaitGone("nova-cli-tls", &corev1.Secret{})

		h.apply(v1.KindHousehold, "home", "cluster: {storage: {className: other}}")
		Eventually(h.condition(&v1.Household{}, "home", v1.ConditionStored)).Should(HavePrefix("False ClassKept"))
		h.pod(workload.Labels(pki.Home))
		Expect(get(h, workload.ClaimName, &corev1.PersistentVolumeClaim{})).To(And(HaveField("UID", claim.UID), HaveField("DeletionTimestamp", BeNil())))

		h.apply(v1.KindHousehold, "home", "cluster: {storage: {size: 9Gi}}")
		Eventually(h.condition(&v1.Household{}, "home", v1.ConditionStored)).Should(HavePrefix("False CannotGrow: the claim nova-data stays at 2Gi"))
		Expect(get(h, workload.ClaimName, &corev1.PersistentVolumeClaim{}).Spec.Resources.Requests).To(HaveKeyWithValue(corev1.ResourceStorage, resource.MustParse("2Gi")))
	})

	It("opens the panel to one ingress controller, and closes it again", func() {
		h := newHousehold("cluster: {ingress: {traefik: {host: nova.home.arpa, tlsSecretName: panel}}}")
		proxies := func() (labels []map[string]string) {
			for _, rule := range get(h, "nova-dashboard", &networkingv1.NetworkPolicy{}).Spec.Ingress {
				// The household's own kiosks are always let in.
				if rule.From[0].NamespaceSelector != nil {
					labels = append(labels, rule.From[0].PodSelector.MatchLabels)
				}
			}
			return labels
		}
		ingress := get(h, "nova-dashboard", &networkingv1.Ingress{})
		Expect(ingress.Spec.TLS).To(ConsistOf(networkingv1.IngressTLS{Hosts: []string{"nova.home.arpa"}, SecretName: "panel"}))
		Expect(proxies()).To(ConsistOf(HaveKeyWithValue("app.kubernetes.io/name", "traefik")))
		editStatus(ingress, func() {
			ingress.Status.LoadBalancer.Ingress = []networkingv1.IngressLoadBalancerIngress{{Hostname: "nova.example.ts.net"}}
		})
		Eventually(poll(h, "home", &v1.Household{})).Should(HaveField("Status.URL", "https://nova.home.arpa"))

		h.apply(v1.KindHousehold, "home", "cluster: {ingress: {tailscale: {}}}")
		Eventually(poll(h, "home", &v1.Household{})).Should(HaveField("Status.URL", "https://nova.example.ts.net"))
		Expect(get(h, "nova-dashboard", &networkingv1.Ingress{}).Spec).To(And(HaveField("IngressClassName", HaveValue(Equal("tailscale"))), HaveField("Rules", BeEmpty())))
		Expect(proxies()).To(ConsistOf(HaveKeyWithValue("tailscale.com/parent-resource-ns", h.namespace)))

		h.apply(v1.KindHousehold, "home", "")
		h.awaitGone("nova-dashboard", &networkingv1.Ingress{})
		Expect(proxies()).To(BeEmpty())
	})

	It("has its certificates renewed four months early, under the same authority, with no restart", func() {
		const day = 24 * time.Hour
		clock := clocktesting.NewFakePassiveClock(time.Now().Add(-250 * day))
		operator.restart(func(o *controllers.Options) { o.Clock = clock })
		h := newHousehold("")
		h.apply(v1.KindSatellite, "hall", "zone: hall, paired: {}")
		pod := h.pod(workload.Labels(pki.Home))
		first := map[string]map[string][]byte{}
		for _, name := range []string{"nova-home-tls", "nova-cli-tls", "nova-tts-voice-tls", "nova-satellite-hall-tls"} {
			first[name] = get(h, name, &corev1.Secret{}).Data
		}

		// An edit stands in for the hourly check.
		clock.SetTime(time.Now().Add(-10 * day))
		h.apply(v1.KindHousehold, "home", "displayName: Day 240")
		Eventually(h.condition(&v1.Household{}, "home", v1.ConditionRunning)).Should(HavePrefix("True"))
		Expect(get(h, "nova-home-tls", &corev1.Secret{}).Data).To(Equal(first["nova-home-tls"]))

		clock.SetTime(time.Now())
		h.apply(v1.KindHousehold, "home", "displayName: Day 250")
		for name, old := range first {
			Eventually(poll(h, name, &corev1.Secret{})).Should(HaveField("Data", And(
				Not(HaveKeyWithValue(pki.CertFile, old[pki.CertFile])), HaveKeyWithValue(pki.AuthorityFile, old[pki.AuthorityFile]))))
		}
		h.startHome()
		h.awaitReady()
		Expect(h.pod(workload.Labels(pki.Home)).UID).To(Equal(pod.UID))
	})

	It("gets CPU speech until it declares its own", func() {
		h := newHousehold("")
		home := h.startHome()
		Eventually(home.names).Should(ConsistOf("Household home", "TTSEngine voice", "InferenceEngine recognition"))
		Expect(home.route("voice")().GetAddresses()).To(ConsistOf("nova-tts-voice-cpu." + h.namespace + ".svc:7443"))
		Expect(h.pod(client.MatchingLabels{workload.LabelEngine: "recognition"}).Spec.Containers[0].Image).To(Equal("nova.home.arpa/speech-whisper:test"))
		Eventually(h.condition(&v1.Household{}, "home", v1.ConditionDefaultSpeech)).Should(HavePrefix("True"))

		h.apply(v1.KindInferenceEngine, "ears", "role: recognition, external: {protocol: nova, address: 'attic:7443'}")
		h.apply(v1.KindTTSEngine, "voice", "hosted: {runtime: piper, model: en_GB-cori-high}")
		Eventually(home.names).Should(ConsistOf("Household home", "TTSEngine voice", "InferenceEngine ears"))
		Eventually(h.deployments).Should(ConsistOf("nova-home", "nova-turn", "nova-dashboard", "nova-tts-voice-cpu", "nova-tts-stand-by-cpu"))
		Eventually(poll(h, "nova-tts-voice-cpu", &appsv1.Deployment{})).Should(HaveField("OwnerReferences", ConsistOf(HaveField("Kind", v1.KindTTSEngine))))
		Eventually(h.condition(&v1.Household{}, "home", v1.ConditionDefaultSpeech)).Should(BeEmpty())
	})
})
