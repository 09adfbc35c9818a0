//go:build e2e

package page_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/test/e2e/novaproc"
)

var _ = Describe("Signing in", func() {
	It("takes the first run's link once, and keeps the session over a restart", func(ctx SpecContext) {
		data := GinkgoT().TempDir()
		start := func(flags ...string) *novaproc.Nova {
			started, err := novaproc.Start(ctx, data, append(flags, "--demo", "--no-speech")...)
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(started.Stop)
			return started
		}
		first := start()
		owner := newBrowser().enter(first.LoginLink, "Kitchen")
		Expect(evaluate[string](owner, "location.hash + document.cookie")()).To(BeEmpty())

		By("refusing the link to a second browser, until it is given one of its own")
		late := newBrowser()
		late.do(chromedp.Navigate(first.LoginLink))
		Eventually(late.text("main")).Should(ContainSubstring("has been used"))
		late.do(chromedp.Evaluate[chromedp.Void]("location.href = `" + first.Run(ctx, "login-link").Stdout + "`"))
		late.await(card("Kitchen"))

		By("restarting under the open page")
		Expect(first.Stop()).To(Succeed())
		Eventually(owner.text(".notices")).Should(ContainSubstring("stale"))
		Expect(start("--listen", address(first)).LoginLink).To(BeEmpty())
		Eventually(owner.text(".notices")).ShouldNot(ContainSubstring("stale"))
		owner.tap(`[aria-label="Lights on"]`)
		Eventually(owner.reports()).Should(ContainElement("Verified"))

		By("signing one browser out, and then all")
		late.tap(`[aria-label="Menu"]`)
		late.tap(".answers button:first-child")
		Eventually(late.text("h1")).Should(Equal("Sign in to Nova"))
		Expect(first.Run(ctx, "login-link", "--revoke-all").Stderr).To(ContainSubstring("signed out: 1."))
		Eventually(owner.text("h1")).Should(Equal("Sign in to Nova"))
	})

	It("works behind an HTTPS proxy, under a path", func(ctx SpecContext) {
		target, err := url.Parse(nova.PageURL)
		Expect(err).NotTo(HaveOccurred())
		proxy := httptest.NewTLSServer(http.StripPrefix("/nova", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.SetXForwarded()
			r.Out.Host = r.In.Host
		}}))
		DeferCleanup(proxy.Close)
		b := newBrowser(append(microphone(spokenCommand), chromedp.IgnoreCertErrors)...)
		b.enter(loginLink(ctx, "--url", proxy.URL+"/nova"), "Kitchen").tap(orb)
		b.await(lightsSwitch + "[aria-checked=true]")
	})

	It("refuses an address that is not a page's", func(ctx SpecContext) {
		result := nova.Run(ctx, "login-link", "--url", "nova.test:8080")
		Expect(result.Code).To(Equal(2))
		Expect(result.Stderr).To(ContainSubstring("https://"))
	})
})

func address(running *novaproc.Nova) string { return running.PageURL[len("http://"):] }
