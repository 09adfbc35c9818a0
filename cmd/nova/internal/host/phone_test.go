package host_test

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
)

const phoneRights = `"RIGHT_VIEW","RIGHT_CONTROL"`

func startForPhones(t *testing.T, more ...[3]string) *household {
	return start(t, host.Options{}, append(more,
		[3]string{"Person", "sam", "{role: adult, displayName: Sam}"},
		[3]string{"Routine", "tea-break", "{displayName: Tea break, triggers: [{shortcut: {}}], steps: [{wait: 1h}]}"},
		[3]string{"Routine", "homecoming", "{displayName: Homecoming, triggers: [{arrives: {}}], steps: [{wait: 1h}]}"},
	)...)
}

func TestThePhoneExamplesInTheDocsGiveTheirAnswers(t *testing.T) {
	phone := startForPhones(t).person("sam").token(phoneRights)
	examples := regexp.MustCompile(`(?m)^(curl .*)\n# (.*)$`).FindAllStringSubmatch(string(must(os.ReadFile("../../../../docs/phones.md"))), -1)
	if len(examples) < 5 {
		t.Fatalf("found %d examples, want one for each route", len(examples))
	}
	for _, example := range examples {
		shell := exec.CommandContext(t.Context(), "sh", "-c", example[1])
		shell.Env = []string{"PATH=" + os.Getenv("PATH"), "phone=" + phone.page + "/api/v1/phone", "auth=Authorization: " + phone.header.Get("Authorization")}
		if got, err := shell.Output(); err != nil || strings.TrimSpace(string(got)) != example[2] {
			t.Errorf("%s gave %q (%v), want %q", example[1], got, err, example[2])
		}
	}
}

func TestAPhoneIsUnderstoodHoweverItWrites(t *testing.T) {
	phone := startForPhones(t, [3]string{"Zone", "kitchen", `{aliases: ["Mum's room"]}`}).person("sam").token(phoneRights)
	phone.want("POST phone/zone", `{"zone":"kitchen","brightness":40}`, http.StatusOK, "In Kitchen, the brightness is 40 percent.")
	for _, request := range [][3]string{
		{"phone/zone", `{"Zone":" The Kitchen. ","brightness":"40","preset":"","power":null}`, "application/x-www-form-urlencoded"},
		{"phone/zone/", "\ufeff{“zone”: “Mum’s room”, “brightness”: “40 %”}\r\n", "text/plain"},
		{"/phone//zone", "zone=Mum%E2%80%99s+room&brightness=40%", ""},
		{"phone/zone?zone=kitchen&brightness=40,0", "", "application/json"},
		{"phone/Zone/Kitchen/?brightness=40", "{}", ""},
		{"phone/zone?brightness=40", "“kitchen”", "text/plain"},
		{"phone/zone/kitchen", "--b\r\nContent-Disposition: form-data; name=\"brightness\"\r\n\r\n40\r\n--b--\r\n", "multipart/form-data; boundary=b"},
	} {
		phone.header.Set("Content-Type", request[2])
		phone.want("POST "+request[0], request[1], http.StatusOK, "In Kitchen, the brightness is already 40 percent.")
	}
}

