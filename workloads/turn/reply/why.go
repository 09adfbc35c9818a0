package reply

import (
	"cmp"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// startUp is how long Home Assistant may take to give every entity its first state.
const startUp = time.Minute

// Why explains a device's state from the journal's changes to it, newest first.
func (w Writer) Why(reading plan.Reading, changes []*housev1.Change) []string {
	device := w.House.Device(reading.Device)
	sentences := []string{w.capitalised(w.reading(reading))}
	for _, change := range changes {
		o := change.GetOutcome()
		if o.GetVerdict() != housev1.Verdict_VERDICT_VERIFIED && o.GetVerdict() != housev1.Verdict_VERDICT_MOVING && o.GetVerdict() != housev1.Verdict_VERDICT_UNVERIFIED {
			continue
		}
		// A lamp follows the day only once it is on, so that is never why it is.
		if change.GetPrincipal() == house.LightingPrincipal && reading.Capability == house.Power && o.GetCapability() != house.Power {
			continue
		}
		// slack is how long after Nova's command the device may still have been settling.
		at, slack := change.GetAt().AsTime(), time.Minute
		if o.GetVerdict() == housev1.Verdict_VERDICT_VERIFIED {
			slack = 10 * time.Second
		}
		if device.GetChangedAt().AsTime().After(at.Add(slack)) || !house.Holds(house.Capability(device, o.GetCapability()), o.GetWanted()) {
			break
		}
		g := &group{capability: o.GetCapability(), devices: []string{reading.Device}, values: []*housev1.Value{o.GetWanted()}}
		did := cmp.Or(w.Lang.Say("why."+g.capability+"."+house.Format(o.GetWanted())), w.act(g, didDo, w.Lang.Say("word.it")))
		return append(sentences, w.Say("why.asked", did, w.roughly(w.Now.Sub(at)), w.cause(change)))
	}
	if device.GetChangedAt() == nil || w.stampedAtStart(device) {
		return append(sentences, w.Say("why.unknown"))
	}
	return append(sentences, w.Say("why.elsewhere", w.roughly(w.Now.Sub(device.GetChangedAt().AsTime()))))
}

func (w Writer) cause(change *housev1.Change) string {
	key := "why." + strings.ToLower(strings.TrimPrefix(change.GetChannel().String(), "CHANNEL_"))
	if w.Lang.Has(key+".zone") && w.House.Zone(change.GetZone()) != nil {
		return w.Lang.Say(key+".zone", w.zone(change.GetZone()))
	}
	// A routine acts under what it is called. So do the lamps that follow the day, which are no routine.
	if change.GetChannel() == housev1.Channel_CHANNEL_ROUTINE && slices.ContainsFunc(w.House.Devices(), func(d *housev1.Device) bool {
		return d.GetKind() == plan.KindRoutine && d.GetName() == change.GetPrincipal()
	}) {
		return w.Lang.Say("why.routine.named", change.GetPrincipal())
	}
	return w.Lang.Say(w.first(key, "why.chat"))
}

// stampedAtStart reports whether the device's last change is only the house starting up, which
// stamps most devices at about one time. A change after all of theirs is a real one.
func (w Writer) stampedAtStart(device *housev1.Device) bool {
	at, alike, followed := device.GetChangedAt().AsTime(), 0, false
	for _, other := range w.House.Devices() {
		if gap := other.GetChangedAt().AsTime().Sub(at); other.GetId() != device.GetId() && gap.Abs() < startUp {
			alike, followed = alike+1, followed || gap >= 0
		}
	}
	// Sensors soon move on, so far fewer than all keep that stamp.
	const fewest = 10
	return followed && alike >= max(fewest, len(w.House.Devices())/3)
}
