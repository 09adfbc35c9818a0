//go:build e2e

package cluster_test

import (
	"context"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// passHelmTest has the sample's ingress fail it, until a proxy stands in for Traefik.
func passHelmTest(ctx context.Context) {
	helmTest := func() (string, error) {
		return cluster.try(ctx, "", "run", "helm", "test", "nova", "--namespace", systemNamespace, "--logs")
	}
	// The later specs expect every pod to run.
	DeferCleanup(func(ctx context.Context) {
		cluster.do(ctx, "run", "kubectl", "--namespace", systemNamespace, "delete", "pod", "nova-doctor", "--ignore-not-found")
	})
	printed, err := helmTest()
	GinkgoWriter.Print(printed)
	Expect(err).To(HaveOccurred())
	Expect(printed).To(And(MatchRegexp(`FAILED +ingress .*connection refused`), MatchRegexp(`Remedy: Check that Traefik runs`)))

	page := &panel{}
	page.locate(ctx)
	target, err := url.Parse(page.url)
	Expect(err).NotTo(HaveOccurred())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = cluster.httpClient().Transport
	traefik := httptest.NewUnstartedServer(proxy)
	Expect(traefik.Listener.Close()).To(Succeed())
	Expect(cluster.inside(func() (err error) {
		traefik.Listener, err = net.Listen("tcp", net.JoinHostPort(controlAddress, "443"))
		return err
	})).To(Succeed())
	traefik.StartTLS()
	defer traefik.Close()

	Eventually(ctx, helmTest).WithTimeout(2 * time.Minute).Should(MatchRegexp(`passed +spoken-turn`))
}