func TestEveryRefusalOfAPhoneCanBeSpoken(t *testing.T) {
	h := startForPhones(t)
	sam := h.person("sam")
	phone, revoked := sam.token(phoneRights), h.stranger()
	revoked.header.Set("Authorization", "Bearer nova_old")
	spoken := regexp.MustCompile("^[A-Z][^{}`_]*[.?]\n$")
	for _, test := range []struct {
		from        *visitor
		route, body string
		code        int
		words       string
	}{
		{h.stranger(), "POST phone/leave", "", 401, "no token"},
		{revoked, "POST phone/leave", "", 401, "Make a new one"},
		{sam, "POST phone/leave", "", 403, "no token"},
		{sam.token(`"RIGHT_VIEW"`), "POST phone/leave", "", 403, "not allowed"},
		{phone, "POST phone", "", 404, "address is wrong"},
		{phone, "GET phone/leave", "", 405, "POST"},
		{phone, "POST phone/say", strings.Repeat("a", 2<<16), 413, "too long"},
		{phone, "POST phone/say", "", 400, "any words"},
		{phone, "POST phone/say", `{"text":"hello"`, 400, "can't read"},
		{phone, "POST phone/routine", "name=Tee", 404, "Tee"},
		{phone, "POST phone/routine", "name=Homecoming", 400, "Homecoming"},
		{phone, "POST phone/arrive", "person=adult", 403, ""},
		{phone, "POST phone/zone", "zone=&power=off", 400, "Which room"},
		{phone, "POST phone/zone", "zone=%room&power=off", 400, "variable room has no value"},
		{phone, "POST phone/zone", "zone=moon&power=off", 404, "no room called moon"},
		{phone, "POST phone/zone", "zone=kitchen&brightnes=5", 400, "field brightnes"},
		{phone, "POST phone/zone", "zone=kitchen&brightness=NaN", 400, "0 to 100"},
		{phone, "POST phone/zone", "zone=kitchen&preset=Disco", 404, "Bright"},
		{phone, "POST phone/zone?zone=hall", "zone=kitchen&power=on", 400, "two different values"},
		{phone, "POST phone/zone", "zone=house&temperature=20F", 400, "°C"},
	} {
		if got := test.from.want(test.route, test.body, test.code, test.words); !spoken.MatchString(got.body) {
			t.Errorf("%s %.40s gave %q, want plain sentences", test.route, test.body, got.body)
		}
	}
}

func TestAPhonesRetryActsOnce(t *testing.T) {
	h := startForPhones(t)
	phone, other := h.person("sam").token(phoneRights), h.person("adult").token(phoneRights)
	const on, off = "zone=kitchen&power=on&request_id=1", "zone=kitchen&power=off"
	phone.want("POST phone/zone", on, http.StatusOK, "the lights are on")
	phone.want("POST phone/say?requestId=1", "turn on the kitchen lights", http.StatusOK, "")
	phone.want("POST phone/zone", off, http.StatusOK, "the lights are off")
	phone.want("POST phone/zone", on, http.StatusOK, "I had that request before")
	phone.want("POST phone/say?requestId=1", "turn on the kitchen lights", http.StatusOK, "")
	phone.want("POST phone/zone", off, http.StatusOK, "already off")
	other.want("POST phone/zone", on, http.StatusOK, "In Kitchen, the lights are on")

	phone.want("POST phone/routine/tea-break?request_id=1", "", http.StatusOK, "Starting Tea break")
	phone.want("POST phone/arrive?request_id=1", "", http.StatusOK, "Starting Homecoming")
	phone.want("POST phone/leave", "", http.StatusOK, "Goodbye")
	phone.want("POST routines/cancel", `{"all":true}`, http.StatusOK, "")
	phone.want("POST phone/routine/tea-break?request_id=1", "", http.StatusOK, "was cancelled")
	phone.want("POST phone/arrive?request_id=1", "", http.StatusOK, "Welcome home")
	phone.want("GET routines/runs?running=true", "", http.StatusOK, "{}")
}

func TestAPhoneIsNeverAnApprovingTap(t *testing.T) {
	h := startForPhones(t, [3]string{"Device", "lamp", "{entity: light.kitchen_ceiling, risk: sensitive}"})
	phone := h.person("owner").token("1,2,3,4,5,6")
	phone.header.Set("Accept", "application/json")
	got := phone.want("POST phone/zone", "zone=kitchen&brightness=7", http.StatusOK, `"ok":false`).field("speech")
	if !strings.HasPrefix(got, "An adult has to approve") || !strings.HasSuffix(got, "The rest is done.") {
		t.Errorf("got %q, want it to ask for approval and claim only the rest", got)
	}
	phone.want("POST phone/say", "unlock the front door", http.StatusOK, `"ok":false`)
	for _, change := range must(housev1.NewHouseServiceClient(h.Home).ListChanges(h.ctx, &housev1.ListChangesRequest{})).GetChanges() {
		outcome := change.GetOutcome()
		if sensitive := outcome.GetDevice() == "lamp" || outcome.GetCapability() == "locked"; sensitive != (outcome.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL) {
			t.Errorf("the journal has %v", change)
		}
	}
}
