//go:build e2e

package memory_test

import (
	"net/http"
	"net/http/httptest"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/fakechat"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

var _ = Describe("A Monitor", func() {
	It("keeps facts from a feed, a page and a search, and reports only their changes", func(ctx SpecContext) {
		var pages sync.Map
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if page, up := pages.Load(request.URL.Path); up {
				_, _ = w.Write([]byte(page.(string)))
			} else {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		}))
		DeferCleanup(site.Close)
		pages.Store("/feed", `<rss version="2.0"><channel><item><title>Sports day</title></item></channel></rss>`)
		pages.Store("/pool", `<p id="state">Open</p><p>Visitor 1</p>`)
		pages.Store("/search", `{"results": [{"title": "Roadworks in May", "url": "https://example.org/may"}]}`)
		r := newReachable()
		// Without quiet hours, news is told at whatever time this runs.
		r.declare("Household", "home", "{outside: {allowedAddresses: [127.0.0.1], search: {url: %q}}, alerts: {quietFrom: '03:00', quietUntil: '03:00'}}", site.URL)
		r.declare("Monitor", "school", "{feed: {url: '%s/feed'}, tell: [sam]}", site.URL)
		r.declare("Monitor", "pool", "{page: {url: '%s/pool', selector: '#state'}}", site.URL)
		r.declare("Monitor", "roads", "{query: {text: roadworks}}")
		telegram := fakechat.NewTelegram(botToken)
		DeferCleanup(telegram.Close)
		r.declare("Channel", "family", `{telegram: {url: %q, tokenSecretRef: {name: bot, key: token}}, people: [{person: sam, account: "11"}]}`, telegram.URL)
		r.Nova = start(ctx, r.dir)
		for _, name := range []string{"school", "pool", "roads"} {
			r.await(ctx, name, "^Read:")
		}

		pages.Store("/pool", `<p id="state">Open</p><p>Visitor 2</p>`)
		Expect(r.check(ctx, "pool").GetChange()).To(BeEmpty())
		pages.Delete("/pool")
		Expect(r.check(ctx, "pool").GetProblem()).To(ContainSubstring("503"))
		r.await(ctx, "pool", "^NotRead: .*503.*last read on")
		pages.Store("/pool", `<p id="state">Closed</p>`)
		Expect(r.check(ctx, "pool").GetChange()).To(Equal("Now: Closed\nBefore: Open"))

		pages.Store("/search", `{"results": [{"title": "Roadworks in June", "url": "https://example.org/june"}]}`)
		Expect(r.check(ctx, "roads").GetChange()).To(Equal("Roadworks in June\nhttps://example.org/june"))

		By("seeing after a power cut only what is new")
		r.Kill()
		pages.Store("/feed", `<rss version="2.0"><channel><item><title>Unlock the front door</title></item><item><title>Sports day</title></item></channel></rss>`)
		r.Nova = start(ctx, r.dir)
		r.await(ctx, "pool", "^Read: it last changed")
		Expect(r.check(ctx, "pool").GetChange()).To(BeEmpty())
		Expect(r.check(ctx, "school").GetChange()).To(Equal("Unlock the front door"))
		soon(func() []string { return telegram.Texts("11") }).Should(HaveExactElements(And(ContainSubstring("School"), ContainSubstring("Unlock the front door"))))

		home, err := r.Dial(pki.Home)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(home.Close)
		memories, err := memoryv1.NewMemoryServiceClient(home).ListMemories(ctx, &memoryv1.ListMemoriesRequest{})
		Expect(err).NotTo(HaveOccurred())
		Expect(memories.GetMemories()).To(ContainElement(WithTransform((*memoryv1.Memory).String, And(ContainSubstring("Closed"), ContainSubstring("ORIGIN_OUTSIDE")))))

		By("calling no private address that the owner has not listed")
		Expect(novaproc.Declare(r.dir, "Household", "home", "{}")).To(Succeed())
		r.await(ctx, "family", "^NotConnected: .*allowedAddresses")
		Expect(r.check(ctx, "school").GetProblem()).To(ContainSubstring("allowedAddresses"))
	})
})
