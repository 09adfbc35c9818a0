// Package dialled joins the satellites that wait to be called to the rooms, whatever they speak. It
// keeps each connected, and follows its requests from wake word to reply.
package dialled

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/room"
)

const (
	dialTimeout = 10 * time.Second
	// The wait between attempts doubles from firstRetry to lastRetry, and starts again after a
	// connection that lasted longer than that.
	firstRetry = 250 * time.Millisecond
	lastRetry  = 10 * time.Second
)

// Driver greets a device on a new connection, which is closed when ctx ends.
type Driver func(ctx context.Context, conn net.Conn, satellite *householdv1.Satellite) (Device, error)

// Refusal is a failure that the owner must mend. Reason goes into the Satellite's status.
type Refusal struct{ Reason, Message string }

func (r Refusal) Error() string { return r.Message }

// Keeper keeps a connection to every Satellite that has an address.
type Keeper struct {
	Hub *room.Hub
	// Drivers has one for each protocol.
	Drivers map[string]Driver

	mu   sync.Mutex
	kept map[string]*kept
}

type kept struct {
	satellite *householdv1.Satellite
	stop      context.CancelFunc
	// trouble is nil while it is connected.
	trouble latest.Value[*householdv1.SatelliteHealth]
}

// Run follows the settings until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	var keeping sync.WaitGroup
	defer keeping.Wait()
	for settings := range k.Hub.Settings.All(ctx) {
		k.mu.Lock()
		earlier := k.kept
		k.kept = map[string]*kept{}
		for _, satellite := range settings.GetSatellites() {
			name := satellite.GetName()
			if same := earlier[name]; same != nil && proto.Equal(same.satellite.GetDial(), satellite.GetDial()) {
				k.kept[name] = same
				delete(earlier, name)
			} else if satellite.GetDial() != nil {
				ctx, stop := context.WithCancel(ctx)
				started := &kept{satellite: satellite, stop: stop}
				started.trouble.Set(&householdv1.SatelliteHealth{Name: name, Reason: "Connecting", Problem: "Nova is calling " + satellite.GetDial().GetAddress()})
				k.kept[name] = started
				keeping.Go(func() { k.keep(ctx, started) })
			}
		}
		k.mu.Unlock()
		for _, unwanted := range earlier {
			unwanted.stop()
		}
	}
}

// Health describes the satellites that are not connected. The hub describes the others.
func (k *Keeper) Health() []*householdv1.SatelliteHealth {
	k.mu.Lock()
	defer k.mu.Unlock()
	var all []*householdv1.SatelliteHealth
	for _, one := range k.kept {
		if trouble := one.trouble.Now(); trouble != nil {
			all = append(all, trouble)
		}
	}
	return all
}

func (k *Keeper) keep(ctx context.Context, one *kept) {
	name, address := one.satellite.GetName(), one.satellite.GetDial().GetAddress()
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		began := time.Now()
		err := k.serve(ctx, one)
		if ctx.Err() != nil {
			return
		}
		var refusal Refusal
		if !errors.As(err, &refusal) {
			refusal = Refusal{"Unreachable", fmt.Sprintf("%v; check its power, its network and its address", cause(err))}
		}
		if one.trouble.Now().GetReason() != refusal.Reason {
			slog.Warn("a satellite is not connected", "satellite", name, "address", address, "error", refusal)
		}
		one.trouble.Set(&householdv1.SatelliteHealth{Name: name, Reason: refusal.Reason, Problem: address + ": " + refusal.Message})
		k.Hub.Changed.Set(struct{}{})
		if time.Since(began) > lastRetry {
			wait = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// cause leaves out the local port, which would change the status at every attempt.
func cause(err error) error {
	if failed, is := errors.AsType[*net.DNSError](err); is {
		return fmt.Errorf("the name %s cannot be looked up", failed.Name)
	}
	if failed, is := errors.AsType[*net.OpError](err); is {
		return failed.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it closed the connection")
	}
	return err
}

// serve returns why one connection ended.
func (k *Keeper) serve(ctx context.Context, one *kept) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	dial := one.satellite.GetDial()
	greet := k.Drivers[dial.GetProtocol()]
	if greet == nil {
		return Refusal{"Unsupported", fmt.Sprintf("turn does not speak %q; run the same release of home and turn", dial.GetProtocol())}
	}
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", dial.GetAddress())
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	device, err := greet(ctx, conn, one.satellite)
	if err != nil {
		return err
	}
	one.trouble.Set(nil)
	link := newLink(ctx, device)
	var reading sync.WaitGroup
	reading.Go(func() { end(device.Run(ctx, link)) })
	end(k.Hub.Serve(ctx, room.Peer{Name: one.satellite.GetName(), Declared: true, OwnWakeWord: true}, link))
	reading.Wait()
	return context.Cause(ctx)
}
