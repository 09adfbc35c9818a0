//go:build e2e

package controllers_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/pki"
)

var _ = Describe("A DeviceAdapter", func() {
	const name = "nova-adapter-pond"
	pond := client.MatchingLabels{workload.LabelAdapter: "pond"}

	It("runs in a pod that home alone may call, with only what its manifest names", func() {
		h := newHousehold("")
		home := h.startHome()
		h.apply(v1.KindDeviceAdapter, "pond", `program: {image: "pond:1", command: [/opt/pond], config: {depth: "2"}, secrets: [{name: pond, key: pin}], reaches: ["192.0.2.7:80"]}`)
		Eventually(h.ready(&v1.DeviceAdapter{}, "pond")).Should(HavePrefix("True"))
		pod := h.pod(pond)
		Expect(pod.Spec.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
		Expect(pod.Spec.SecurityContext.RunAsNonRoot).To(HaveValue(BeTrue()))
		Expect(pod.Spec.Containers).To(ConsistOf(And(
			HaveField("Image", "pond:1"), HaveField("Command", BeEmpty()), HaveField("Args", BeEmpty()),
			HaveField("SecurityContext.ReadOnlyRootFilesystem", HaveValue(BeTrue())), HaveField("Resources.Limits", HaveKey(corev1.ResourceMemory)))))
		Expect(projectedSecrets(pod)).To(ConsistOf("pond/pin"))
		Expect(environment(pod)).To(HaveKeyWithValue("NOVA_ADAPTER_CONFIG", "/run/nova/config/config.json"))
		Expect(get(h, name+"-config", &corev1.Secret{}).Data["config.json"]).To(MatchJSON(`{"depth": "2"}`))
		Expect(h.credentials(name + "-tls").Identity()).To(Equal(pki.Identity{Household: h.namespace, Role: pki.Adapter, Name: "pond"}))
		service := get(h, name, &corev1.Service{})
		Expect(fmt.Sprintf("%s.%s.svc:%d", service.Name, service.Namespace, service.Spec.Ports[0].Port)).To(Equal(adapter.ClusterAddress("pond", h.namespace)))

		policy := get(h, name, &networkingv1.NetworkPolicy{})
		Expect(portsOpenTo(h.pod(client.MatchingLabels{workload.LabelComponent: string(pki.Home)}), policy)).To(ConsistOf(7443))
		Expect(portsOpenTo(h.pod(client.MatchingLabels{workload.LabelComponent: string(pki.Turn)}), policy)).To(BeEmpty())
		Expect(portsOpenTo(pod, get(h, "nova-home", &networkingv1.NetworkPolicy{}))).To(BeEmpty())
		Expect(policy.Spec.Egress).To(HaveExactElements(
			HaveField("Ports", HaveEach(HaveField("Port.IntVal", int32(53)))),
			And(HaveField("To", ConsistOf(HaveField("IPBlock.CIDR", "192.0.2.7/32"))), HaveField("Ports", ConsistOf(HaveField("Port.IntVal", int32(80)))))))

		By("keeping its image from the Resources service")
		response, err := h.dial("nova-home-tls").Apply(background, &resourcesv1.ApplyRequest{Objects: objects(document(v1.KindDeviceAdapter, "pond", `program: {image: "other:1"}`))})
		Expect(err).NotTo(HaveOccurred())
		Expect(response.GetProblems()).To(ContainElement(HaveField("Field", "spec.program.image")))

		By("passing on home's verdict")
		home.amend.Set(func(v *resourcesv1.Verdict) {
			if v.GetKind() == v1.KindDeviceAdapter {
				v.Ready, v.Reason, v.Message, v.StatusJson = false, "Troubled", "the pond is dry", []byte(`{"devices": 2}`)
			}
		})
		Eventually(h.ready(&v1.DeviceAdapter{}, "pond")).Should(Equal("False Troubled: the pond is dry"))
		Expect(get(h, "pond", &v1.DeviceAdapter{}).Status.Devices).To(BeEquivalentTo(2))

		Expect(cluster.Delete(background, &v1.DeviceAdapter{ObjectMeta: h.named("pond")})).To(Succeed())
		h.awaitGone(name, &appsv1.Deployment{})
		h.awaitGone(name+"-tls", &corev1.Secret{})
	})

	It("runs Nova's own image for MQTT, again for new topics, and no pod where it must not", func() {
		h := newHousehold("")
		template := func() corev1.PodTemplateSpec { return get(h, name, &appsv1.Deployment{}).Spec.Template }
		h.apply(v1.KindDeviceAdapter, "pond", `mqtt: {broker: "192.0.2.9:1883"}`)
		first := template()
		Expect(first.Spec.Containers[0]).To(And(HaveField("Image", ContainSubstring("/nova:")), HaveField("Args", HaveExactElements("serve", "mqtt"))))
		Expect(get(h, name, &networkingv1.NetworkPolicy{}).Spec.Egress).To(ContainElement(HaveField("To", ConsistOf(HaveField("IPBlock.CIDR", "192.0.2.9/32")))))
		h.apply(v1.KindDeviceAdapter, "pond", `mqtt: {broker: "192.0.2.9:1883", devices: [{name: pump, capabilities: [{name: flow, reading: {}, state: {topic: flow}}]}]}`)
		Eventually(template).ShouldNot(HaveField("Annotations", first.Annotations))

		h.apply(v1.KindDeviceAdapter, "pond", `mqtt: {broker: "192.0.2.9:1883", username: a, passwordSecretRef: {name: home-assistant, key: token}}`)
		Eventually(h.ready(&v1.DeviceAdapter{}, "pond")).Should(HavePrefix("False SecretRefused"))
		h.awaitGone(name, &appsv1.Deployment{})
		h.apply(v1.KindDeviceAdapter, "pond", "program: {command: [/opt/pond]}")
		Eventually(h.ready(&v1.DeviceAdapter{}, "pond")).Should(HavePrefix("False NoImage"))

		h.startHome()
		h.apply(v1.KindDeviceAdapter, "pond", `external: {address: "192.0.2.7:7443"}`)
		Eventually(h.ready(&v1.DeviceAdapter{}, "pond")).Should(HavePrefix("True"))
		Expect(h.credentials(name + "-tls").Identity().Name).To(Equal("pond"))
		Expect(h.deployments()).NotTo(ContainElement(name))
	})
})
