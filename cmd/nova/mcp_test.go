package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nova.home.arpa/nova/cmd/nova/internal/logfile"
)

// agent starts nova mcp, and returns a call that wants some words in its result.
func (o owner) agent(args ...string) func(tool, arguments, words string) {
	near, far := net.Pipe()
	root := newRootCommand()
	root.SetIn(far)
	root.SetOut(far)
	root.SetArgs(append([]string{"mcp", "--data", o.data}, args...))
	ended := make(chan error)
	go func() { ended <- root.Execute() }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(o.t.Context(), &mcp.IOTransport{Reader: near, Writer: near}, nil)
	if err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(func() {
		_ = session.Close()
		if err := <-ended; err != nil {
			o.t.Errorf("nova mcp ended with %v", err)
		}
	})
	return func(tool, arguments, words string) {
		o.t.Helper()
		result, err := session.CallTool(o.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			o.t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, words) {
			o.t.Errorf("%s %s gave %.400s, want %q", tool, arguments, text, words)
		}
	}
}

func TestAnAgentOnTheHostIsNoMoreThanAToken(t *testing.T) {
	early := owner{t, t.TempDir()}.agent()
	early("status", `{}`, "start one with nova up")
	early("doctor", `{}`, `"seen":"No Nova is running`)

	o, _ := ownerOfDemoHouse(t)
	call := o.agent("--rights", "view,control,sensitive,activity,configure,administer")
	call("act", `{"actions":[{"device":"lock.front-door","capability":"locked","value":false}]}`, `"verdict":"needs_approval"`)
	call("apply", fmt.Sprintf(`{"manifests":%q}`, manifestOf("Person", "mole", "role: owner")), `"state":"waiting"`)
	call("act", `{"actions":[{"zone":"kitchen","kind":"light","capability":"brightness","value":37}]}`, `"verdict":"verified"`)
	call("journal", `{}`, "with the token nova mcp")
	call("doctor", `{}`, `"id":"home-assistant"`)
	call("search_documents", `{"query":"boiler"}`, `"matches":[]`)
	if exported := o.succeeds("Household", "", "export"); strings.Contains(exported, "mole") {
		t.Errorf("an agent wrote a Person:\n%s", exported)
	}
	o.agent("--rights", "configure")("apply", fmt.Sprintf(`{"manifests":%q}`, manifestOf("Person", "mole", "")), "only an owner")

	o.succeeds("created", manifestOf("Person", "sam", ""), "apply", "-f", "-")
	o.succeeds("nova_", "", "token", "create", "Phone")
	for typed, want := range map[string]string{
		"say --zone ": "kitchen\tKitchen\n", "journal replay --device ": "lock.front-door\t", "purge ": "owner\nsam\n",
		"login-link --person ": "sam\n", "token revoke ": "\tPhone\n", "mcp --rights view,": "view,control\n",
	} {
		var out strings.Builder
		root := newRootCommand()
		root.SetOut(&out)
		root.SetErr(t.Output())
		root.SetArgs(append([]string{"__complete", "--data", o.data}, strings.Split(typed, " ")...))
		if err := root.ExecuteContext(t.Context()); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("completing %q gave %v and %q, want %q", typed, err, out.String(), want)
		}
	}
}

func TestLogsAreReadWhileNovaIsDown(t *testing.T) {
	o := owner{t, t.TempDir()}
	o.fails("has logged nothing", "", "logs")
	fmt.Fprint(logfile.In(o.data), "first\nsecond\n")
	if got := o.succeeds("", "", "logs", "-n", "1"); got != "second\n" {
		t.Errorf("got %q, want the last line", got)
	}

	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.TrimPrefix(r.URL.Path, "/api/v1/namespaces/home/pods") {
		case "":
			fmt.Fprint(w, `{"items": [{"metadata": {"name": "nova-home-0"}}, {"metadata": {"name": "nova-turn-0"}}]}`)
		case "/nova-turn-0/log":
			fmt.Fprintln(w, "the last", r.FormValue("tailLines"))
		default:
			http.Error(w, `{"message": "it is waiting to start"}`, http.StatusBadRequest)
		}
	}))
	defer api.Close()
	kubeconfig := filepath.Join(t.TempDir(), "config")
	content := "current-context: c\ncontexts: [{name: c, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: '" + api.URL + "'}}]\n"
	if err := os.WriteFile(kubeconfig, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	printed := owner{t, ""}.fails("nova-home-0: the Kubernetes API refused: it is waiting", "", "logs", "-n", "7", "--namespace", "home", "--kubeconfig", kubeconfig)
	if printed != "nova-turn-0: the last 7\n" {
		t.Errorf("got %q, want the log of the pod that has one", printed)
	}
}
