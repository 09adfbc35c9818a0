package dashboard_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/grpc/metadata"

	"nova.home.arpa/nova/internal/rpc"
)

// restRoutes reads each routes.yaml, so that a route added there is tested here.
func restRoutes(t *testing.T) []string {
	var text []byte
	for _, file := range must(filepath.Glob("../../api/proto/nova/*/v1/routes.yaml")) {
		text = append(text, must(os.ReadFile(file))...)
	}
	var routes []string
	for _, rule := range regexp.MustCompile(`(?m)^\s+(get|post|put|patch|delete): (\S+)`).FindAllStringSubmatch(string(text), -1) {
		routes = append(routes, strings.ToUpper(rule[1])+" "+rule[2])
	}
	if len(routes) == 0 {
		t.Fatal("found no route in routes.yaml")
	}
	return routes
}

func TestEveryRouteRefusesAStranger(t *testing.T) {
	h := start(t)
	routes := append(restRoutes(t),
		"GET /api/v1/session", "POST /api/v1/logout", "GET /api/v1/events", "GET /api/v1/talk",
		"GET /api/v2/unheard-of", "GET /assets/", "POST /")
	for name, header := range map[string]http.Header{
		"no cookie":           nil,
		"empty cookie":        {"Cookie": {"nova_session="}},
		"unknown session":     {"Cookie": {"nova_session=guess"}},
		"a link as a session": {"Cookie": {"nova_session=" + linkToken}},
		"claims to be owner":  {"Tailscale-User-Login": {rpc.Owner}, "Authorization": {"Bearer " + sessionToken}},
	} {
		for _, route := range routes {
			if route == "POST /api/v1/pairing/start" || route == "POST /api/v1/pairing/check" {
				continue
			}
			if got := h.do(route, "{}", header); got.code != http.StatusUnauthorized {
				t.Errorf("%s with %s gave %d, want 401", route, name, got.code)
			}
		}
	}
	if len(h.executed) > 0 {
		t.Error("a stranger reached the gate")
	}
}

func TestEveryListedRouteIsServed(t *testing.T) {
	h := start(t)
	h.revoke = func() {} // One of the routes signs out.
	for _, route := range restRoutes(t) {
		if got := h.do(route, "{}", signedIn); strings.Contains(got.body, "there is no route") {
			t.Errorf("%s is not registered in newGateway", route)
		}
	}
	h.want("GET /api/v1/nothing", "", signedIn, http.StatusNotFound, "there is no route")
}

func TestLoginSetsAGuardedCookie(t *testing.T) {
	h := start(t)
	for scheme, secure := range map[string]bool{"http": false, "https": true} {
		got := h.want("POST /api/v1/login", `{"token":"`+linkToken+`"}`, http.Header{"X-Forwarded-Proto": {scheme}}, http.StatusOK, person)
		if len(got.cookies) != 1 || strings.Contains(got.body, sessionToken) {
			t.Fatalf("got cookies %v and body %s, want the token in one cookie alone", got.cookies, got.body)
		}
		if c := got.cookies[0]; c.Value != sessionToken || !c.HttpOnly || c.SameSite != http.SameSiteStrictMode || c.Secure != secure {
			t.Errorf("over %s got %v, want HttpOnly, SameSite=Strict and Secure=%v", scheme, c, secure)
		}
	}
	h.want("POST /api/v1/login", `{"token":"guess"}`, nil, http.StatusUnauthorized, "no such link")
	h.want("POST /api/v1/login", `token=guess`, nil, http.StatusBadRequest, "#login=")
}

