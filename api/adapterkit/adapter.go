// Package adapterkit serves nova.adapter.v1, so that an adapter's author writes only what concerns
// the devices: Describe them, Set what they report, and pass actions on.
package adapterkit

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
)

const shortestHeartbeat = 50 * time.Millisecond

// Handler passes an action to its device, once, and never later. The value is known to fit. A
// Refusal says that nothing was sent, and any other error that nobody knows. Calls may overlap.
type Handler func(ctx context.Context, device, capability string, value *adapterv1.Value) error

// Refusal is a clause that Nova can say: "its tank is empty".
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Adapter holds the devices' latest states. It is safe for concurrent use, and no setter waits for Nova.
type Adapter struct {
	adapterv1.UnimplementedAdapterServiceServer
	handle Handler

	mu sync.Mutex
	// A catalogue or a state is replaced and never changed, so a watcher knows what is new by its address.
	catalogue *adapterv1.Catalogue
	states    map[string]*adapterv1.State
	problem   string
	changed   chan struct{}
}

// New makes an adapter with no devices.
func New(handle Handler) *Adapter {
	return &Adapter{handle: handle, catalogue: &adapterv1.Catalogue{}, changed: make(chan struct{})}
}

// Describe replaces the devices, which it takes over. A new one is unreachable until SetAvailable.
func (a *Adapter) Describe(devices ...*adapterv1.Device) {
	a.change(func() {
		states := map[string]*adapterv1.State{}
		for _, device := range devices {
			before := a.states[device.GetId()]
			state := &adapterv1.State{Device: device.GetId(), Available: before.GetAvailable(), Moving: before.GetMoving(), Values: map[string]*adapterv1.Value{}}
			for _, capability := range device.GetCapabilities() {
				if value := before.GetValues()[capability.GetName()]; Fits(capability, value) {
					state.Values[capability.GetName()] = value
				}
			}
			states[device.GetId()] = state
		}
		a.catalogue, a.states = &adapterv1.Catalogue{Devices: devices}, states
	})
}

// Set records what a device has reported. Nil makes the value unknown.
func (a *Adapter) Set(device, capability string, value *adapterv1.Value) {
	if text := value.GetText(); text != "" {
		value = Text(valid(text))
	}
	a.update(device, func(state *adapterv1.State) {
		if state.Values == nil {
			state.Values = map[string]*adapterv1.Value{}
		}
		if state.Values[capability] = value; value == nil {
			delete(state.Values, capability)
		}
	})
}

// SetAvailable says whether a device can be reached.
func (a *Adapter) SetAvailable(device string, available bool) {
	a.update(device, func(state *adapterv1.State) { state.Available = available })
}

// SetMoving says whether a device is on its way to a state.
func (a *Adapter) SetMoving(device string, moving bool) {
	a.update(device, func(state *adapterv1.State) { state.Moving = moving })
}

// SetProblem tells the owner what keeps the adapter from working. An empty one clears it.
func (a *Adapter) SetProblem(problem string) { a.change(func() { a.problem = valid(problem) }) }

// valid mends a text, since a message with one that is not UTF-8 cannot be sent.
func valid(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

// update passes over a device that was not described.
func (a *Adapter) update(device string, edit func(*adapterv1.State)) {
	a.change(func() {
		if state := proto.CloneOf(a.states[device]); state != nil {
			if edit(state); !proto.Equal(state, a.states[device]) {
				a.states[device] = state
			}
		}
	})
}

func (a *Adapter) change(edit func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
	close(a.changed)
	a.changed = make(chan struct{})
}

// told is what one watcher knows.
type told struct {
	catalogue *adapterv1.Catalogue
	states    map[string]*adapterv1.State
	problem   string
}

// news brings a watcher up to date, and reports whether that took anything.
func (a *Adapter) news(t *told) (message *adapterv1.WatchResponse, fresh bool, changed <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	message = &adapterv1.WatchResponse{Problem: a.problem}
	if t.catalogue != a.catalogue {
		message.Catalogue, t.catalogue, t.states = a.catalogue, a.catalogue, map[string]*adapterv1.State{}
	}
	for id, state := range a.states {
		if t.states[id] != state {
			message.States, t.states[id] = append(message.States, state), state
		}
	}
	fresh = message.Catalogue != nil || len(message.States) > 0 || t.problem != a.problem
	t.problem = a.problem
	return message, fresh, a.changed
}

// Watch implements the service. A slow watcher skips the states between.
func (a *Adapter) Watch(request *adapterv1.WatchRequest, stream grpc.ServerStreamingServer[adapterv1.WatchResponse]) error {
	heartbeat := time.NewTicker(max(request.GetHeartbeat().AsDuration(), shortestHeartbeat))
	defer heartbeat.Stop()
	var watcher told
	for due := false; ; {
		message, fresh, changed := a.news(&watcher)
		if fresh || due {
			if err := stream.Send(message); err != nil {
				return err
			}
		}
		select {
		case <-stream.Context().Done():
			return nil
		case <-changed:
			due = false
		case <-heartbeat.C:
			due = true
		}
	}
}

// Act implements the service.
func (a *Adapter) Act(ctx context.Context, request *adapterv1.ActRequest) (*adapterv1.ActResponse, error) {
	err := a.admit(request)
	if err == nil {
		err = a.handle(ctx, request.GetDevice(), request.GetCapability(), request.GetValue())
	}
	refusal, refused := errors.AsType[Refusal](err)
	if err != nil && !refused {
		return nil, err
	}
	return &adapterv1.ActResponse{Refusal: valid(string(refusal))}, nil
}

func (a *Adapter) admit(request *adapterv1.ActRequest) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	devices := a.catalogue.GetDevices()
	at := slices.IndexFunc(devices, func(device *adapterv1.Device) bool { return device.GetId() == request.GetDevice() })
	switch {
	case at < 0:
		return Refusal("its adapter has no such device")
	case !a.states[request.GetDevice()].GetAvailable():
		return Refusal("its adapter cannot reach it")
	case !slices.ContainsFunc(devices[at].GetCapabilities(), func(c *adapterv1.Capability) bool {
		return c.GetName() == request.GetCapability() && c.GetReading() == nil && Fits(c, request.GetValue())
	}):
		return Refusal("it cannot be set to that")
	}
	return nil
}
