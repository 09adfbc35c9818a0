package health_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/health"
)

func sensor(entity, name, class, unit string, value *housev1.Value) *housev1.Device {
	kind, _, _ := strings.Cut(entity, ".")
	return &housev1.Device{
		Id: entity, EntityId: entity, Name: name, Kind: kind, Class: class,
		Capabilities: []*housev1.Capability{{Name: house.Reading, Unit: unit, Value: value}},
	}
}

// report has a line for each check. Every detail that only an adult may see holds the word "private".
func report(t *testing.T, up bool, answersIn time.Duration, devices ...*housev1.Device) (lines string) {
	synctest.Test(t, func(t *testing.T) {
		service := &health.Service{
			House: func() *house.House { return house.New(nil, devices, &housev1.Link{Up: up, Problem: "private"}) },
			Ping: func(ctx context.Context) error {
				select {
				case <-time.After(answersIn):
				case <-ctx.Done():
				}
				return ctx.Err()
			},
			Verdicts: func() []*resourcesv1.Verdict {
				return []*resourcesv1.Verdict{{Kind: "Zone", Name: "hall"}, {Kind: "Satellite", Name: "back-door", Reason: "Disconnected", Message: "private"}}
			},
			Machines: func(context.Context) *workspacev1.GetMachinesResponse {
				return &workspacev1.GetMachinesResponse{
					Engines: []*workspacev1.Engine{{Role: "synthesis", Active: true, Answering: true, Place: "private", Model: "private"}, {Role: "language"}},
					Hosts: []*workspacev1.Host{{
						Name: "attic", Cores: 4, Load: new(1.0), Problems: []string{"Little disk is free."},
						Memory: &workspacev1.Space{TotalMib: 4096, UsedMib: new(uint32(1024))}, Disk: &workspacev1.Space{TotalMib: 8192},
					}},
				}
			},
		}
		response, err := service.GetHealth(t.Context(), nil)
		if err != nil || strings.Contains(response.String(), "private") {
			t.Errorf("got %v, %v; want nothing private", response, err)
		}
		for _, check := range response.GetChecks() {
			lines += fmt.Sprintf("%s %s: %s", strings.TrimPrefix(check.GetLevel().String(), "LEVEL_"), check.GetName(), check.GetSummary())
			for _, figure := range check.GetFigures() {
				lines += fmt.Sprintf(" [%s %s]", figure.GetLabel(), figure.GetText())
			}
			lines += "\n"
		}
	})
	return lines
}

func TestTheWorstComesFirst(t *testing.T) {
	const want = `DOWN Back door satellite: Not connected. Check its power and its network.
STRAINED attic: Little disk is free. [Load 25%] [Memory 1.0 GiB of 4.0 GiB] [Disk 8.0 GiB]
WELL Home Assistant: Connected. [Answers in 12 ms]
WELL Speaking: Answering.
`
	plug := sensor("binary_sensor.sleeping_room_plug", "Swan plug", "connectivity", "", house.On(false))
	if got := report(t, true, 12*time.Millisecond, plug); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTheLinkAndTheNetworkAreJudgedByWhatIsKnown(t *testing.T) {
	wan := func(value *housev1.Value) *housev1.Device {
		return sensor("binary_sensor.archer_wan_status", "Line", "connectivity", "", value)
	}
	ping := func(ms float64) *housev1.Device {
		return sensor("sensor.1_1_1_1_round_trip_time", "Round trip", "duration", "ms", house.Number(ms))
	}
	for want, got := range map[string]string{
		"STRAINED Home Assistant: Connected, but slow":              report(t, true, time.Second),
		"DOWN Home Assistant: Connected, but not answering":         report(t, true, time.Minute),
		"DOWN Home Assistant: Not connected":                        report(t, false, 0),
		"UNKNOWN Internet and router: Not known":                    report(t, false, 0, wan(house.On(true))),
		"UNKNOWN Internet and router: Home Assistant has no":        report(t, true, 0, wan(nil)),
		"DOWN Internet and router: Disconnected: Line.":             report(t, true, 0, wan(house.On(false)), ping(9)),
		"STRAINED Internet and router: Slow":                        report(t, true, 0, wan(house.On(true)), ping(450)),
		"WELL Internet and router: Working when last measured. [Ro": report(t, true, 0, ping(9)),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got\n%swant %q", got, want)
		}
	}
}
