package host_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
)

// Who may use a route. "pin" is a wall panel with an adult's PIN in force; "viewer" and "agent" are
// the owner's tokens, with only the right to view and with every right.
const (
	owners      = "owner"
	ownAdults   = owners + " adult"
	people      = ownAdults + " child guest"
	adults      = ownAdults + " pin agent"
	controllers = adults + " child guest panel"
	signedIn    = controllers + " viewer"
	anyone      = signedIn + " stranger"
)

// admitted is written apart from the options in api/proto, so that a mistake there shows.
var admitted = map[string]string{
	"GET login":          anyone,
	"POST login":         anyone,
	"POST pairing/start": anyone,
	"POST pairing/check": anyone,

	"GET session":  signedIn,
	"POST logout":  signedIn,
	"GET house":    signedIn,
	"GET status":   signedIn,
	"GET events":   signedIn,
	"GET screens":  signedIn,
	"GET presence": signedIn,
	"GET apps":     signedIn,

	"POST execute":    controllers,
	"POST say":        controllers,
	"POST say/stream": controllers,
	"GET talk":        controllers,
	"POST due/cancel": controllers,
	"POST moods":      controllers,
	"POST moods/end":  controllers,

	"GET approvals":          signedIn,
	"POST approvals/decline": controllers,
	"POST approvals/approve": ownAdults + " pin",

	"GET activity":   adults,
	"GET resources":  adults,
	"POST resources": adults,
	"GET schemas":    adults,
	"POST import":    adults,
	"GET export":     adults,
	"GET doubts":     adults,
	"GET machines":   adults,

	"GET proposals":          adults,
	"GET proposals/{id}":     adults,
	"POST proposals/decline": adults,
	"POST proposals/approve": owners,
	"POST mcp":               "viewer agent",
	"GET doctor":             adults,

	"POST panel/unlock": "panel pin",
	"POST panel/lock":   "panel pin",

	"GET account":              people,
	"POST account/password":    people,
	"POST sessions/revoke":     people,
	"POST sessions/revoke-all": people,
	"POST apps/open":           people,
	"POST tokens":              ownAdults + " child",
	"POST account/pin":         ownAdults,
	"GET accounts":             ownAdults,
	"POST pairing/approve":     ownAdults,
	"POST links":               owners,
	"POST accounts/unlock":     owners,
	"POST accounts/reset":      owners,

	// Only a pass opens an app, as apps_test.go shows. No session does, whatever its role.
	"GET forward-auth/{app}": "",
	"GET auth-request/{app}": "",
}

// servedRoutes reads every route under /api/v1 from where it is declared.
func servedRoutes() (routes []string) {
	declaration := regexp.MustCompile(`(?i)\b(get|post|put|patch|delete):? /api/v1/([^\s"]+)`)
	for _, file := range slices.Concat(
		must(filepath.Glob("../../../../api/proto/nova/*/v1/routes.yaml")), must(filepath.Glob("../../../../workloads/dashboard/*.go")),
	) {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		for _, found := range declaration.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1) {
			routes = append(routes, strings.ToUpper(found[1])+" "+found[2])
		}
	}
	return routes
}

