package host_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/simhouse"
)

const adultPIN = "7391"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// household is a whole Nova above the demo house. Each role has a Person of that name.
type household struct {
	*host.Host
	t         *testing.T
	ctx       context.Context
	manifests string
	data      string
	identity  identityv1.IdentityServiceClient
}

func start(t *testing.T, options host.Options, declared ...[3]string) *household {
	return startAbove(t, simhouse.Demo(), options, declared...)
}

func newHousehold(t *testing.T) *household {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	h := &household{t: t, ctx: ctx, manifests: t.TempDir(), data: t.TempDir()}
	h.declare("Person", "adult", "{role: adult, tailscaleLogin: adult@example.com}")
	h.declare("Person", "child", "{role: child, displayName: Zoë}")
	h.declare("Person", "guest", "{}")
	return h
}

func startAbove(t *testing.T, home simhouse.Home, options host.Options, declared ...[3]string) *household {
	h := newHousehold(t)
	for _, object := range declared {
		h.declare(object[0], object[1], object[2])
	}
	h.startWith(simhouse.New(home), options)
	return h
}

func (h *household) startWith(simulated *simhouse.House, options host.Options) {
	t, ctx := h.t, h.ctx
	options.DataDir, options.ConfigDir, options.Listen = h.data, h.manifests, "127.0.0.1:0"
	options.NoSpeech, options.NoLanguageModel = true, true
	t.Cleanup(must(options.Simulate(simulated)))
	h.Host = must(host.Start(ctx, options))
	t.Cleanup(func() { _ = h.Close() })
	if err := h.Settle(ctx); err != nil {
		t.Fatal(err)
	}
	h.identity = identityv1.NewIdentityServiceClient(h.Home)
}

func (h *household) declare(kind, name, spec string) {
	manifest := fmt.Sprintf("apiVersion: nova.home.arpa/v1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec)
	if err := os.WriteFile(filepath.Join(h.manifests, name+".yaml"), []byte(manifest), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

// visitor is a browser with its cookies, or a program with a token.
type visitor struct {
	*household
	client *http.Client
	page   string
	header http.Header
}

func (h *household) stranger() *visitor {
	return &visitor{household: h, page: h.Addresses.Page, header: http.Header{}, client: &http.Client{
		Jar: must(cookiejar.New(nil)), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (h *household) byLink(token string) *visitor {
	v := h.stranger()
	v.want("POST login", `{"token":"`+token+`"}`, http.StatusOK, "")
	return v
}

func (h *household) person(name string) *visitor {
	return h.byLink(must(h.identity.CreateLoginLink(h.ctx, &identityv1.CreateLoginLinkRequest{Person: name})).GetToken())
}

func (h *household) panel() *visitor {
	return h.byLink(must(h.identity.CreatePanelLink(h.ctx, &identityv1.CreatePanelLinkRequest{Panel: "hall"})).GetToken())
}

func (v *visitor) withPIN() *visitor {
	v.want("POST panel/unlock", `{"person":"adult","pin":"`+adultPIN+`"}`, http.StatusOK, "RIGHT_SENSITIVE")
	return v
}

// token is a program with a token of this visitor's.
func (v *visitor) token(rights string) *visitor {
	created := v.want("POST tokens", `{"name":"Agent","rights":[`+rights+`]}`, http.StatusOK, "nova_")
	program := v.stranger()
	program.header.Set("Authorization", "Bearer "+created.field("token"))
	return program
}

type answer struct {
	code   int
	header http.Header
	body   string
}

func (a answer) field(name string) string {
	var fields map[string]any
	_ = json.Unmarshal([]byte(a.body), &fields)
	text, _ := fields[name].(string)
	return text
}

// open takes a route such as "GET house", and leaves the body unread.
func (v *visitor) open(route, body string) *http.Response {
	v.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(v.ctx, method, v.page+"/api/v1/"+path, strings.NewReader(body)))
	request.Header, request.Host = v.header.Clone(), v.header.Get("Host")
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	return response
}

func (v *visitor) want(route, body string, code int, words string) answer {
	v.t.Helper()
	response := v.open(route, body)
	defer response.Body.Close()
	got := answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
	if got.code != code || !strings.Contains(got.body, words) {
		v.t.Errorf("%s %s gave %d %.300q, want %d with %q", route, body, got.code, got.body, code, words)
	}
	return got
}

// watch opens the event stream, and returns a function that waits for it to end with a gRPC code.
func (v *visitor) watch() (wantEnd func(code string)) {
	response := v.open("GET events", "")
	v.t.Cleanup(func() { response.Body.Close() })
	return func(code string) {
		v.t.Helper()
		all, err := io.ReadAll(response.Body)
		if _, end, _ := strings.Cut(string(all), "event: end\ndata: "); !strings.Contains(strings.ReplaceAll(end, " ", ""), `"code":`+code) {
			v.t.Errorf("the stream ended with %q (%v), want code %s", end, err, code)
		}
	}
}
