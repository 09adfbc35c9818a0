// Package duck turns a room's media down while Nova listens there, and back up afterwards.
package duck

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	// callTimeout is longer than the gate takes to give up on a device.
	callTimeout = 12 * time.Second
	viewLag     = time.Second
)

// Ducker acts through the gate, as everything does.
type Ducker struct {
	Gate     housev1.HouseServiceClient
	House    *latest.Value[*house.House]
	Settings *latest.Value[*householdv1.Settings]

	calls   sync.WaitGroup
	mu      sync.Mutex
	players map[string]*player
}

// player's fields, but for calling, belong to the Ducker's lock.
type player struct {
	id      string
	calling sync.Mutex
	// holds counts the satellites that want it quiet. It is spared once one of them has been told a volume for it.
	holds  int
	spared bool
	// leaving is set while it is being brought back before it is switched off.
	leaving bool
	// chosen and lowered are its volumes while it is down, and otherwise nil.
	chosen, lowered *housev1.Value
}

// Hold turns down what plays in a zone until release. Neither waits for the players.
func (d *Ducker) Hold(zone string) (release func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var held []*player
	for _, device := range d.House.Now().Devices() {
		if zone == "" || device.GetZone() != zone || !duckable(device) {
			continue
		}
		if d.players == nil {
			d.players = map[string]*player{}
		}
		if d.players[device.GetId()] == nil {
			d.players[device.GetId()] = &player{id: device.GetId()}
		}
		held = append(held, d.players[device.GetId()])
	}
	d.count(held, +1)
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.count(held, -1)
	}
}

// duckable leaves out a player that could not be seen to come back, and a group, whose members have rooms of their own.
func duckable(device *housev1.Device) bool {
	return device.GetKind() == house.KindMediaPlayer && device.GetSpoken() && !device.GetAssumed() && len(device.GetMembers()) == 0 &&
		house.Holds(house.Capability(device, house.Playback), house.Text("playing")) && house.Capability(device, house.Volume).GetValue() != nil
}

func (d *Ducker) count(players []*player, change int) {
	for _, p := range players {
		p.holds += change
		p.spared = p.spared && p.holds > 0
		d.calls.Go(func() { d.settle(p) })
	}
}

// settle makes the one call, if any, that brings the player to where it now belongs.
func (d *Ducker) settle(p *player) {
	p.calling.Lock()
	defer p.calling.Unlock()
	wanted, lowering := d.next(p)
	if wanted == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	response, err := d.Gate.Execute(ctx, &housev1.ExecuteRequest{
		RequestId: uuid.NewString(), Principal: house.DuckingPrincipal,
		Actions: []*housev1.Action{{Target: &housev1.Action_Device{Device: p.id}, Capability: house.Volume, Value: wanted}},
	})
	if err != nil {
		slog.Warn("a player's volume was not changed", "device", p.id, "error", err)
	}
	// A player with coarse steps ends up elsewhere than it was told.
	reached := wanted
	for _, outcome := range response.GetOutcomes() {
		reached = cmp.Or(outcome.GetAfter(), wanted)
	}
	d.awaitVolume(p.id, reached)
	d.mu.Lock()
	defer d.mu.Unlock()
	if lowering {
		p.lowered = reached
	} else if err == nil && !house.Holds(house.Capability(d.House.Now().Device(p.id), house.Volume), p.lowered) {
		p.chosen, p.lowered = nil, nil
	}
}

// awaitVolume lets turn's view catch up with the gate's, so that the next decision is not made on the volume before.
func (d *Ducker) awaitVolume(id string, volume *housev1.Value) {
	ctx, cancel := context.WithTimeout(context.Background(), viewLag)
	defer cancel()
	for view := range d.House.All(ctx) {
		if house.Holds(house.Capability(view.Device(id), house.Volume), volume) {
			return
		}
	}
}

// next returns the volume to send, or nil.
func (d *Ducker) next(p *player) (wanted *housev1.Value, lowering bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	volume := house.Capability(d.House.Now().Device(p.id), house.Volume)
	switch lowered := house.Number(math.Round(volume.GetValue().GetNumber() * (1 - d.Settings.Now().GetProfile().GetDuckBy()))); {
	case p.holds > 0 && p.chosen == nil && !p.spared && volume.GetValue() != nil && !house.Holds(volume, lowered):
		p.chosen, p.lowered = volume.GetValue(), lowered
		return lowered, true
	case p.holds > 0 && !p.leaving:
	case volume.GetValue() == nil:
		// It is off or out of reach. The next exchange that finds it playing brings it back.
	case house.Holds(volume, p.lowered):
		return p.chosen, false
	default:
		// Someone has set another volume since, and it stays.
		p.chosen, p.lowered = nil, nil
	}
	return nil, false
}

// AsChosen is the house with the volumes that people chose, from which "louder" must start.
func (d *Ducker) AsChosen(view *house.House) *house.House {
	d.mu.Lock()
	defer d.mu.Unlock()
	var restored []*housev1.Device
	for _, p := range d.players {
		if house.Holds(house.Capability(view.Device(p.id), house.Volume), p.lowered) {
			device := proto.CloneOf(view.Device(p.id))
			house.Capability(device, house.Volume).Value = p.chosen
			restored = append(restored, device)
		}
	}
	if restored == nil {
		return view
	}
	return view.Updated(restored, view.Link())
}

// Yield lets a plan that sets a volume have the last word. It waits for any call to that player.
func (d *Ducker) Yield(intent plan.Plan) {
	for _, step := range intent.Steps {
		for _, action := range step.Actions {
			switch {
			case step.After > 0, intent.Outside:
			case action.Capability == house.Volume:
				d.yield(action)
			case action.Capability == house.Power:
				d.bringBack(action.Device)
			}
		}
	}
}

// bringBack comes before a player is switched off, after which it would take no volume.
func (d *Ducker) bringBack(id string) {
	d.mu.Lock()
	p := d.players[id]
	if p != nil {
		p.spared, p.leaving = p.holds > 0, true
	}
	d.mu.Unlock()
	if p == nil {
		return
	}
	d.settle(p)
	d.mu.Lock()
	defer d.mu.Unlock()
	p.leaving = false
}

func (d *Ducker) yield(action plan.Action) {
	d.mu.Lock()
	p := d.players[action.Device]
	d.mu.Unlock()
	if p == nil {
		return
	}
	p.calling.Lock()
	defer p.calling.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	p.spared = p.holds > 0
	// Any other volume shows itself as a change. This one would be taken for Nova's own.
	if volume := house.Capability(d.House.Now().Device(p.id), house.Volume); house.Holds(volume, action.Value) {
		p.chosen, p.lowered = nil, nil
	}
}

// Wait returns when no call is under way.
func (d *Ducker) Wait() { d.calls.Wait() }