func TestEveryRouteRefusesTheWrongRole(t *testing.T) {
	for _, more := range []map[string]string{integrationRoutes, voiceRoutes, documentRoutes, routineRoutes, climateRoutes, reminderRoutes, calendarRoutes, channelRoutes, energyRoutes, cameraRoutes, weatherRoutes, muteRoutes, memoryRoutes, speakerRoutes, alertRoutes} {
		maps.Copy(admitted, more)
	}
	maps.Copy(admitted, taskRoutes)
	served := servedRoutes()
	for _, route := range served {
		if _, listed := admitted[route]; !listed {
			t.Errorf("%s is missing from admitted; say who may use it", route)
		}
	}
	h := start(t, host.Options{})
	h.person("adult").want("POST account/pin", `{"pin":"`+adultPIN+`"}`, http.StatusOK, "")
	visitors := map[string]func() *visitor{
		"stranger": h.stranger,
		"guest":    func() *visitor { return h.person("guest") },
		"child":    func() *visitor { return h.person("child") },
		"adult":    func() *visitor { return h.person("adult") },
		"owner":    func() *visitor { return h.person("owner") },
		"panel":    h.panel,
		"pin":      func() *visitor { return h.panel().withPIN() },
		"viewer":   func() *visitor { return h.person("owner").token(`"RIGHT_VIEW"`) },
		"agent":    func() *visitor { return h.person("owner").token("1,2,3,4,5,6") },
	}
	// These end the session or change its rights, so each needs a visitor of its own.
	disturbing := []string{"POST logout", "POST sessions/revoke-all", "POST panel/lock"}
	for name, arrive := range visitors {
		v := arrive()
		for route, who := range admitted {
			if !slices.Contains(served, route) {
				t.Fatalf("%s is in admitted, and is not served", route)
			}
			want := http.StatusForbidden
			if slices.Contains(strings.Fields(who), name) {
				want = http.StatusOK
			} else if name == "stranger" && who != "" {
				want = http.StatusUnauthorized
			}
			if got, words := v.try(route); got != want {
				t.Errorf("%s as %s gave %d %.200q, want %d", route, name, got, words, want)
			}
			if slices.Contains(disturbing, route) {
				v = arrive()
			}
		}
	}
}

// try counts a complaint about the request as 200, since the visitor got past the door to hear it.
func (v *visitor) try(route string) (int, string) {
	if route == "GET talk" {
		return v.tryTalk()
	}
	body := "{}"
	if route == "POST account/pin" {
		body = `{"pin":"short"}`
	}
	response := v.open(strings.Replace(route, "{app}", "photos", 1), body)
	defer response.Body.Close()
	code, opening := response.StatusCode, make([]byte, 200)
	length, _ := io.ReadAtLeast(response.Body, opening, 32)
	words := string(opening[:length])
	if code >= http.StatusBadRequest && response.Header.Get("Nova-Error") == "" && !strings.Contains(words, `"reason"`) {
		v.t.Errorf("%s gave %d with no reason: %s", route, code, words)
	}
	if code == http.StatusNoContent || route == "POST mcp" && code == http.StatusUnsupportedMediaType || code == http.StatusBadRequest || code == http.StatusNotFound && !strings.Contains(words, "no route") {
		code = http.StatusOK
	}
	return code, words
}

func (v *visitor) tryTalk() (int, string) {
	//nolint:bodyclose // The library closes it.
	socket, response, err := websocket.Dial(v.ctx, v.page+"/api/v1/talk", &websocket.DialOptions{HTTPClient: v.client, HTTPHeader: v.header})
	if err != nil {
		return response.StatusCode, err.Error()
	}
	defer func() { _ = socket.CloseNow() }()
	hello := &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Hello{Hello: &satellitev1.Hello{ProtocolVersion: 1}}}
	_ = socket.Write(v.ctx, websocket.MessageBinary, must(proto.Marshal(hello)))
	switch _, _, err := socket.Read(v.ctx); {
	case err == nil:
		return http.StatusOK, ""
	case websocket.CloseStatus(err) == 4000+websocket.StatusCode(codes.PermissionDenied):
		return http.StatusForbidden, err.Error()
	default:
		return 0, err.Error()
	}
}

func (v *visitor) set(device, capability string, on bool, assurance, verdict string) {
	v.t.Helper()
	v.want("POST execute", fmt.Sprintf(`{"requestId":%q,"principal":"owner","assurance":"ASSURANCE_%s","actions":[{"device":%q,"capability":%q,"value":{"on":%v}}]}`,
		rand.Text(), assurance, device, capability, on), http.StatusOK, verdict)
}

func (h *household) wantPrincipal(device, want string) {
	h.t.Helper()
	changes := must(housev1.NewHouseServiceClient(h.Home).ListChanges(h.ctx, &housev1.ListChangesRequest{Device: device})).GetChanges()
	if len(changes) == 0 || changes[0].GetPrincipal() != want {
		h.t.Errorf("the journal has %v for %s, want the newest by %q", changes, device, want)
	}
}

