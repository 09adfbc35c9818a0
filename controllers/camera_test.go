//go:build e2e

package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

var _ = Describe("A Camera", func() {
	It("has the camera workload for as long as it needs FFmpeg", func() {
		h := newHousehold("")
		h.apply(v1.KindCamera, "garden", "entity: camera.garden")
		Eventually(h.deployments).Should(ContainElement("nova-home"))
		Consistently(h.deployments, "300ms").ShouldNot(ContainElement("nova-camera"))

		provision("9Gi")
		h.apply(v1.KindCamera, "leak", "rtsp: {url: 'rtsp://192.0.2.9:8554/a', username: a, passwordSecretRef: {name: home-assistant, key: token}}")
		h.apply(v1.KindCamera, "porch", "recording: {}, rtsp: {url: 'rtsp://192.0.2.7/a', username: a, passwordSecretRef: {name: porch, key: password}}")
		Eventually(poll(h, "nova-camera", &appsv1.Deployment{})).Should(HaveField("Spec.Template.Spec.Volumes", ContainElements(
			HaveField("Name", "footage"),
			And(HaveField("Name", "secrets"), HaveField("Projected.Sources", ConsistOf(HaveField("Secret.Name", "porch")))),
		)))
		pod := h.pod(client.MatchingLabels{workload.LabelComponent: string(pki.Camera)})
		Expect(pod.Spec.Containers[0].Image).To(ContainSubstring("/camera:"))
		Expect(h.credentials("nova-camera-tls").Identity()).To(Equal(pki.Identity{Household: h.namespace, Role: pki.Camera}))

		By("claiming room for its cap, which goes when the camera does")
		claim := get(h, workload.FootageClaimName, &corev1.PersistentVolumeClaim{})
		Expect(claim.Spec.Resources.Requests.Storage().String()).To(Equal("9Gi"))
		Expect(claim.OwnerReferences).To(ConsistOf(HaveField("Name", "porch")))

		By("letting it call home and the cameras, and be called by the dashboard alone")
		policy := get(h, "nova-camera", &networkingv1.NetworkPolicy{})
		Expect(portsOpenTo(pod, get(h, "nova-home", &networkingv1.NetworkPolicy{}))).To(ConsistOf(7443))
		Expect(portsOpenTo(h.pod(client.MatchingLabels{workload.LabelComponent: string(pki.Dashboard)}), policy)).To(ConsistOf(7443))
		Expect(portsOpenTo(h.pod(client.MatchingLabels{workload.LabelComponent: string(pki.Turn)}), policy)).To(BeEmpty())
		Expect(policy.Spec.Egress).To(HaveLen(4))
		Expect(policy.Spec.Egress[3]).To(And(
			HaveField("To", ConsistOf(HaveField("IPBlock.CIDR", "192.0.2.7/32"))), HaveField("Ports", ConsistOf(HaveField("Port.IntVal", int32(554))))))

		h.apply(v1.KindCamera, "leak", "entity: camera.leak")
		h.apply(v1.KindCamera, "porch", "entity: camera.porch")
		h.awaitGone("nova-camera", &appsv1.Deployment{})
		h.awaitGone("nova-camera-tls", &corev1.Secret{})
	})

	It("is refused unless it has one plain source", func() {
		h := newNamespace("")
		for spec, words := range map[string]string{
			"displayName: Porch": "exactly one",
			"entity: camera.porch, rtsp: {url: 'rtsp://192.0.2.7/a'}": "exactly one",
			"entity: light.porch":                             "camera.porch",
			"rtsp: {url: 'file:film.mp4'}":                    "give an address",
			"rtsp: {url: 'rtsp://user:password@192.0.2.7/a'}": "a password in a Secret",
		} {
			Expect(h.try(document(v1.KindCamera, "porch", spec))).To(MatchError(ContainSubstring(words)))
		}
	})
})
