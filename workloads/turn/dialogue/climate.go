package dialogue

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/reply"
)

func (e *errand) climate(ctx context.Context, c *plan.Climate) {
	e.next.Memory = parse.Memory{}
	var changed, unchanged []string
	for _, zone := range c.Zones {
		sentences, did, err := e.controlZone(ctx, c.Op, zone)
		if e.failed(err) {
			return
		}
		if did {
			changed, e.undo.lasting = append(changed, sentences...), true
		} else {
			unchanged = append(unchanged, sentences...)
		}
	}
	if changed == nil {
		changed = unchanged
	}
	e.tell(changed...)
}

func (e *errand) controlZone(ctx context.Context, op plan.Op, zone string) (sentences []string, changed bool, err error) {
	if op == plan.OpResume {
		response, err := e.thermostats.ResumeControl(ctx, &climatev1.ResumeControlRequest{Zone: zone})
		return e.write.Resumed(response), response.GetWasSuspended(), err
	}
	response, err := e.thermostats.CancelOffTimer(ctx, &climatev1.CancelOffTimerRequest{Zone: zone})
	return []string{e.write.OffTimerCancelled(response)}, response.GetCancelled(), err
}

func (e *errand) thermostatsIn(ctx context.Context, zones []string) ([]*climatev1.Thermostat, error) {
	response, err := e.thermostats.ListThermostats(ctx, &climatev1.ListThermostatsRequest{})
	return slices.DeleteFunc(response.GetThermostats(), func(t *climatev1.Thermostat) bool { return !slices.Contains(zones, t.GetZone()) }), err
}

func (e *errand) reportThermostats(ctx context.Context, report *plan.Report) (sentences []string, err error) {
	thermostats, err := e.thermostatsIn(ctx, report.Zones)
	for _, thermostat := range thermostats[:min(len(thermostats), plan.MaxChoices)] {
		sentences = append(sentences, e.write.Thermostat(thermostat)...)
	}
	if err == nil && sentences == nil {
		err = unknown(e.write.Say("climate.none"))
	}
	return sentences, err
}

// tellHeld says so where a thermostat took a request, and cannot act on it yet.
func (e *errand) tellHeld(ctx context.Context, outcomes []*housev1.Outcome) {
	var zones []string
	for _, o := range outcomes {
		if device := e.view.Device(o.GetDevice()); plan.IsZoneThermostat(device) && reply.Succeeded(o) {
			zones = append(zones, device.GetZone())
		}
	}
	if zones == nil {
		return
	}
	thermostats, _ := e.thermostatsIn(ctx, zones)
	for _, thermostat := range thermostats {
		e.tell(e.write.Held(thermostat))
	}
}

// switchesOffZones reports whether all that a step does is to switch off thermostats of Nova's own.
func (e *errand) switchesOffZones(step plan.Step) bool {
	return !slices.ContainsFunc(step.Actions, func(a plan.Action) bool {
		return !plan.IsZoneThermostat(e.view.Device(a.Device)) || a.Capability != house.Power || a.Value.GetOn()
	})
}

// setOffTimers is for a step that switchesOffZones. A delayed command is sent once, whereas an
// off-timer insists until the equipment reports that it is off.
func (e *errand) setOffTimers(ctx context.Context, step plan.Step, delay time.Duration) bool {
	for _, a := range step.Actions {
		zone := e.view.Device(a.Device).GetZone()
		request := &climatev1.SetOffTimerRequest{RequestId: e.requestID(), Zone: zone, Delay: durationpb.New(max(delay.Round(time.Second), time.Second))}
		if _, err := e.thermostats.SetOffTimer(ctx, request); e.failed(err) {
			return false
		}
		e.undo.later(func(ctx context.Context, e *errand) string {
			if sentences, cancelled, err := e.controlZone(ctx, plan.OpCancel, zone); !e.failed(err) && cancelled {
				return sentences[0]
			}
			return ""
		})
	}
	e.tell(e.write.Delayed(step, delay))
	return true
}
