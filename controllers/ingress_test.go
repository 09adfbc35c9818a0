//go:build e2e

package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	v1 "nova.home.arpa/nova/api/v1"
)

var _ = Describe("The way to the panel", func() {
	It("is under a path with Traefik, and believes only a Tailscale in the dashboard's own pod", func() {
		h := newHousehold("cluster: {ingress: {traefik: {host: home.example.net, path: /nova}}}")
		containers := func() []corev1.Container {
			return get(h, "nova-dashboard", &appsv1.Deployment{}).Spec.Template.Spec.Containers
		}
		Expect(get(h, "nova-dashboard", &networkingv1.Ingress{}).Spec.Rules[0].HTTP.Paths).To(ConsistOf(HaveField("Path", "/nova")))
		untrusting := ConsistOf(HaveField("Args", Not(ContainElement(HavePrefix("--tailscale-listen")))))
		Expect(containers()).To(And(untrusting, ConsistOf(HaveField("Args", ContainElement("--public-url=https://home.example.net/nova")))))

		h.apply(v1.KindHousehold, "home", "cluster: {ingress: {tailscale: {identity: {authKeySecretRef: {name: tailscale, key: key}}}}}")
		Eventually(containers).Should(HaveExactElements(
			HaveField("Args", ContainElement("--tailscale-listen=127.0.0.2:8481")),
			HaveField("VolumeMounts", ConsistOf(HaveField("Name", "tmp"), HaveField("Name", "serve"), HaveField("SubPath", "tailscale")))))
		h.awaitGone("nova-dashboard", &networkingv1.Ingress{})

		h.apply(v1.KindHousehold, "home", "cluster: {ingress: {tailscale: {}}}")
		Eventually(containers).Should(untrusting)
	})
})
