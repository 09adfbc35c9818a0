package dashboard_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	openapiv3 "github.com/google/gnostic-models/openapiv3"
	"github.com/tidwall/gjson"
)

// handwrittenRoutes reads the source, where each is named as METHOD /PATH or given to HandlePath.
func handwrittenRoutes() (routes []string) {
	declaration := regexp.MustCompile(`\b(?:(GET|POST|PUT|PATCH|DELETE) |http\.Method(\w+), ")(/api/v1/[\w/{}.-]*[\w}]|/healthz|/readyz)`)
	for _, file := range must(filepath.Glob("*.go")) {
		if !strings.HasSuffix(file, "_test.go") {
			for _, found := range declaration.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1) {
				routes = append(routes, found[1]+strings.ToUpper(found[2])+" "+found[3])
			}
		}
	}
	return routes
}

func TestOpenAPIDescribesEveryRouteAndNoOther(t *testing.T) {
	h := start(t)
	description := h.want("GET /api/v1/openapi.json", "", nil, http.StatusOK, "").body
	if _, err := openapiv3.ParseDocument([]byte(description)); err != nil {
		t.Errorf("it is not OpenAPI 3: %v", err)
	}
	for _, reference := range regexp.MustCompile(`"\$ref":"#/([^"]*)"`).FindAllStringSubmatch(description, -1) {
		if !gjson.Get(description, strings.NewReplacer(".", `\.`, "/", ".").Replace(reference[1])).Exists() {
			t.Errorf("%s is referred to, and missing", reference[1])
		}
	}
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string `json:"operationId"`
			Security    *[]any
			Responses   map[string]any
		}
	}
	if err := json.Unmarshal([]byte(description), &document); err != nil {
		t.Fatal(err)
	}
	served, described, ids := slices.Concat(restRoutes(t), handwrittenRoutes()), map[string]bool{}, map[string]bool{"": true}
	for path, operations := range document.Paths {
		for method, operation := range operations {
			route := strings.ToUpper(method) + " " + path
			if described[route] = true; !slices.Contains(served, route) {
				t.Errorf("%s is described, and not served", route)
			}
			if ids[operation.OperationID] || operation.Responses["default"] == nil {
				t.Errorf("%s lacks an id of its own, or its error: %v", route, operation)
			}
			ids[operation.OperationID] = true
			got := h.do(route, "{}", nil)
			if open := operation.Security != nil && len(*operation.Security) == 0; open == (got.code == http.StatusUnauthorized) {
				t.Errorf("%s has the security %v, and gave a stranger %d", route, operation.Security, got.code)
			}
			if got.code >= http.StatusBadRequest && got.header.Get("Nova-Error") == "" {
				t.Errorf("%s gave %d with no reason", route, got.code)
			}
		}
	}
	for _, route := range served {
		if !described[route] {
			t.Errorf("%s is not described; run make generate-proto, or add it to openapi/handwritten.yaml", route)
		}
	}
	if got := gjson.Get(description, "paths./api/v1/execute.post.x-nova-right").String(); got != "control" {
		t.Errorf("execute is said to need %q, want control", got)
	}
}

func TestErrorsCarryTheirReason(t *testing.T) {
	h := start(t)
	for _, c := range []struct {
		route, body string
		header      http.Header
		code        int
		reason      string
	}{
		{"GET /api/v1/house", "", nil, 401, "UNAUTHENTICATED"},
		{"GET /api/v1/house", "", signedIn, 503, "UNAVAILABLE"},
		{"GET /api/v1/nothing", "", signedIn, 404, "ROUTE_NOT_FOUND"},
		{"GET /api/v1/%ff", "", signedIn, 404, "ROUTE_NOT_FOUND"},
		{"GET /api/v1/execute", "", signedIn, 405, "METHOD_NOT_ALLOWED"},
		{"POST /api/v1/execute", "{", signedIn, 400, "INVALID_ARGUMENT"},
		{"POST /api/v1/execute", strings.Repeat(" ", 1<<20+1), signedIn, 413, "BODY_TOO_LARGE"},
		{"POST /api/v1/execute", "{}", signedInWith("Origin", "null"), 403, "CROSS_ORIGIN"},
		{"GET /api/v1/talk", "", signedIn, 400, "INVALID_ARGUMENT"},
		{"GET /api/v1/event-log/stream", "", signedInWith("Last-Event-ID", "latest"), 400, "INVALID_ARGUMENT"},
		{"POST /api/v1/phone/say", "", http.Header{"Accept": {"application/json"}}, 401, "UNAUTHENTICATED"},
	} {
		got := h.do(c.route, c.body, c.header)
		if got.code != c.code || !gjson.Valid(got.body) || gjson.Get(got.body, "reason").String() != c.reason || got.header.Get("Nova-Error") != c.reason {
			t.Errorf("%s gave %d %q %s, want %d %s", c.route, got.code, got.header.Get("Nova-Error"), got.body, c.code, c.reason)
		}
	}
	if got := h.do("POST /api/v1/say/stream", "{}", signedIn); gjson.Get(got.body, "error.reason").String() != "UNIMPLEMENTED" {
		t.Errorf("a stream ended with %s, want its reason", got.body)
	}
}
