//go:build e2e

package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

// standingRules always admit callers of turn: one its workloads, and one the doctor.
const standingRules = 2

var _ = Describe("A Satellite", func() {
	hall := client.MatchingLabels{workload.LabelSatellite: "hall"}

	It("runs on its node with a certificate of its own, through ALSA or PulseAudio", func() {
		h := newHousehold("")
		home := h.startHome()
		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: cellar, alsa: {input: 'plughw:CARD=$(HOME)'}}")
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(HavePrefix("True"))
		pod := h.pod(hall)
		Expect(pod.Spec.NodeName).To(Equal("cellar"))
		Expect(pod.Spec.Containers[0].Args).To(ContainElements("--backend=alsa", "--input=plughw:CARD=$$(HOME)"))
		Expect(pod.Spec.Containers[0].Resources.Limits).To(HaveKey(workload.SoundResource))
		Expect(h.credentials("nova-satellite-hall-tls").Identity()).To(Equal(pki.Identity{Household: h.namespace, Role: pki.Satellite, Name: "hall"}))

		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: cellar, withholdMicrophone: true}")
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(HavePrefix("True"))
		pod = h.pod(hall)
		Expect(pod.Spec.Containers[0].Args).To(ContainElement("--no-microphone"))
		Expect(pod.Spec.Containers[0].Resources.Limits).To(And(HaveLen(1), HaveKey(workload.PlaybackResource)))

		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: attic, pulse: {socket: /run/user/1001/pulse/native, userID: 1001}}")
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(HavePrefix("True"))
		pod = h.pod(hall)
		Expect(pod.Spec).To(And(HaveField("NodeName", "attic"), HaveField("SecurityContext.RunAsUser", HaveValue(BeEquivalentTo(1001)))))
		Expect(pod.Spec.Volumes).To(ContainElement(HaveField("HostPath", And(Not(BeNil()), HaveField("Path", "/run/user/1001/pulse")))))
		Expect(environment(pod)).To(HaveKeyWithValue("PULSE_SERVER", "unix:/run/nova/pulse/native"))
		Expect(pod.Spec.Containers[0].Resources.Limits).To(BeEmpty())

		home.amend.Set(func(v *resourcesv1.Verdict) { v.Ready, v.Reason, v.Message = false, "SoundFailed", "no microphone" })
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(Equal("False SoundFailed: no microphone"))

		Expect(cluster.Delete(background, &v1.Satellite{ObjectMeta: h.named("hall")})).To(Succeed())
		Eventually(h.pods(hall)).Should(BeEmpty())
		h.awaitGone("nova-satellite-hall-tls", &corev1.Secret{})
	})

	It("says what it waits for", func() {
		h := newNamespace("")
		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: atic}")
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(HavePrefix("False NoHousehold"))
		h.apply(v1.KindHousehold, "home", "")
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(HavePrefix(`False NodeMissing: there is no node "atic"`))
		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: attic}")
		h.pod(hall)
		kubelets.kill("attic")
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(HavePrefix("False NodeNotReady"))
	})

	It("opens turn to the house's network only while one is paired", func() {
		h := newHousehold("")
		callers := func() []networkingv1.NetworkPolicyPeer {
			return get(h, "nova-turn", &networkingv1.NetworkPolicy{}).Spec.Ingress[0].From
		}
		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: attic}")
		h.pod(hall)
		Expect(callers()).To(HaveLen(2))

		h.apply(v1.KindSatellite, "hall", "zone: hall, paired: {}")
		Expect(get(h, "nova-turn-lan", &corev1.Service{}).Spec.Type).To(Equal(corev1.ServiceTypeLoadBalancer))
		Expect(callers()).To(BeEmpty())
		h.awaitGone("nova-satellite-hall", &appsv1.DaemonSet{})

		Expect(cluster.Delete(background, &v1.Satellite{ObjectMeta: h.named("hall")})).To(Succeed())
		h.awaitGone("nova-turn-lan", &corev1.Service{})
		Expect(callers()).To(HaveLen(2))
	})

	It("lets turn call a Wyoming satellite's port, and opens nothing else", func() {
		h := newHousehold("")
		policy := func() networkingv1.NetworkPolicySpec { return get(h, "nova-turn", &networkingv1.NetworkPolicy{}).Spec }
		h.apply(v1.KindSatellite, "hall", "zone: hall, wyoming: {address: pi.lan}")
		Eventually(policy).Should(And(HaveField("Ingress", HaveLen(standingRules)), HaveField("Egress", HaveLen(3))))
		Expect(policy().Egress[2]).To(And(HaveField("To", BeEmpty()), HaveField("Ports", ConsistOf(HaveField("Port.IntVal", int32(10700))))))
	})

	It("may be Home Assistant's own, which then reaches Wyoming from the addresses listed", func() {
		h := newHousehold("wyomingServer: {allowFrom: [192.0.2.7, 10.42.0.0/16]}")
		callers := func() []networkingv1.NetworkPolicyIngressRule {
			return get(h, "nova-turn", &networkingv1.NetworkPolicy{}).Spec.Ingress
		}
		Expect(get(h, "nova-turn-wyoming", &corev1.Service{}).Spec.ExternalTrafficPolicy).To(Equal(corev1.ServiceExternalTrafficPolicyLocal))
		Expect(callers()[standingRules]).To(And(HaveField("Ports", ConsistOf(HaveField("Port.IntVal", int32(10600)))),
			HaveField("From", ConsistOf(HaveField("IPBlock.CIDR", "192.0.2.7/32"), HaveField("IPBlock.CIDR", "10.42.0.0/16")))))

		h.apply(v1.KindHousehold, "home", "")
		h.awaitGone("nova-turn-wyoming", &corev1.Service{})
		Expect(callers()).To(HaveLen(standingRules))
	})

	It("lets turn call an ESPHome device, with its key, and be called for its replies", func() {
		h := newHousehold("")
		policy := func() networkingv1.NetworkPolicySpec { return get(h, "nova-turn", &networkingv1.NetworkPolicy{}).Spec }
		h.apply(v1.KindSatellite, "hall", "zone: hall, esphome: {address: 192.0.2.40, encryptionKeySecretRef: {name: voice, key: hall}}")
		Expect(get(h, "nova-turn-replies", &corev1.Service{}).Spec.Type).To(Equal(corev1.ServiceTypeLoadBalancer))
		Eventually(func() []string { return mountedSecrets(h.pod(workload.Labels(pki.Turn))) }).Should(ConsistOf("nova-turn-tls", "voice/hall"))
		Expect(h.pod(workload.Labels(pki.Turn)).Spec.Containers[0].Args).To(ContainElements("--reply-listen=:7480", "--reply-host=$(NODE_ADDRESS)"))
		Expect(policy().Egress).To(HaveLen(3))
		Expect(policy().Egress[2]).To(And(HaveField("To", ConsistOf(HaveField("IPBlock.CIDR", "192.0.2.40/32"))), HaveField("Ports", ConsistOf(HaveField("Port.IntVal", int32(6053))))))
		Expect(policy().Ingress[standingRules].Ports).To(ConsistOf(HaveField("Port.IntVal", int32(7480))))
		Eventually(h.ready(&v1.Satellite{}, "hall")).ShouldNot(BeEmpty())
		h.awaitGone("nova-satellite-hall-tls", &corev1.Secret{})

		Expect(cluster.Delete(background, &v1.Satellite{ObjectMeta: h.named("hall")})).To(Succeed())
		h.awaitGone("nova-turn-replies", &corev1.Service{})
		Expect(policy()).To(And(HaveField("Ingress", HaveLen(standingRules)), HaveField("Egress", HaveLen(2))))
	})
})
