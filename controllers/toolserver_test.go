//go:build e2e

package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

var _ = Describe("A ToolServer", func() {
	It("has the outside workload run with its token, and reach only the private addresses that are listed", func() {
		h := newHousehold("outside: {tasks: {}, allowedAddresses: [192.168.1.7, 10.1.2.3/16, '192.168.1.8:81', nas.lan]}")
		h.startHome()
		h.apply(v1.KindToolServer, "greedy", "url: 'http://192.168.1.9/mcp', tokenSecretRef: {name: home-assistant, key: token}")
		h.apply(v1.KindToolServer, "library", "url: 'http://nas.lan:9000/mcp', tokenSecretRef: {name: library, key: token}")
		Eventually(func() []string { return projectedSecrets(h.pod(workload.Labels(pki.Outside))) }).Should(ConsistOf("library/token"))
		Expect(egressOf(get(h, "nova-outside", &networkingv1.NetworkPolicy{}))[2:]).To(ConsistOf("192.168.1.7/32", "10.1.0.0/16", "192.168.1.8/32 TCP/81", "TCP/9000"))
		Eventually(h.ready(&v1.ToolServer{}, "library")).Should(HavePrefix("True"))
	})
})