func TestOnlyAnAdultsTapUnlocksAndTheJournalSaysWhose(t *testing.T) {
	const door = "door"
	h := start(t, host.Options{},
		[3]string{"Device", door, "{entity: lock.front_door}"}, [3]string{"Device", "unspoken", "{entity: light.kitchen_ceiling, spoken: false}"})
	adult, panel := h.person("adult"), h.panel()
	adult.want("POST account/pin", `{"pin":"`+adultPIN+`"}`, http.StatusOK, "")
	on := false
	for principal, v := range map[string]*visitor{
		"child": h.person("child"), "guest": h.person("guest"), "panel hall": panel, "adult with token Agent": adult.token(`"RIGHT_CONTROL"`),
	} {
		for _, assurance := range []string{"UNSPECIFIED", "TAPPED", "TOUCHED"} {
			v.set(door, "locked", false, assurance, "VERDICT_NEEDS_APPROVAL")
		}
		on = !on
		v.set("unspoken", "power", on, "UNSPECIFIED", "VERDICT_VERIFIED")
		h.wantPrincipal("unspoken", principal)
	}
	adult.set(door, "locked", false, "TOUCHED", "VERDICT_NEEDS_APPROVAL")
	panel.withPIN().set(door, "locked", false, "TAPPED", "VERDICT_VERIFIED")
	h.wantPrincipal(door, "adult at panel hall")
	panel.want("POST panel/lock", "{}", http.StatusOK, "")
	panel.set(door, "locked", true, "TAPPED", "VERDICT_VERIFIED")
	panel.set(door, "locked", false, "TAPPED", "VERDICT_NEEDS_APPROVAL")
}

func TestOnlyAnOwnerReachesAnothersAccount(t *testing.T) {
	h := start(t, host.Options{})
	owner, adult, child, panel := h.person("owner"), h.person("adult"), h.person("child"), h.panel()
	idOf := func(v *visitor) string {
		return `{"id":"` + v.want("GET session", "", http.StatusOK, "").field("id") + `"}`
	}
	adult.want("GET account?person=child", "", http.StatusForbidden, "only an owner")
	adult.want("POST sessions/revoke-all", `{"person":"child"}`, http.StatusForbidden, "only an owner")
	adult.want("POST sessions/revoke", idOf(child), http.StatusForbidden, "only an owner")
	adult.want("POST tokens", `{"person":"owner","name":"Agent","rights":[1]}`, http.StatusForbidden, "only an owner")
	child.want("POST sessions/revoke", idOf(panel), http.StatusForbidden, "only an adult")
	if listed := adult.want("GET accounts", "", http.StatusOK, "Hall"); strings.Contains(listed.body, "child") {
		t.Errorf("an adult was shown %s, want the panels alone", listed.body)
	}
	for revoker, revoked := range map[*visitor]*visitor{adult: panel, owner: child} {
		wantEnd := revoked.watch()
		revoker.want("POST sessions/revoke", idOf(revoked), http.StatusOK, "")
		wantEnd("16")
	}
}

func TestAChangeOfRoleReachesOpenStreamsAndTokens(t *testing.T) {
	h := start(t, host.Options{})
	adult := h.person("adult")
	agent := adult.token(`"RIGHT_VIEW","RIGHT_CONFIGURE"`)
	agent.want("GET export", "", http.StatusOK, "")

	wantEnd := adult.watch()
	h.declare("Person", "adult", "{role: child}")
	wantEnd("10")
	adult.want("GET export", "", http.StatusForbidden, "only an adult")
	agent.want("GET export", "", http.StatusForbidden, "configure")

	wantEnd, wantAgentEnd := adult.watch(), agent.watch()
	if err := os.Remove(filepath.Join(h.manifests, "adult.yaml")); err != nil {
		t.Fatal(err)
	}
	wantEnd("16")
	wantAgentEnd("16")
	agent.want("GET house", "", http.StatusUnauthorized, "revoked")
}

func TestAnAdultCannotMakeThemselvesAnOwner(t *testing.T) {
	h := start(t, host.Options{})
	manifest := "apiVersion: nova.home.arpa/v1\nkind: Person\nmetadata: {name: adult}\nspec: {role: owner}"
	promotion := `{"content":"` + base64.StdEncoding.EncodeToString([]byte(manifest)) + `"}`
	h.person("adult").want("POST import", promotion, http.StatusForbidden, "owner")
	h.person("owner").want("POST import", promotion, http.StatusOK, "")
}
