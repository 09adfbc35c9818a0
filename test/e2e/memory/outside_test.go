//go:build e2e

package memory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

// notes is what a server of the spec's was sent.
type notes struct {
	mu    sync.Mutex
	lines []string
}

func (n *notes) add(line string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lines = append(n.lines, line)
}

func (n *notes) all() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.lines)
}

func (n *notes) last() string {
	all := append([]string{""}, n.all()...)
	return all[len(all)-1]
}

// serveOutside stands in on loopback for something beyond the house.
func serveOutside(handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	DeferCleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// scriptModel declares a language engine whose every reply comes from a script, and notes its prompts.
func scriptModel(dir, name string, script func(ctx context.Context, prompt string) string) *notes {
	prompts := &notes{}
	server := serveOutside(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &request) != nil {
			fmt.Fprint(w, `{"data":[{"id":"scripted"}]}`)
			return
		}
		prompt := request.Messages[len(request.Messages)-1].Content
		prompts.add(prompt)
		content, _ := json.Marshal(script(r.Context(), prompt))
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\ndata: [DONE]\n\n", content)
	}))
	Expect(novaproc.Declare(dir, "InferenceEngine", name, "{role: language, external: {protocol: openai, model: scripted, address: '"+server.URL+"/v1'}}")).To(Succeed())
	return prompts
}

// simulateSearch answers every query with one page, as SearXNG would, and notes "SAFESEARCH QUERY".
func simulateSearch(title, content string) (settings string, queries *notes) {
	queries = &notes{}
	server := serveOutside(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		queries.add(r.PostFormValue("safesearch") + " " + r.PostFormValue("q"))
		_ = json.NewEncoder(w).Encode(map[string]any{"results": []any{map[string]string{"url": "https://www.peaks.example/k2", "title": title, "content": content}}})
	}))
	return "allowedAddresses: [127.0.0.1], search: {url: '" + server.URL + "'}", queries
}

// phone is a person's signed-in browser. It takes a route such as "GET tasks", and returns "STATUS BODY".
type phone func(route, body string) string

func phoneOf(ctx context.Context, nova *novaproc.Nova, person string) phone {
	GinkgoHelper()
	home, err := nova.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	defer home.Close()
	link, err := identityv1.NewIdentityServiceClient(home).CreateLoginLink(ctx, &identityv1.CreateLoginLinkRequest{Person: person})
	Expect(err).NotTo(HaveOccurred())
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar, Timeout: time.Minute}
	call := func(route, body string) string {
		method, path, _ := strings.Cut(route, " ")
		request, err := http.NewRequestWithContext(ctx, method, nova.PageURL+"/api/v1/"+path, strings.NewReader(body))
		Expect(err).NotTo(HaveOccurred())
		response, err := client.Do(request)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		return fmt.Sprint(response.StatusCode, " ", string(answer))
	}
	Expect(call("POST login", `{"token":"`+link.GetToken()+`"}`)).To(HavePrefix("200"))
	return call
}

// firstID is that of the first object in an answer.
func firstID(answer string) string {
	GinkgoHelper()
	_, rest, found := strings.Cut(strings.ReplaceAll(answer, " ", ""), `"id":"`)
	Expect(found).To(BeTrue(), answer)
	id, _, _ := strings.Cut(rest, `"`)
	return id
}

// poll leaves room under the page's limit on requests.
const poll, patience = 150 * time.Millisecond, 30 * time.Second
