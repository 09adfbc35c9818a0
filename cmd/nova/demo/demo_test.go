package demo

import (
	"io"
	"net/http"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/simhouse"
)

func TestTheVisitorIsSignedInToAHouseholdWithoutMistakes(t *testing.T) {
	d, err := Start(t.Context(), t.TempDir(), "Mars/Olympus_Mons")
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	response, err := d.Request(t.Context(), http.MethodGet, "api/v1/status", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	var status householdv1.GetStatusResponse
	if err := protojson.Unmarshal(body, &status); err != nil || !status.GetLink().GetUp() {
		t.Fatalf("got %s %s, want the status of a connected house", response.Status, body)
	}
	if len(status.GetProblems()) > 0 {
		t.Errorf("household.yaml was refused: %v", status.GetProblems())
	}
	judged := map[string]bool{}
	for _, verdict := range status.GetVerdicts() {
		if judged[verdict.GetName()] = true; !verdict.GetReady() {
			t.Errorf("%s %s does not work: %s", verdict.GetKind(), verdict.GetName(), verdict.GetMessage())
		}
	}
	if !judged["living-room"] {
		t.Errorf("household.yaml was not read; got verdicts on %v", judged)
	}
}

func TestTheRoomFollowsItsThermostatAndTheMeterItsPlug(t *testing.T) {
	house := simhouse.New(simhouse.Demo())
	life := life{house: house}
	house.Set(thermostat, "", simhouse.Attributes{"temperature": 21, "current_temperature": 20.5})
	house.Set(freezer, "off", nil)
	for _, step := range []struct {
		beats   int
		degrees float64
		action  string
	}{{2, 20.7, "heating"}, {20, 21, "idle"}} {
		for range step.beats {
			life.beat()
		}
		if got := house.States()[thermostat].Attributes; got["current_temperature"] != step.degrees || got["hvac_action"] != step.action {
			t.Errorf("after %d beats got %v, want %v and %s", life.beats, got, step.degrees, step.action)
		}
	}
	if got := house.States()[freezerPower].State; got != "0" {
		t.Errorf("an unplugged freezer draws %s W, want 0", got)
	}
}

func TestNobodyPutsOutTheVisitorsLight(t *testing.T) {
	house := simhouse.New(simhouse.Demo())
	life := life{house: house}
	beatsLit := func() (lit int) {
		for range beatsInRound {
			if life.beat(); house.States()[bathroomLight].State == "on" {
				lit++
			}
		}
		return lit
	}
	if got := beatsLit(); got == 0 || house.States()[bathroomLight].State != "off" {
		t.Errorf("left alone, the light was on for %d beats and ended %s; want it on and then off", got, house.States()[bathroomLight].State)
	}
	house.Set(bathroomLight, "on", nil)
	if got := beatsLit(); got != beatsInRound {
		t.Errorf("the visitor's light was on for %d beats, want all %d", got, beatsInRound)
	}
}
