package dialogue

import (
	"context"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// reversal is what takes a turn back.
type reversal struct {
	actions []plan.Action
	// timers holds the ids of the timers, alarms and delayed commands that the turn set.
	timers []string
	// calls take back the rest. Each returns what to say of it, or nothing.
	calls []func(context.Context, *errand) string
	// lasting says that the turn did something that cannot be taken back.
	lasting bool
	held    map[[2]string]bool
}

func (r *reversal) empty() bool { return len(r.actions)+len(r.timers)+len(r.calls) == 0 && !r.lasting }

func (r *reversal) later(call func(context.Context, *errand) string) { r.calls = append(r.calls, call) }

// opposites pairs the commands that undo each other.
var opposites = map[string]string{
	house.Next: house.Previous, house.Previous: house.Next, house.AddItem: house.RemoveItem, house.RemoveItem: house.AddItem,
}

// standIns hold a device's state while the capability itself has no value.
var standIns = map[string]string{house.Open: house.Position, house.Color: house.ColorTemperature, house.ColorTemperature: house.Color}

// sceneCapabilities are those that a scene is likely to have changed in its members.
var sceneCapabilities = []string{house.Power, house.Brightness, house.Color, house.Open, house.Locked, house.Speed, house.TargetTemperature}

// add notes how to take back a change to a device, from the house as it was before.
func (r *reversal) add(before *house.House, id, name string, wanted *housev1.Value) {
	device := before.Device(id)
	capability := house.Capability(device, name)
	if capability.GetShape() != housev1.Shape_SHAPE_COMMAND {
		r.restore(device, name)
		return
	}
	members, _ := before.Members(device)
	switch opposite := opposites[name]; {
	case device.GetKind() == plan.KindRoutine && name == house.Activate:
		r.stopsRun(&routinev1.CancelRunsRequest{Name: plan.RoutineName(device)})
	case house.Capability(device, opposite) != nil:
		r.actions = append(r.actions, plan.Action{Device: id, Capability: opposite, Value: wanted})
	case name == house.Activate && len(members) > 0:
		for _, member := range members {
			for _, name := range sceneCapabilities {
				if house.Capability(member, name) != nil {
					r.restore(member, name)
				}
			}
		}
	default:
		r.lasting = true
	}
}

func (r *reversal) restore(device *housev1.Device, name string) {
	wasOff := house.Holds(house.Capability(device, house.Power), house.On(false))
	switch kind := device.GetKind(); {
	case wasOff && (kind == house.KindLight || kind == house.KindFan || plan.IsZoneThermostat(device)):
		name = house.Power
	case house.Capability(device, name).GetValue() == nil && standIns[name] != "":
		name = standIns[name]
	}
	key, value := [2]string{device.GetId(), name}, house.Capability(device, name).GetValue()
	switch {
	case value == nil:
		r.lasting = true
	case !r.held[key]:
		if r.held == nil {
			r.held = map[[2]string]bool{}
		}
		r.held[key] = true
		r.actions = append(r.actions, plan.Action{Device: device.GetId(), Capability: name, Value: value})
	}
}

// takeBack undoes what the last turn did besides setting devices. If undoing is all that was asked
// for, it says so, or says that there is nothing to take back.
func (e *errand) takeBack(ctx context.Context, alone bool) {
	last := e.conversation.undo
	var cancelled []*timerv1.Timer
	for _, id := range last.timers {
		response, err := e.timers.ChangeTimers(ctx, &timerv1.ChangeTimersRequest{
			RequestId: e.requestID(), Operation: timerv1.Operation_OPERATION_CANCEL, Selector: &timerv1.Selector{Id: id},
		})
		if e.failed(err) {
			return
		}
		cancelled = slices.Concat(cancelled, response.GetChanged())
	}
	told := len(e.sentences)
	for _, call := range last.calls {
		if said := call(ctx, e); alone && said != "" {
			e.tell(said)
		}
	}
	switch {
	case !alone:
	case len(cancelled) > 0:
		e.tell(e.write.Changed(plan.OpCancel, cancelled))
	case len(last.actions) > 0, len(e.sentences) > told:
	case last.lasting:
		e.tell(e.write.Say("undo.lasting"))
	default:
		e.tell(e.write.Say("undo.nothing"))
	}
}
