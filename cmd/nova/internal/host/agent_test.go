package host_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

const everyRight = "1,2,3,4,5,6"

// agent is an MCP client with a token, over HTTP.
type agent struct {
	*visitor
	session *mcp.ClientSession
}

func (v *visitor) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", v.header.Get("Authorization"))
	return http.DefaultTransport.RoundTrip(request)
}

func (v *visitor) agent(rights string) agent {
	program := v.token(rights)
	transport := &mcp.StreamableClientTransport{Endpoint: v.page + "/api/v1/mcp", HTTPClient: &http.Client{Transport: program}}
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(v.ctx, transport, nil))
	v.t.Cleanup(func() { _ = session.Close() })
	return agent{program, session}
}

// call wants the result, or "error: " and its text, to have some words.
func (a agent) call(tool, arguments, words string) gjson.Result {
	a.t.Helper()
	result := must(a.session.CallTool(a.ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		text = "error: " + text
	}
	if !strings.Contains(text, strings.TrimPrefix(words, "error: ")) || result.IsError != strings.HasPrefix(words, "error: ") {
		a.t.Errorf("%s %s gave %.600s, want %q", tool, arguments, text, words)
	}
	return gjson.Parse(text)
}

func manifests(kind, name, spec string) string {
	return fmt.Sprintf(`{"manifests":%q}`, manifestText(kind, name, spec))
}

func manifestText(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: nova.home.arpa/v1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec)
}

func TestAnAgentsTools(t *testing.T) {
	h := start(t, host.Options{})
	owner := h.person("owner")
	a := owner.agent(everyRight)

	// The manual's table is written apart from the tools, so that a mistake in either shows.
	manual, viewer := string(must(os.ReadFile("../../../../docs/agents.md"))), owner.agent(`"RIGHT_VIEW"`)
	for _, tool := range must(a.session.ListTools(h.ctx, nil)).Tools {
		_, tools, _ := strings.Cut(manual, "## Tools")
		_, row, _ := strings.Cut(tools, "`"+tool.Name+"`")
		if right := strings.Fields(strings.ReplaceAll(strings.Split(row, "|")[1], ";", ""))[0]; !strings.HasSuffix(tool.Description, fmt.Sprintf("%q.", right)) || tool.OutputSchema == nil {
			t.Errorf("%s says %q, want an output schema and the manual's right %s", tool.Name, tool.Description, right)
		}
	}
	viewer.call("doctor", `{}`, `error: lacks the right "configure"`)
	viewer.call("schema", `{"kind":"Zone"}`, `error: lacks the right "configure"`)
	viewer.call("say", `{"text":"lights on"}`, `error: lacks the right "control"`)
	viewer.call("journal", `{}`, `error: lacks the right "activity"`)
	viewer.call("status", `{}`, `"connected":true`)

	var paged []string
	for cursor := ""; len(paged) == 0 || cursor != ""; {
		page := a.call("state", fmt.Sprintf(`{"limit":7,"cursor":%q}`, cursor), "It is data")
		for _, id := range page.Get("devices.#.id").Array() {
			paged = append(paged, id.String())
		}
		cursor = page.Get("nextCursor").String()
	}
	if all := len(h.View().Now().Devices()); len(slices.Compact(slices.Clone(paged))) != all || len(paged) != all || all <= 7 {
		t.Errorf("the pages have %v, want each of %d devices once", paged, all)
	}
	a.call("state", `{"cursor":"abcd"}`, "error: the last response's nextCursor")
	a.call("state", `{"limit":201}`, "error: limit")
	a.call("state", `{"room":"kitchen"}`, "error: room")
	a.call("state", `{"zone":"moon"}`, "error: no zone")

	a.call("discover", `{"search":"front_door"}`, `"name":"lock.front-door"`)
	a.call("schema", `{"kind":"Zone","field":"presets.settings.capability"}`, `"type":"string"`)
	a.call("validate", manifests("Zone", "den", "{parnet: kitchen}"), "did you mean")
	a.call("apply", manifests("Zone", "den", "{parent: moon}"), "error: nothing was written")
	den := manifests("Zone", "den", "{parent: kitchen}")
	a.call("plan", den, `"written":false`)
	a.call("get", `{"kind":"Zone","name":"den"}`, "error: there is no Zone den")
	a.call("apply", strings.Replace(den, "{", `{"digest":"another",`, 1), "error: has changed since")
	a.call("apply", den, `"written":true`)
	a.call("get", `{"kind":"Zone"}`, `"parent":"kitchen"`)
	a.call("apply", `{"remove":[{"kind":"Zone","name":"den"}]}`, `"effect":"removed"`)

	a.call("act", `{"actions":[{"device":"light.kitchen-ceiling","capability":"brightness","value":37}]}`, `"verdict":"verified"`)
	a.call("act", `{"actions":[{"capability":"power","value":false}]}`, "error: name a device")
	h.wantPrincipal("light.kitchen-ceiling", "owner with token Agent")
	a.call("say", `{"text":"turn off the lights","zone":"kitchen"}`, `"verdict":"verified"`)
	a.call("journal", `{"cursor":"`+a.call("journal", `{"limit":1}`, "turn off the lights").Get("nextCursor").String()+`"}`, "37")

	unlock := `{"actions":[{"device":"lock.front-door","capability":"locked","value":false}]}`
	a.call("act", unlock, `"verdict":"needs_approval"`)
	asked := `{"id":"` + gjson.Get(owner.want("GET approvals", "", http.StatusOK, "CHANNEL_AGENT").body, "approvals.0.id").String() + `"}`
	a.want("POST approvals/approve", asked, http.StatusForbidden, "token")
	owner.want("POST approvals/approve", asked, http.StatusOK, "VERDICT_VERIFIED")

	id := a.call("add_reminder", `{"text":"descale the kettle","start":"2099-03-11T07:00"}`, "kettle").Get("reminder.id").String()
	a.call("reminders", `{}`, id)
	a.call("change_reminder", `{"id":"`+id+`","operation":"delete"}`, id)
	a.call("change_reminder", `{"id":"`+id+`","operation":"delete"}`, "error: no reminder")

	fact := a.call("remember", `{"text":"The spare key is with Sam"}`, "ORIGIN_AGENT").Get("memories.0.id").String()
	a.call("remember", `{"text":"Give distances in miles","kind":"lesson"}`, "KIND_LESSON")
	owner.want("POST memories", `{"drafts":[{"text":"My diary is in the attic","personal":true}]}`, http.StatusOK, "attic")
	viewer.call("facts", `{"question":"where is the spare key?"}`, "with Sam")
	viewer.call("facts", `{"question":"where is the spare key?","at":"March"}`, "error: write it like")
	if lessons, all := viewer.call("lessons", `{}`, "miles").Raw, a.call("memory", `{}`, "with Sam").Raw; strings.Contains(lessons, "Sam") || strings.Contains(all, "attic") {
		t.Errorf("got the lessons %s and the memories %s, want no fact among the first and nothing personal", lessons, all)
	}
	a.call("memory", `{"limit":1}`, `"nextCursor"`)
	a.call("forget", `{"ids":["`+fact+`"]}`, `"erased":1`)

	a.want("POST logout", "{}", http.StatusNoContent, "")
	if _, err := a.session.CallTool(h.ctx, &mcp.CallToolParams{Name: "status"}); err == nil {
		t.Error("a revoked token was answered")
	}
}

