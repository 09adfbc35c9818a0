// Package hasstest holds the contract that the simulated house and a real Home Assistant both
// meet, as Nova's client sees them.
package hasstest

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/hass"
)

// patience is generous, for a real Home Assistant on a busy machine.
const patience = time.Minute

// Seen is all that a client has told its observer. Its maps are keyed by entity id.
type Seen struct {
	hass.Inventory
	Device     map[string]*housev1.Device
	RegistryID map[string]string
	// Dropped holds each entity that was in one inventory and not in the next.
	Dropped []string
	Imports int
	// Lost is nil while the link is up.
	Lost error
}

// Watcher is a running client and its observer.
type Watcher struct {
	*hass.Client
	mu   sync.Mutex
	seen Seen
	news chan struct{}
}

// Token is a hass.Config's Token that never changes.
func Token(token string) func() (string, error) { return func() (string, error) { return token, nil } }

// Watch runs a client until the test ends.
func Watch(t testing.TB, config hass.Config) *Watcher {
	w := &Watcher{news: make(chan struct{})}
	w.Client = hass.New(config, w)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = w.Run(ctx) })
	t.Cleanup(func() {
		cancel()
		running.Wait()
	})
	return w
}

// Connect is Watch, and waits for the first inventory.
func Connect(t testing.TB, config hass.Config) *Watcher {
	t.Helper()
	w := Watch(t, config)
	w.Await(t, "the first import", func(s *Seen) bool { return s.Imports > 0 })
	return w
}

// Imported implements hass.Observer.
func (w *Watcher) Imported(inventory hass.Inventory) {
	w.update(func(s *Seen) {
		before := s.Device
		s.Inventory, s.Lost, s.Device, s.RegistryID = inventory, nil, map[string]*housev1.Device{}, map[string]string{}
		s.Imports++
		for _, imported := range inventory.Devices {
			id := imported.Device.GetEntityId()
			s.Device[id], s.RegistryID[id] = imported.Device, imported.RegistryID
		}
		for id := range before {
			if s.Device[id] == nil {
				s.Dropped = append(s.Dropped, id)
			}
		}
	})
}

// Changed implements hass.Observer.
func (w *Watcher) Changed(devices []*housev1.Device) {
	w.update(func(s *Seen) {
		for _, device := range devices {
			if s.Device[device.GetEntityId()] == nil {
				panic("the client reported a change to a device that it has not imported: " + device.GetEntityId())
			}
			s.Device[device.GetEntityId()] = device
		}
	})
}

// Lost implements hass.Observer.
func (w *Watcher) Lost(err error) { w.update(func(s *Seen) { s.Lost = err }) }

func (w *Watcher) update(change func(*Seen)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.seen)
	close(w.news)
	w.news = make(chan struct{})
}

// Look calls look with what has been seen, which it must not keep.
func (w *Watcher) Look(look func(*Seen)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	look(&w.seen)
}

// Device returns an entity's latest description, or nil.
func (w *Watcher) Device(entityID string) (device *housev1.Device) {
	w.Look(func(s *Seen) { device = s.Device[entityID] })
	return device
}

// Await fails the test unless holds comes true.
func (w *Watcher) Await(t testing.TB, what string, holds func(*Seen) bool) {
	t.Helper()
	if err := w.await(holds); err != nil {
		t.Fatalf("wait for %s: %v", what, err)
	}
}

// AwaitDevice fails the test unless holds comes true of an entity.
func (w *Watcher) AwaitDevice(t testing.TB, entityID, what string, holds func(*housev1.Device) bool) {
	t.Helper()
	if err := w.await(func(s *Seen) bool { return s.Device[entityID] != nil && holds(s.Device[entityID]) }); err != nil {
		t.Fatalf("wait for %s %s: %v; it is %v", entityID, what, err, w.Device(entityID))
	}
}

func (w *Watcher) await(holds func(*Seen) bool) error {
	timeout := time.After(patience)
	for {
		var held bool
		var link string
		var news <-chan struct{}
		w.Look(func(s *Seen) { held, link, news = holds(s), fmt.Sprint(s.Lost), w.news })
		if held {
			return nil
		}
		select {
		case <-news:
		case <-timeout:
			return fmt.Errorf("not seen within %v (link problem: %s)", patience, link)
		}
	}
}

// Do sends one command and returns its error.
func (w *Watcher) Do(entityID, capability string, value *housev1.Value) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return w.Send(ctx, []hass.Command{{EntityID: entityID, Capability: capability, Value: value}})[0]
}

// CatchUp waits until the watcher has seen all that Home Assistant has done.
func (w *Watcher) CatchUp(t testing.TB) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := w.Sync(ctx); err != nil {
		t.Fatalf("catch up: %v", err)
	}
}
