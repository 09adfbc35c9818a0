//go:build e2e

package controllers_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

var _ = Describe("The outside workload", func() {
	It("runs for a Webhook, with its Secrets and a way to its receiver", func() {
		h := newHousehold("")
		h.startHome()
		h.apply(v1.KindWebhook, "greedy", "urlSecretRef: {name: home-assistant, key: token}, signingSecretRef: {name: other, key: key}, events: [alert.raised]")
		h.apply(v1.KindWebhook, "nas", "url: 'http://192.168.1.5:1880/nova', signingSecretRef: {name: nas, key: key}, events: [alert.raised]")
		Eventually(func() []string { return projectedSecrets(h.pod(workload.Labels(pki.Outside))) }).Should(ConsistOf("nas/key"))
		Expect(egressOf(get(h, "nova-outside", &networkingv1.NetworkPolicy{}))).To(ContainElement("192.168.1.5/32 TCP/1880"))
		Eventually(h.ready(&v1.Webhook{}, "nas")).Should(HavePrefix("True"))
	})

	It("runs for a bot, with its token, and not for Home Assistant's phones", func() {
		h := newHousehold("")
		h.startHome()
		h.apply(v1.KindChannel, "phones", "homeAssistant: {}")
		Eventually(h.ready(&v1.Channel{}, "phones")).Should(HavePrefix("True"))
		h.awaitReady()
		Expect(h.deployments()).NotTo(ContainElement("nova-outside"))
		h.apply(v1.KindChannel, "greedy", "discord: {tokenSecretRef: {name: home-assistant, key: token}}")
		h.apply(v1.KindChannel, "bot", "telegram: {tokenSecretRef: {name: bot, key: token}}")
		Eventually(func() []string { return projectedSecrets(h.pod(workload.Labels(pki.Outside))) }).Should(ConsistOf("bot/token"))
	})

	It("runs while a calendar needs it, with the calendars' Secrets and no other", func() {
		h := newHousehold("")
		home := h.startHome()
		h.apply(v1.KindCalendar, "bins", "entity: calendar.bins")
		Eventually(h.ready(&v1.Calendar{}, "bins")).Should(HavePrefix("True"))
		h.awaitReady()
		Expect(h.deployments()).NotTo(ContainElement("nova-outside"))

		h.apply(v1.KindCalendar, "greedy", "ics: {urlSecretRef: {name: home-assistant, key: token}}")
		h.apply(v1.KindCalendar, "nas", "caldav: {url: 'http://192.168.1.5:5232', username: sam, passwordSecretRef: {name: nas, key: password}}")
		var pod corev1.Pod
		Eventually(func() []string {
			pod = h.pod(workload.Labels(pki.Outside))
			return projectedSecrets(pod)
		}).Should(ConsistOf("nas/password"))
		Expect(pod.Spec.Containers[0].Resources.Limits.Memory().String()).To(Equal("768Mi"))
		Expect(h.credentials("nova-outside-tls").Identity()).To(Equal(pki.Identity{Household: h.namespace, Role: pki.Outside}))

		By("leaving home as it was, without the password")
		homePod := h.pod(workload.Labels(pki.Home))
		Expect(homePod.Spec.Containers[0].Args).To(ContainElement("--outside=nova-outside." + h.namespace + ".svc:7443"))
		Expect(projectedSecrets(homePod)).To(ConsistOf("home-assistant/token"))
		Expect(get(h, "nova-home", &appsv1.Deployment{}).Generation).To(BeEquivalentTo(1))

		By("letting home alone call it, and it call the internet and the server that is named")
		policy := get(h, "nova-outside", &networkingv1.NetworkPolicy{})
		Expect(portsOpenTo(homePod, policy)).To(ConsistOf(7443))
		Expect(portsOpenTo(h.pod(workload.Labels(pki.Dashboard)), policy)).To(BeEmpty())
		Expect(portsOpenTo(pod, get(h, "nova-home", &networkingv1.NetworkPolicy{}))).To(BeEmpty())
		Expect(egressOf(policy)).To(ConsistOf(
			"0.0.0.0/0 but [10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 169.254.0.0/16] 2000::/3", "UDP/53 TCP/53", "192.168.1.5/32 TCP/5232"))

		By("writing home's verdict as the Calendar's status")
		home.amend.Set(func(verdict *resourcesv1.Verdict) {
			if verdict.GetName() == "nas" {
				verdict.Ready, verdict.Reason, verdict.Message = false, "LoginRefused", "check the password"
			}
		})
		Eventually(h.ready(&v1.Calendar{}, "nas")).Should(Equal("False LoginRefused: check the password"))

		for _, name := range []string{"greedy", "nas"} {
			Expect(cluster.Delete(background, &v1.Calendar{ObjectMeta: h.named(name)})).To(Succeed())
		}
		h.awaitGone("nova-outside", &appsv1.Deployment{})
		h.awaitGone("nova-outside", &networkingv1.NetworkPolicy{})
		h.awaitGone("nova-outside-tls", &corev1.Secret{})
	})

	It("has the watched folders' claims, and home may call the embedding engine", func() {
		h := newHousehold("documents: {folders: [{name: manuals, path: /manuals, claimName: nas}, {name: letters, path: /letters, claimName: nas}]}")
		h.startHome()
		h.apply(v1.KindInferenceEngine, "embedding", "role: embedding, external: {protocol: openai, address: 'https://203.0.113.9/v1', apiKeySecretRef: {name: vectors, key: key}}")
		// The claim does not exist, so this pod never starts.
		pods := h.pods(workload.Labels(pki.Outside))
		Eventually(pods).Should(HaveLen(1))
		pod := pods()[0]
		Expect(pod.Spec.Volumes).To(ContainElement(HaveField("PersistentVolumeClaim", Equal(&corev1.PersistentVolumeClaimVolumeSource{ClaimName: "nas", ReadOnly: true}))))
		Expect(pod.Spec.Containers[0].VolumeMounts).To(ContainElement(And(HaveField("MountPath", "/documents/nas"), HaveField("ReadOnly", true))))
		Eventually(func() []string { return projectedSecrets(h.pod(workload.Labels(pki.Home))) }).Should(ConsistOf("home-assistant/token", "vectors/key"))
		Expect(get(h, "nova-home", &networkingv1.NetworkPolicy{}).Spec.Egress).To(ContainElement(HaveField("To", ConsistOf(HaveField("IPBlock", Equal(&networkingv1.IPBlock{CIDR: "203.0.113.9/32"}))))))

		h.apply(v1.KindInferenceEngine, "embedding", "role: embedding, hosted: {runtime: onnx-embedding, model: Xenova/all-MiniLM-L6-v2}")
		Expect(h.pod(onDevice("embedding", workload.CPU)).Spec.Containers[0].Image).To(Equal("nova.home.arpa/speech-onnx-embedding:test"))
		Eventually(func(g Gomega) {
			g.Expect(portsOpenTo(h.pod(workload.Labels(pki.Home)), get(h, "nova-engine", &networkingv1.NetworkPolicy{}))).To(ConsistOf(7443))
		}).Should(Succeed())
	})

	It("is given no Calendar without exactly one source, or with a password in its address", func() {
		h := newNamespace("")
		for spec, advice := range map[string]string{
			"displayName: Ours": "set exactly one of caldav, ics and entity",
			"entity: calendar.ours, ics: {url: 'https://example.org/a.ics'}": "set exactly one of caldav, ics and entity",
			"ics: {}": "set exactly one of url and urlSecretRef",
			"ics: {url: 'https://sam:secret@example.org/a.ics'}": "belongs in urlSecretRef",
			"ics: {url: 'file:///a.ics'}":                        "use an address such as",
			"entity: light.ours":                                 "give the id of a calendar",
		} {
			Expect(h.try(document(v1.KindCalendar, "ours", spec))).To(MatchError(ContainSubstring(advice)))
		}
	})
})

func projectedSecrets(pod corev1.Pod) (paths []string) {
	for _, volume := range pod.Spec.Volumes {
		if volume.Name == "secrets" {
			for _, source := range volume.Projected.Sources {
				paths = append(paths, source.Secret.Items[0].Path)
			}
		}
	}
	return paths
}

// egressOf words each rule of a policy that names networks and ports alone.
func egressOf(policy *networkingv1.NetworkPolicy) (rules []string) {
	for _, rule := range policy.Spec.Egress {
		var words []string
		for _, peer := range rule.To {
			if words = append(words, peer.IPBlock.CIDR); len(peer.IPBlock.Except) > 0 {
				words = append(words, fmt.Sprint("but ", peer.IPBlock.Except))
			}
		}
		for _, port := range rule.Ports {
			words = append(words, fmt.Sprint(*port.Protocol, "/", port.Port))
		}
		rules = append(rules, strings.Join(words, " "))
	}
	return rules
}
