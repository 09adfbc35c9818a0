package satellite

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"nova.home.arpa/nova/workloads/satellite/sound"
)

const (
	// stallLimit without samples means that a device is gone: neither backend says so reliably.
	stallLimit = 2 * time.Second
	// firstLimit is longer, for a device that must first wake, such as one on Bluetooth.
	firstLimit = 10 * time.Second
	retryDelay = time.Second
	// hangLimit in one call to the sound system is beyond any of its own time-outs.
	hangLimit = time.Minute
)

// Opener starts a device that calls exchange with each period's samples, until it is closed or lost.
type Opener func(rate int, exchange func(pcm []byte)) (name string, closeDevice func(), err error)

// device keeps one microphone or loudspeaker open.
type device struct {
	kind     sound.Kind
	rate     int
	open     Opener
	exchange func(pcm []byte)
	// opening is called while no exchange can be; changed, whenever the problem changes.
	opening func()
	changed func(problem string)

	mu      sync.Mutex
	problem *string
	// progress is when the loop last moved.
	progress time.Time
}

func (d *device) run(ctx context.Context) {
	for ctx.Err() == nil {
		d.moved()
		d.serve(ctx)
		pause(ctx, retryDelay)
	}
}

// serve opens the device and returns when it is lost.
func (d *device) serve(ctx context.Context) {
	d.opening()
	beats := make(chan struct{}, 1)
	name, closeDevice, err := d.open(d.rate, func(pcm []byte) {
		d.exchange(pcm)
		nudge(beats)
	})
	if err != nil {
		d.report(err.Error())
		return
	}
	defer closeDevice()
	stalled := time.NewTimer(firstLimit)
	defer stalled.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-beats:
			stalled.Reset(stallLimit)
			d.moved()
			if d.report("") {
				slog.Info("sound device is open", "kind", d.kind, "name", name)
			}
		case <-stalled.C:
			d.report(fmt.Sprintf("%s %q stopped: check its cable and the sound server", d.kind, name))
			return
		}
	}
}

// report returns whether the problem is news.
func (d *device) report(problem string) bool {
	d.mu.Lock()
	news := d.problem == nil || *d.problem != problem
	d.problem = &problem
	d.mu.Unlock()
	if news {
		if problem != "" {
			slog.Warn("sound device is not working; trying again every second", "kind", d.kind, "problem", problem)
		}
		d.changed(problem)
	}
	return news
}

// state returns the problem, if any. It is not known until the first attempt has ended.
func (d *device) state() (problem string, known bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.problem == nil {
		return "", false
	}
	return *d.problem, true
}

func (d *device) moved() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.progress = time.Now()
}

func (d *device) hung() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.progress) > hangLimit {
		return fmt.Errorf("the sound system has held the %s for over %s: restart nova-satellite", d.kind, hangLimit)
	}
	return nil
}

func pause(ctx context.Context, delay time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(delay):
	}
}

// nudge wakes the reader of a channel with room for one, without waiting for it.
func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
