package host_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/workloads/dashboard"
)

const (
	publicPage = "https://nova.example.net"
	photos     = "https://apps.example.net/photos/"
)

func startWithApps(t *testing.T) *household {
	return start(t, host.Options{Ingress: dashboard.Ingress{PublicURL: publicPage}},
		[3]string{"App", "photos", "{url: 'https://apps.example.net/photos', forwardAuth: true, people: [child]}"},
		[3]string{"App", "money", "{url: 'https://money.example.net', forwardAuth: true}"},
		[3]string{"App", "wifi", "{url: 'https://wifi.example.net', roles: [guest]}"},
		[3]string{"App", "port", "{url: 'https://nova.example.net:8096', forwardAuth: true, trustOnSameHost: true}"},
		[3]string{"App", "path", "{url: 'https://nova.example.net/path', forwardAuth: true}"},
		[3]string{"App", "trusted", "{url: 'https://nova.example.net/trusted', forwardAuth: true, trustOnSameHost: true}"},
	)
}

// proxy asks about one browser's requests to an app, as Traefik and Caddy do.
type proxy struct {
	*household
	app    string
	cookie *http.Cookie
}

func (p *proxy) want(path string, code int, words string) http.Header {
	p.t.Helper()
	asker := p.stranger()
	asker.header.Set("X-Forwarded-Uri", path)
	if p.cookie != nil {
		asker.header.Set("Cookie", "nova_app_"+p.app+"="+p.cookie.Value)
	}
	header := asker.want("GET forward-auth/"+p.app, "", code, words).header
	if set := header.Get("Set-Cookie"); set != "" {
		p.cookie = must(http.ParseSetCookie(set))
	}
	return header
}

// sentAway asks for a path without a pass, and returns what Nova's page then posts.
func (p *proxy) sentAway(path string) string {
	p.t.Helper()
	location := p.want(path, http.StatusFound, "").Get("Location")
	route, found := strings.CutPrefix(location, publicPage+"/#/apps/")
	if !found {
		p.t.Fatalf("%s was sent to %s, want Nova's page", path, location)
	}
	parts := strings.Split(route, "/")
	return string(must(json.Marshal(map[string]string{"app": parts[0], "state": parts[1], "path": must(url.PathUnescape(parts[2]))})))
}

func (p *proxy) ticket(v *visitor, path string) string {
	p.t.Helper()
	return must(url.Parse(v.want("POST apps/open", p.sentAway(path), http.StatusOK, "nova-ticket").field("url"))).RequestURI()
}

func TestAPassOpensOneAppWhileItsSessionLasts(t *testing.T) {
	h := startWithApps(t)
	child, p := h.person("child"), &proxy{household: h, app: "photos"}
	ticket := p.ticket(child, "/photos/album?name=a%26b")
	if got := p.want(ticket, http.StatusFound, "").Get("Location"); got != photos+"album?name=a%26b" {
		t.Errorf("the browser came back to %s", got)
	}
	if c := p.cookie; c.Path != "/photos" || c.Domain != "" || !c.HttpOnly || !c.Secure || c.SameSite != http.SameSiteLaxMode {
		t.Errorf("the pass is %v, want it guarded, and kept to the app's host and path", c)
	}
	if got := p.want("/photos/", http.StatusOK, ""); got.Get("Remote-User") != "child" || got.Get("Remote-Groups") != "child" || got.Get("Remote-Name") != "=?utf-8?q?Zo=C3=AB?=" {
		t.Errorf("the app was told %v", got)
	}

	(&proxy{h, "money", p.cookie}).sentAway("/")
	for name, value := range map[string]string{"Cookie": "nova_session=", "Authorization": "Bearer "} {
		app := h.stranger()
		app.header.Set(name, value+p.cookie.Value)
		app.want("GET house", "", http.StatusUnauthorized, "")
	}

	child.want("POST logout", "", http.StatusNoContent, "")
	p.sentAway("/photos/")
}

func TestATicketWorksOnceInTheBrowserThatAsked(t *testing.T) {
	h := startWithApps(t)
	child, asker, other := h.person("child"), &proxy{household: h, app: "photos"}, &proxy{household: h, app: "photos"}
	ticket := asker.ticket(child, "/photos/")
	other.want(ticket, http.StatusForbidden, "allow cookies")
	other.sentAway("/photos/")
	for _, p := range []*proxy{other, asker} {
		p.want(ticket, http.StatusFound, "")
		p.sentAway("/photos/")
	}
}

func TestSigningInLeadsNowhereButTheApp(t *testing.T) {
	h := startWithApps(t)
	owner := h.person("owner")
	for _, path := range []string{"//elsewhere.test/", "https://elsewhere.test/", "@elsewhere.test", `/\elsewhere.test`, "/photos/../money", "/photos/%2e%2e/money", "/photosphere", ""} {
		p := &proxy{household: h, app: "photos"}
		if got := p.want(p.ticket(owner, path), http.StatusFound, "").Get("Location"); got != photos {
			t.Errorf("%q led to %s, want %s", path, got, photos)
		}
	}
}

func TestAppsAreOpenOnlyToThoseNamed(t *testing.T) {
	h := startWithApps(t)
	for v, want := range map[*visitor]string{
		h.person("owner"): "money photos wifi", h.person("adult"): "money", h.person("child"): "photos", h.person("guest"): "wifi", h.panel(): "",
	} {
		listed := v.want("GET apps", "", http.StatusOK, "").body
		for _, app := range []string{"money", "photos", "wifi"} {
			if strings.Contains(listed, app) != strings.Contains(want, app) {
				t.Errorf("the launcher has %s, want %q of the three", listed, want)
			}
		}
	}
	p := &proxy{household: h, app: "money"}
	h.person("child").want("POST apps/open", p.sentAway("/"), http.StatusForbidden, "not open to Zoë")

	adult := h.person("adult")
	p.want(p.ticket(adult, "/"), http.StatusFound, "")
	p.want("/", http.StatusOK, "")
	demoted := adult.watch()
	h.declare("Person", "adult", "{role: child}")
	demoted("10")
	p.want("/", http.StatusForbidden, "not open to Adult")
}

func TestAppsThatCouldReachTheHouseAreRefused(t *testing.T) {
	h := startWithApps(t)
	for app, words := range map[string]string{"port": "another port", "path": "trustOnSameHost", "wifi": "forwardAuth", "unknown": "forwardAuth"} {
		(&proxy{household: h, app: app}).want("/", http.StatusForbidden, words)
	}
	(&proxy{household: h, app: "trusted"}).sentAway("/trusted/")
	if got := h.person("owner").want("GET auth-request/money", "", http.StatusUnauthorized, "").header.Get("Location"); !strings.HasPrefix(got, publicPage) {
		t.Errorf("nginx was told to send the browser to %q", got)
	}
}
