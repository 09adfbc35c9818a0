//go:build e2e

package agent_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"

	"nova.home.arpa/nova/test/e2e/novaproc"
)

// hookReceiver takes only what the specification's own library verifies, and each id once.
type hookReceiver struct {
	*httptest.Server
	answer atomic.Int32

	mu       sync.Mutex
	ids      []string
	requests []string
}

func receiveHooks(key string) *hookReceiver {
	receiver, verifier := &hookReceiver{}, must(standardwebhooks.NewWebhook(key))
	receiver.answer.Store(http.StatusNoContent)
	receiver.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		code := int(receiver.answer.Load())
		if verifier.Verify(body, r.Header) != nil {
			code = http.StatusUnauthorized
		}
		receiver.mu.Lock()
		defer receiver.mu.Unlock()
		if id := r.Header.Get("webhook-id"); code == http.StatusNoContent && !slices.Contains(receiver.ids, id) {
			receiver.ids = append(receiver.ids, id)
			receiver.requests = append(receiver.requests, scripted(string(body))...)
		}
		w.WriteHeader(code)
	}))
	DeferCleanup(receiver.Close)
	return receiver
}

func (r *hookReceiver) told() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

// scripted is the id of an event's request, unless the demo house made that by itself.
func scripted(event string) []string {
	if id, found := strings.CutPrefix(gjson.Get(event, "data.action.requestId").String(), "script-"); found {
		return []string{id}
	}
	return nil
}

var _ = Describe("A script beside Nova", func() {
	It("misses no event, by webhook or by stream, through failures and a kill", func(ctx SpecContext) {
		dataDir := GinkgoT().TempDir()
		key := novaproc.Run(ctx, "webhook", "secret").Stdout
		write(filepath.Join(dataDir, "secrets", "hook", "key"), key)
		receiver := receiveHooks(strings.TrimSpace(key))
		Expect(novaproc.Declare(dataDir, "Household", "home", fmt.Sprintf("{outside: {allowedAddresses: [%q]}}", receiver.Listener.Addr()))).To(Succeed())
		Expect(novaproc.Declare(dataDir, "Webhook", "script", fmt.Sprintf("{url: %q, signingSecretRef: {name: hook, key: key}, events: [action.finished]}", receiver.URL))).To(Succeed())
		nova := up(ctx, dataDir)
		status := func() string { return nova.Run(ctx, "status").Stdout }
		Eventually(status).Should(MatchRegexp(`Webhook script +ready`))

		token := strings.TrimSpace(nova.Run(ctx, "token", "create", "script", "--rights", "view,control,activity").Stdout)
		call := func(method, route, lastID, body string) *http.Response {
			request := must(http.NewRequestWithContext(ctx, method, nova.PageURL+"/api/v1/"+route, strings.NewReader(body)))
			request.Header.Set("Authorization", "Bearer "+token)
			request.Header.Set("Last-Event-ID", lastID)
			return must(http.DefaultClient.Do(request))
		}
		act := func(id string) {
			response := call(http.MethodPost, "execute", "",
				`{"requestId": "script-`+id+`", "actions": [{"scope": {"zone": "kitchen", "kind": "light"}, "capability": "power", "value": {"on": true}}]}`)
			defer response.Body.Close()
			Expect(response).To(HaveHTTPStatus(http.StatusOK))
		}
		// follow reads the stream for so many requests, or to its first message, and returns the last id.
		follow := func(lastID string, count int) (requests []string, id string) {
			response := call(http.MethodGet, "event-log/stream?types=action.finished", lastID, "")
			defer response.Body.Close()
			Expect(response.StatusCode).To(Equal(http.StatusOK))
			for lines := bufio.NewScanner(response.Body); lines.Scan(); {
				switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
				case "id":
					id = value
				case "data":
					if requests = append(requests, scripted(value)...); len(requests) == count {
						return requests, id
					}
				}
			}
			Fail("the stream ended")
			return nil, ""
		}

		By("delivering, and trying again while the receiver fails")
		_, position := follow("", 0)
		act("1")
		Eventually(receiver.told).Should(Equal([]string{"1"}))
		requests, position := follow(position, 1)
		Expect(requests).To(Equal([]string{"1"}))
		receiver.answer.Store(http.StatusInternalServerError)
		act("2")
		Eventually(status).Should(MatchRegexp(`Webhook script +not ready: 127.0.0.1 answered 500 .* keeps trying`))

		By("parking it, which outlasts a kill just after a command")
		receiver.answer.Store(http.StatusGone)
		parked := MatchRegexp(`Webhook script +not ready: it is parked, since 127.0.0.1 answered 410 Gone; .* nova webhook resume script`)
		Eventually(status).Should(parked)
		act("3")
		nova.Kill()
		receiver.answer.Store(http.StatusNoContent)
		nova = up(ctx, dataDir)
		act("4")
		Eventually(status).Should(parked)
		Expect(nova.Run(ctx, "webhook", "list").Stdout).To(MatchRegexp(`script +parked`))

		By("going on where each left off")
		Expect(nova.Run(ctx, "webhook", "resume", "script").Stdout).To(ContainSubstring("Resumed"))
		Eventually(receiver.told).Should(Equal([]string{"1", "2", "3", "4"}))
		Eventually(status).Should(MatchRegexp(`Webhook script +ready`))
		requests, _ = follow(position, 3)
		Expect(requests).To(Equal([]string{"2", "3", "4"}))

		By("saying so when a position is too old")
		expired := call(http.MethodGet, "event-log/stream", "1", "")
		defer expired.Body.Close()
		Expect(expired).To(And(HaveHTTPStatus(http.StatusGone), HaveHTTPHeaderWithValue("Nova-Error", "EVENTS_EXPIRED"), HaveHTTPBody(ContainSubstring("too old"))))
	})
})
