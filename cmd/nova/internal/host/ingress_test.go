package host_test

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/workloads/dashboard"
)

const byTailscale = `{"tailscale":true}`

func TestTailscaleIsBelievedOnItsSocketAlone(t *testing.T) {
	socket := filepath.Join(must(os.MkdirTemp("", "nova")), "page.sock") // A test's own folder makes too long a path.
	t.Cleanup(func() { os.RemoveAll(filepath.Dir(socket)) })
	h := start(t, host.Options{TailscaleListen: "unix:" + socket})
	if mode := must(os.Stat(socket)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the socket's mode is %o, want 600", mode)
	}
	v := h.stranger()
	v.header.Set("Tailscale-User-Login", "Adult@example.com")
	v.want("POST login", byTailscale, http.StatusUnauthorized, "has not said")

	v.client.Transport = &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	v.header.Set("X-Forwarded-Host", "nova.example.ts.net")
	v.header.Set("Origin", "https://other.example.ts.net")
	v.want("POST login", byTailscale, http.StatusForbidden, "another site")
	v.header.Set("Origin", "https://nova.example.ts.net")
	v.want("GET login", "", http.StatusOK, "Adult@example.com")
	v.want("POST login", byTailscale, http.StatusOK, "ROLE_ADULT")

	wantEnd := v.watch()
	h.declare("Person", "adult", "{role: adult}")
	wantEnd("16")
	v.want("POST login", byTailscale, http.StatusUnauthorized, "tailscaleLogin")
}

func TestTailscalesPortWantsATailnetsName(t *testing.T) {
	free := must(dashboard.ListenForTailscale("127.0.0.1:0"))
	free.Close()
	v := start(t, host.Options{TailscaleListen: free.Addr().String()}).stranger()
	v.page = "http://" + free.Addr().String()
	v.header.Set("Tailscale-User-Login", "adult@example.com")
	v.header.Set("X-Forwarded-Host", "nova.example.ts.net")
	v.header.Set("Host", "rebound.example.net")
	v.want("POST login", byTailscale, http.StatusUnauthorized, "has not said")
	v.header.Set("Host", "nova.example.ts.net:8443")
	v.want("POST login", byTailscale, http.StatusOK, "ROLE_ADULT")
}

func TestTailscaleListensNowhereOthersCanReach(t *testing.T) {
	for _, address := range []string{":8481", "0.0.0.0:8481", "[::]:8481", "192.0.2.1:8481", "localhost:8481", "unix:@abstract", "unix:relative.sock", "8481"} {
		if _, err := dashboard.ListenForTailscale(address); err == nil || !strings.Contains(err.Error(), "only Tailscale's proxy") {
			t.Errorf("%s gave %v, want a refusal", address, err)
		}
	}
}

func TestUnderAPathTheCookieStaysWithTheAPI(t *testing.T) {
	h := start(t, host.Options{Ingress: dashboard.Ingress{BasePath: "/house/nova/"}})
	v := h.person("owner")
	if code, words := v.tryTalk(); code != http.StatusOK {
		t.Errorf("the WebSocket gave %d %s", code, words)
	}
	origin := strings.TrimSuffix(v.page, "/house/nova")
	for path, want := range map[string]bool{"/house/nova/api/v1/account/pin": true, "/": false, "/photos/api/v1/albums": false, "/api/v1/house": false} {
		if got := len(v.client.Jar.Cookies(must(url.Parse(origin+path)))) > 0; got != want {
			t.Errorf("cookies are sent to %s: %v, want %v", path, got, want)
		}
	}
	for _, path := range []string{"/house/nova", "/house/nova/", "/", "/readyz"} {
		response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(h.ctx, http.MethodGet, origin+path, nil)))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != http.StatusOK {
			t.Errorf("%s gave %d, want 200", path, response.StatusCode)
		}
	}
}

func TestIngressSettingsCompleteEachOther(t *testing.T) {
	for given, want := range map[[2]string]string{
		{"", ""}:                          " ",
		{"/", "https://nova.test/"}:       " https://nova.test",
		{"", "https://home.test/nova/"}:   "/nova https://home.test/nova",
		{"/nova", "https://home.test"}:    "/nova https://home.test/nova",
		{"nova", ""}:                      "such as /nova",
		{"/a/../b", ""}:                   "such as /nova",
		{"/{x}", ""}:                      "such as /nova",
		{"/api", ""}:                      "Nova's own",
		{"/nova", "https://home.test/x"}:  "--public-url alone",
		{"", "nova.test"}:                 "such as https://",
		{"", "https://nova.test/#login="}: "such as https://",
	} {
		got, err := dashboard.Ingress{BasePath: given[0], PublicURL: given[1]}.Resolve()
		if err == nil && got.BasePath+" "+got.PublicURL != want || err != nil && (len(want) < 5 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gave %+v and %v, want %q", given, got, err, want)
		}
	}
}
