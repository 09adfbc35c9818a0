package host_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/simhouse"
)

func (v *visitor) say(text, words string) {
	v.t.Helper()
	v.want("POST say", fmt.Sprintf(`{"text":%q,"zone":"hall"}`, text), http.StatusOK, words)
}

func TestAGarageThatIsOneWayByVoiceOnlyCloses(t *testing.T) {
	home := simhouse.Demo()
	// With a light there too, Nova would first ask which is meant.
	home.Entities = slices.DeleteFunc(home.Entities, func(e simhouse.Entity) bool { return e.EntityID == "light.garage" })
	door := &home.Entities[slices.IndexFunc(home.Entities, func(e simhouse.Entity) bool { return e.EntityID == "cover.garage_door" })]
	door.TravelSeconds = 0
	for _, risk := range []string{"sensitive", "ordinary"} {
		door.Attributes = simhouse.Attributes{"device_class": "garage", "supported_features": 15, "current_position": 0}
		h := startAbove(t, home, host.Options{}, [3]string{"Device", "garage", "{entity: cover.garage_door, oneWayByVoice: true, spoken: true, risk: " + risk + "}"})
		owner := h.person("owner")
		for _, text := range []string{"open the garage", "toggle the garage", "set the garage to 50 percent", "open the garage door in five minutes"} {
			owner.say(text, "by voice it can only be closed")
		}
		if waiting := owner.want("GET approvals", "", http.StatusOK, ""); strings.Contains(waiting.body, "garage") {
			t.Errorf("a tap was offered: %s", waiting.body)
		}
		owner.say("is the garage door closed", "is closed")
		owner.set("garage", "open", true, "TAPPED", "VERDICT_VERIFIED")
		owner.say("close the garage", "Closed the Garage Door.")
		owner.say("undo that", "by voice it can only be closed")
	}
}

func TestAChildsWordsWaitForAnAdultOnAnotherDevice(t *testing.T) {
	h := start(t, host.Options{}, [3]string{"Device", "door", "{entity: lock.front_door, spoken: true}"})
	child, adult := h.person("child"), h.person("adult")
	child.say("unlock the front door for five minutes", "Tap it on the panel. I'll lock the Front Door in 5 minutes.")
	child.await("GET presence", "STATE_NEEDS_YOU", true)
	if seen := child.want("GET approvals", "", http.StatusOK, "Front Door"); strings.Contains(seen.body, "askedBy") {
		t.Errorf("a child was told who asked: %s", seen.body)
	}
	var waiting struct {
		Approvals []struct {
			ID string `json:"id"`
		} `json:"approvals"`
	}
	must(0, json.Unmarshal([]byte(adult.want("GET approvals", "", http.StatusOK, "Zoë").body), &waiting))
	tap := fmt.Sprintf(`{"id":%q}`, waiting.Approvals[0].ID)
	child.want("POST approvals/approve", tap, http.StatusForbidden, "only an adult")
	adult.want("POST approvals/approve", tap, http.StatusOK, "VERDICT_VERIFIED")
	adult.want("POST approvals/approve", tap, http.StatusNotFound, "no longer waits")
	adult.want("GET activity", "", http.StatusOK, "Zoë, by typing, approved by Adult")
}

func TestLimitsAndGrantsBindEveryWayIn(t *testing.T) {
	const limited = "{role: child, limits: {zones: [bedroom]}%s}"
	h := start(t, host.Options{},
		[3]string{"Person", "kit", fmt.Sprintf(limited, ", grants: [{name: School, capability: locked, devices: [door]}]")},
		[3]string{"Device", "door", "{entity: lock.front_door, spoken: true}"},
		[3]string{"Routine", "bright", "{steps: [{set: {device: light.garage, capability: power, value: true}}]}"})
	kit := h.person("kit")
	kit.set("light.bedroom-ceiling", "power", true, "TOUCHED", "VERDICT_VERIFIED")
	kit.set("light.garage", "power", true, "TAPPED", "outside your rooms")
	kit.token(`"RIGHT_CONTROL"`).set("light.garage", "power", true, "TAPPED", "outside your rooms")
	kit.say("turn on the garage light", "outside your rooms")
	for _, run := range []func(){
		func() { kit.want("POST routines/run", `{"name":"bright"}`, http.StatusOK, "") },
		func() { kit.say("start the bright routine", "Bright") },
		func() { kit.say("turn on the garage light in one second", "I'll") },
	} {
		latest := func() []*housev1.Change {
			return must(housev1.NewHouseServiceClient(h.Home).ListChanges(h.ctx, &housev1.ListChangesRequest{Device: "light.garage"})).GetChanges()
		}
		before := len(latest())
		for run(); len(latest()) == before; {
			time.Sleep(20 * time.Millisecond)
		}
		if got := latest()[0].GetOutcome(); got.GetReason() != "it is outside your rooms" {
			t.Errorf("got %v, want a refusal", got)
		}
		h.person("owner").want("POST routines/cancel", `{"name":"bright"}`, http.StatusOK, "")
	}

	kit.say("unlock the front door", "I need approval")
	kit.set("door", "locked", false, "TOUCHED", "only once it is confirmed")
	program := kit.token(`"RIGHT_CONTROL"`)
	for _, assurance := range []string{"UNSPECIFIED", "CONFIRMED", "TAPPED"} {
		program.set("door", "locked", false, assurance, "VERDICT_NEEDS_APPROVAL")
	}
	kit.set("door", "locked", false, "TAPPED", "VERDICT_VERIFIED")
	h.declare("Person", "kit", fmt.Sprintf(limited, ", displayName: Revoked"))
	kit.await("GET session", "Revoked", true)
	kit.set("door", "locked", false, "TAPPED", "outside your rooms")
}
