//go:build e2e

package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

var _ = Describe("A Panel", func() {
	hall := client.MatchingLabels{workload.LabelPanel: "hall"}

	It("has a kiosk on its node for as long as it names one", func() {
		h := newHousehold("")
		h.startHome()
		h.apply(v1.KindPanel, "hall", "node: {name: cellar, soundCard: $(HOME)}")
		Eventually(h.ready(&v1.Panel{}, "hall")).Should(HavePrefix("True"))
		pod := h.pod(hall)
		browser, display := pod.Spec.Containers[0], pod.Spec.Containers[1]
		Expect(pod.Spec.NodeName).To(Equal("cellar"))
		Expect(browser.Args).To(ContainElements("kiosk",
			"--url=http://nova-dashboard."+h.namespace+".svc:8080", "--home=nova-home."+h.namespace+".svc:7443"))
		Expect(environment(pod)).To(HaveKeyWithValue("ALSA_CARD", "$$(HOME)"))
		Expect(h.credentials("nova-kiosk-hall-tls").Identity()).To(Equal(pki.Identity{Household: h.namespace, Role: pki.Kiosk, Name: "hall"}))

		By("keeping the browser from the node, and the display from the certificate")
		Expect(pod.Spec.SecurityContext.RunAsNonRoot).To(HaveValue(BeTrue()))
		Expect(browser.SecurityContext).To(And(HaveField("Privileged", BeNil()), HaveField("RunAsUser", BeNil())))
		Expect(display.VolumeMounts).To(ConsistOf(HaveField("Name", "display"), HaveField("Name", "udev")))

		By("letting it call home and the dashboard, and nothing else")
		Expect(portsOpenTo(pod, get(h, "nova-home", &networkingv1.NetworkPolicy{}))).To(ConsistOf(7443))
		Expect(portsOpenTo(pod, get(h, "nova-dashboard", &networkingv1.NetworkPolicy{}))).To(ConsistOf(8080))
		Expect(portsOpenTo(pod, get(h, "nova-turn", &networkingv1.NetworkPolicy{}))).To(BeEmpty())
		Expect(get(h, "nova-kiosk", &networkingv1.NetworkPolicy{}).Spec.PolicyTypes).To(ContainElement(networkingv1.PolicyTypeEgress))

		By("restarting nothing for a new look")
		h.apply(v1.KindPanel, "hall", "lite: true, node: {name: cellar, soundCard: $(HOME)}")
		Eventually(h.ready(&v1.Panel{}, "hall")).Should(HavePrefix("True"))
		Expect(get(h, "nova-kiosk-hall", &appsv1.DaemonSet{}).Generation).To(BeEquivalentTo(1))

		h.apply(v1.KindPanel, "hall", "lite: true")
		Eventually(h.pods(hall)).Should(BeEmpty())
		h.awaitGone("nova-kiosk-hall-tls", &corev1.Secret{})
		Eventually(h.ready(&v1.Panel{}, "hall")).Should(HavePrefix("True"))
		Expect(get(h, "hall", &v1.Panel{}).Status.Conditions).To(HaveLen(1))
	})

	It("says why its kiosk does not run", func() {
		h := newNamespace("")
		ready := h.ready(&v1.Panel{}, "hall")
		h.apply(v1.KindPanel, "hall", "node: {name: atic}")
		Eventually(ready).Should(HavePrefix("False NoHousehold"))
		h.apply(v1.KindHousehold, "home", "")
		Eventually(ready).Should(HavePrefix(`False NodeMissing: there is no node "atic"`))
		h.apply(v1.KindPanel, "hall", "node: {name: attic}")

		Eventually(func() corev1.PodPhase { return h.pod(hall).Status.Phase }).Should(Equal(corev1.PodRunning))
		pod := h.pod(hall)
		editStatus(&pod, func() {
			pod.Status.InitContainerStatuses = []corev1.ContainerStatus{
				{Name: "profile", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}},
			}
		})
		Eventually(ready).Should(MatchRegexp("^False ImageMissing: node attic cannot get the image .*/kiosk:"))
		editStatus(&pod, func() {
			pod.Status.InitContainerStatuses = nil
			pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
				Name: "display", LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}},
			})
		})
		Eventually(ready).Should(And(HavePrefix("False NoDisplay"), HaveSuffix(pod.Name+" -c display")))
		kubelets.kill("attic")
		Eventually(ready).Should(HavePrefix("False NodeNotReady"))
	})

	It("needs a name fit for a pod only with a node", func() {
		panel := &v1.Panel{ObjectMeta: newNamespace("").named("hall.upstairs")}
		Expect(cluster.Create(background, panel)).To(Succeed())
		panel = &v1.Panel{ObjectMeta: metav1.ObjectMeta{Namespace: panel.Namespace, Name: "hall.downstairs"}}
		panel.Spec.Node = &v1.NodePanel{Name: "attic"}
		Expect(cluster.Create(background, panel)).To(MatchError(ContainSubstring("pods are named after it")))
	})
})

// portsOpenTo lists those that a NetworkPolicy opens to a pod by its labels.
func portsOpenTo(pod corev1.Pod, policy *networkingv1.NetworkPolicy) (ports []int) {
	for _, rule := range policy.Spec.Ingress {
		for _, peer := range rule.From {
			if peer.PodSelector != nil && labels.SelectorFromSet(peer.PodSelector.MatchLabels).Matches(labels.Set(pod.Labels)) {
				for _, port := range rule.Ports {
					ports = append(ports, port.Port.IntValue())
				}
			}
		}
	}
	return ports
}
