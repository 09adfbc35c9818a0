package host_test

import (
	"net/http"
	"strings"
	"testing"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/simhouse"
)

func TestALeakRunsItsRoutineThroughTheGate(t *testing.T) {
	h := newHousehold(t)
	h.declare("Routine", "dry-out", "{displayName: Dry out, steps: [{set: {device: fan.extractor, capability: power, value: true}}]}")
	h.declare("Household", "home", "{alerts: {watches: [{name: waterLeak, routine: dry-out}]}}")
	simulated, called := simhouse.New(simhouse.Demo()), make(chan simhouse.Call, 8)
	simulated.OnCall(func(call simhouse.Call) { called <- call })
	h.startWith(simulated, host.Options{})
	watch := must(judgementv1.NewJudgementServiceClient(h.Home).Watch(h.ctx, &judgementv1.WatchRequest{}))

	simulated.Set("binary_sensor.kitchen_leak", "on", nil)
	var alerts []*judgementv1.Alert
	for len(alerts) == 0 {
		alerts = must(watch.Recv()).GetAlerts()
	}
	if done := strings.Join(alerts[0].GetDone(), " "); done != "The routine Dry out has been started." {
		t.Fatalf("the alert is %v", alerts[0])
	}
	for call := <-called; call.Domain != "fan"; {
		call = <-called
	}
	owner := h.person("owner")
	owner.token("1,2").want("POST alerts/dismiss", `{"id":"`+alerts[0].GetId()+`"}`, http.StatusBadRequest, "please look")
	owner.want("GET routines/runs", "", http.StatusOK, "By an alert")
	owner.want("POST say", `{"text":"morning summary"}`, http.StatusOK, "One thing needs a look. Water detected: Kitchen.")
	owner.want("POST say", `{"text":"good catch"}`, http.StatusOK, "marked this one right")
	owner.want("GET alerts/sources", "", http.StatusOK, `"marked"`)
	owner.want("POST say", `{"text":"do not disturb for two hours"}`, http.StatusOK, "I'll keep alerts back until")
	owner.want("POST say", `{"text":"turn off quiet mode"}`, http.StatusOK, "Quiet mode is off.")
}