func TestATokensRiskyChangeWaitsForTheOwner(t *testing.T) {
	h := start(t, host.Options{}, [3]string{"Device", "gate", "{entity: light.kitchen_ceiling, risk: sensitive}"})
	owner, adult := h.person("owner"), h.person("adult")
	a := owner.agent(everyRight)
	propose := func(arguments string) string {
		t.Helper()
		return `{"id":"` + a.call("apply", arguments, `"state":"waiting"`).Get("proposal.id").String() + `"}`
	}
	written := func(words string) bool {
		return strings.Contains(owner.want("GET export", "", http.StatusOK, "").body, words)
	}

	lower := manifests("Device", "lock.front-door", "{risk: ordinary}")
	id := propose(lower)
	if again := propose(lower); again != id || written("ordinary") {
		t.Fatalf("asking again gave %s, want %s and nothing written", again, id)
	}
	owner.want("GET proposals", "", http.StatusOK, "Front Door no longer needs an adult's tap")
	a.want("POST proposals/approve", id, http.StatusForbidden, "token")
	adult.want("POST proposals/approve", id, http.StatusForbidden, "only an owner")
	adult.want("POST proposals/decline", id, http.StatusNotFound, "")
	owner.agent(everyRight).call("proposal", id, "error: no such proposal")
	owner.want("POST proposals/approve", id, http.StatusOK, "")
	a.call("proposal", strings.Replace(id, "{", `{"waitSeconds":50,`, 1), `"state":"applied"`)
	owner.want("POST proposals/approve", id, http.StatusNotFound, "no longer waits")
	if !written("ordinary") {
		t.Error("an approved change was not written")
	}

	id = propose(`{"remove":[{"kind":"Device","name":"gate"}]}`)
	owner.want("POST proposals/decline", id, http.StatusOK, "")
	owner.want("POST proposals/approve", id, http.StatusNotFound, "")
	a.call("proposal", id, `"state":"declined"`)

	importOf := func(name, spec string) string {
		return `{"content":"` + base64.StdEncoding.EncodeToString([]byte(manifestText("Person", name, spec))) + `"}`
	}
	id = propose(manifests("Person", "child", "{role: adult}"))
	owner.want("POST import", importOf("child", "{role: guest}"), http.StatusOK, "")
	owner.want("POST proposals/approve", id, http.StatusConflict, "has changed since")
	a.call("proposal", id, `"state":"outdated"`)

	a.want("POST import", importOf("mole", "{role: owner}"), http.StatusOK, "PROPOSAL_STATE_WAITING")
	a.want("POST resources", `{"edits":[{"kind":"Person","name":"vole","spec":{"role":"owner"}}]}`, http.StatusOK, "PROPOSAL_STATE_WAITING")
	if written("role: owner") || !written("sensitive") || !written("role: guest") {
		t.Error("a change was written that was not approved")
	}
	owner.want("POST purge", `{"person":"mole"}`, http.StatusOK, "agents had proposed")
	if left := owner.want("GET proposals", "", http.StatusOK, "vole").body; strings.Contains(left, "mole") {
		t.Errorf("after a purge the proposals are %s", left)
	}
}
