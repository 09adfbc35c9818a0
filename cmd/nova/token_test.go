package main

import (
	"net/http"
	"strings"
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/dashboard"
)

func startDemo(t *testing.T, options host.Options) *host.Host {
	stop, err := options.Simulate(simhouse.New(simhouse.Demo()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	running, err := host.Start(t.Context(), options)
	if err == nil {
		t.Cleanup(func() { _ = running.Close() })
		err = running.Settle(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return running
}

func TestTheCommandLineMakesLinksAndTokens(t *testing.T) {
	options := host.Options{DataDir: t.TempDir(), NoSpeech: true, Listen: "127.0.0.1:0", Ingress: dashboard.Ingress{PublicURL: "https://home.example.net/nova"}}
	running := startDemo(t, options)
	o := owner{t, options.DataDir}
	o.succeeds("https://home.example.net/nova/#login=", "", "login-link", "--panel", "hall")
	o.fails("the household has owner", "", "login-link", "--person", "sam")
	o.fails("need a name", "", "login-link", "--person", "")
	o.fails("https://", "", "login-link", "--url", "nova.test:8080")
	o.fails("choose from view,control", "", "token", "create", "Agent", "--rights", "everything")

	token := strings.TrimSpace(o.succeeds("nova_", "", "token", "create", "Agent", "--rights", "view,Activity", "--days", "30"))
	want := func(route string, code int) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, running.Addresses.Page+"/api/v1/"+route, nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != code {
			t.Errorf("%s gave %d, want %d", route, response.StatusCode, code)
		}
	}
	want("activity", http.StatusOK)
	want("export", http.StatusForbidden)
	_, row, _ := strings.Cut(o.succeeds("Agent  view,activity", "", "token", "list"), "\n")
	o.succeeds("", "", "token", "revoke", strings.Fields(row)[0])
	want("activity", http.StatusUnauthorized)
}