func TestSessionEnds(t *testing.T) {
	for name, call := range map[string][2]string{
		"by signing out":            {"POST /api/v1/logout", ""},
		"by signing out everywhere": {"POST /api/v1/logout", `{"everywhere":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			h.want("GET /api/v1/session", "", signedIn, http.StatusOK, person)
			h.do(call[0], call[1], signedIn)
			h.want("GET /api/v1/session", "", signedIn, http.StatusUnauthorized, "")
		})
	}
}

func TestOtherSitesChangeNothing(t *testing.T) {
	h := start(t)
	for _, header := range []http.Header{
		signedInWith("Sec-Fetch-Site", "cross-site"),
		signedInWith("Sec-Fetch-Site", "same-site"),
		signedInWith("Origin", "http://127.0.0.1:8123"),
		signedInWith("Origin", "null"),
	} {
		for _, route := range []string{"POST /api/v1/execute", "POST /api/v1/say", "POST /api/v1/login", "POST /api/v1/logout"} {
			h.want(route, "{}", header, http.StatusForbidden, "another site")
		}
	}
	h.want("POST /api/v1/execute", "{}", signedInWith("Origin", h.url), http.StatusOK, "VERDICT_VERIFIED")
}

func TestNoHeaderCrossesAsMetadata(t *testing.T) {
	h := start(t)
	got := h.want("POST /api/v1/execute", "{}", signedInWith(
		"Grpc-Metadata-Nova-Claim", "sent-by-client", "Authorization", "sent-by-client", "User-Agent", "sent-by-client",
		"X-Forwarded-Host", "sent-by-client", "X-Forwarded-For", "sent-by-client",
	), http.StatusOK, "")
	call := <-h.executed
	if got := rpc.Person(call); got != person {
		t.Errorf("home saw %q, want %q", got, person)
	}
	incoming, _ := metadata.FromIncomingContext(call)
	for key, values := range incoming {
		if joined := strings.Join(values, ","); strings.Contains(joined, "sent-by-client") || strings.Contains(joined, sessionToken) {
			t.Errorf("home got %s: %s", key, joined)
		}
	}
	if leaked := got.header.Get("Grpc-Metadata-Inner"); leaked != "" {
		t.Errorf("the client got home's metadata %q", leaked)
	}
}

func TestBadBodiesAreRefusedWithTheirCause(t *testing.T) {
	h := start(t)
	full := "{}" + strings.Repeat(" ", 1<<20-2)
	h.want("POST /api/v1/say", full, signedIn, http.StatusOK, "")
	h.want("POST /api/v1/say", full+" ", signedIn, http.StatusRequestEntityTooLarge, "1 MiB")
	h.want("POST /api/v1/login", full+" ", nil, http.StatusRequestEntityTooLarge, "1 MiB")
	h.want("POST /api/v1/execute", `{"actions":[{"scope":{"zoen":"hall"}}]}`, signedIn, http.StatusBadRequest, "zoen")
	h.want("POST /api/v1/logout", `{"everywere":true}`, signedIn, http.StatusBadRequest, "everywhere")
}

func TestWithoutTurnTheControlsWork(t *testing.T) {
	h := start(t)
	h.want("POST /api/v1/say", `{"text":"hello"}`, signedIn, http.StatusOK, person+" said hello")
	h.turn.Stop()
	h.want("POST /api/v1/say", `{"text":"hello"}`, signedIn, http.StatusServiceUnavailable, "the controls still work")
	h.want("POST /api/v1/execute", "{}", signedIn, http.StatusOK, "VERDICT_VERIFIED")
	h.want("GET /readyz", "", nil, http.StatusOK, "ok")
}

func TestWithoutHomeNobodyIsSignedOut(t *testing.T) {
	h := start(t)
	h.want("GET /api/v1/house", "", signedIn, http.StatusServiceUnavailable, "nothing has been imported yet")
	h.home.Stop()
	for _, route := range []string{"GET /api/v1/house", "GET /api/v1/session", "GET /readyz"} {
		h.want(route, "", signedIn, http.StatusServiceUnavailable, "home service is not answering")
	}
	h.want("GET /healthz", "", nil, http.StatusOK, "ok")
	h.want("GET /", "", nil, http.StatusOK, "<title>Nova")
}

func TestPageIsSmallCompressedAndUnderPolicy(t *testing.T) {
	h := start(t)
	page := h.want("GET /", "", nil, http.StatusOK, "<title>Nova")
	if policy := page.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the content policy is %q, want a strict one", policy)
	}
	scripts := regexp.MustCompile(`\./(assets/[^"]+\.js)`).FindAllStringSubmatch(page.body, -1)
	size := 0
	for _, script := range scripts {
		got := h.want("GET /"+script[1], "", http.Header{"Accept-Encoding": {"gzip"}}, http.StatusOK, "")
		if got.header.Get("Content-Encoding") != "gzip" || !strings.Contains(got.header.Get("Cache-Control"), "immutable") {
			t.Errorf("%s came with %v, want it compressed and cached", script[1], got.header)
		}
		size += len(got.body)
	}
	if size == 0 || size > 120<<10 {
		t.Errorf("the page loads %d bytes of script, want some and at most 120 KiB", size)
	}
	t.Logf("script: %.1f KiB", float64(size)/1024)
}

func TestUnhashedFilesNeedNoSessionAndAreNotKept(t *testing.T) {
	h := start(t)
	for _, file := range must(os.ReadDir("web/dist")) {
		if file.IsDir() {
			continue
		}
		got := h.want("GET /"+file.Name(), "", nil, http.StatusOK, "")
		if kept := got.header.Get("Cache-Control"); kept != "no-store" {
			t.Errorf("%s may be cached as %q, though its name outlives its content", file.Name(), kept)
		}
	}
	h.want("GET /absent.png", "", nil, http.StatusNotFound, "")
}
