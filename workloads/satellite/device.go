package satellite

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/satellite/sound"
)

const (
	// stallLimit without samples means that a device is gone: neither backend says so reliably.
	stallLimit = 2 * time.Second
	// firstLimit is longer, for a device that must first wake, such as one on Bluetooth.
	firstLimit = 10 * time.Second
	retryDelay = time.Second
	// reviewInterval is how soon a better device takes over.
	reviewInterval = 3 * time.Second
	// hangLimit in one call to the sound system is beyond any of its own time-outs.
	hangLimit = time.Minute
)

// Opener starts a device that calls exchange with each period's samples, until it is closed or lost.
type Opener func(rate int, exchange func(pcm []byte)) (Stream, error)

// Stream is an open device.
type Stream interface {
	Name() string
	// Outranked reports whether opening afresh might give a better device.
	Outranked() bool
	// Close returns after the last exchange.
	Close()
}

// device keeps one microphone or loudspeaker open, unless it is switched off.
type device struct {
	kind     sound.Kind
	rate     int
	open     Opener
	exchange func(pcm []byte)
	// opening is called while no exchange can be; changed, whenever the problem changes.
	opening func()
	changed func(problem string)
	// held is called whenever isOpen changes, and when the device comes to rest.
	held func()
	// isOpen holds from opening to closing, whether or not samples come.
	isOpen atomic.Bool
	// off asks for the device to be closed. It is resting once it is, and no attempt to open it is under way.
	off     latest.Value[bool]
	resting atomic.Bool

	mu      sync.Mutex
	problem *string
	// progress is when the loop last moved.
	progress time.Time
}

func (d *device) run(ctx context.Context) {
	for ctx.Err() == nil {
		d.moved()
		d.resting.Store(false)
		off, switched := d.off.Get()
		var retry <-chan time.Time
		if off {
			d.rest()
		} else {
			d.serve(ctx, switched)
			retry = time.After(retryDelay)
		}
		select {
		case <-ctx.Done():
		case <-switched:
		case <-retry:
		}
	}
}

// rest forgets any problem, since nothing is known of a device that is not tried.
func (d *device) rest() {
	d.mu.Lock()
	d.problem = nil
	d.mu.Unlock()
	d.resting.Store(true)
	d.held()
}

func (d *device) switchedOff() bool { return d.off.Now() && d.resting.Load() }

// serve opens the device and returns when it is lost, outranked or switched.
func (d *device) serve(ctx context.Context, switched <-chan struct{}) {
	d.opening()
	beats := make(chan struct{}, 1)
	stream, err := d.open(d.rate, func(pcm []byte) {
		d.exchange(pcm)
		nudge(beats)
	})
	if err != nil {
		d.report(err.Error())
		return
	}
	d.hold(true)
	defer d.hold(false)
	defer stream.Close()
	name, review := stream.Name(), time.Tick(reviewInterval)
	announce := sync.OnceFunc(func() { slog.Info("sound device is open", "kind", d.kind, "name", name) })
	stalled := time.NewTimer(firstLimit)
	defer stalled.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-switched:
			return
		case <-beats:
			stalled.Reset(stallLimit)
			d.moved()
			announce()
			d.report("")
		case <-review:
			if stream.Outranked() {
				d.report(fmt.Sprintf("%s %q is giving way to another", d.kind, name))
				return
			}
		case <-stalled.C:
			if len(beats) > 0 {
				// It was this loop that was held up.
				continue
			}
			d.report(fmt.Sprintf("%s %q stopped: check its cable and the sound server", d.kind, name))
			return
		}
	}
}

func (d *device) hold(open bool) {
	d.isOpen.Store(open)
	d.held()
}

func (d *device) report(problem string) {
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
}

// state returns the problem, if any. It is not known until the first attempt has ended.
func (d *device) state() (problem string, known bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.problem == nil {
		return "", d.switchedOff()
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
	if !d.resting.Load() && time.Since(d.progress) > hangLimit {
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
