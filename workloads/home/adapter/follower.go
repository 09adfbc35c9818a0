package adapter

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
)

const (
	heartbeat = 5 * time.Second
	// silence is how long an adapter may say nothing before its devices count as unreachable.
	silence     = 3 * heartbeat
	redialDelay = time.Second

	// Home reads no faster than this, and gRPC's flow control holds back the rest. A message and each
	// state in it count as at least leastBytes, which makes a thousand of them a second.
	bytesPerSecond = 1 << 20
	leastBytes     = 1 << 10
	mostParts      = adapter.MaxMessageBytes / leastBytes

	// The house takes an adapter's latest report no more often than this, and skips those between.
	publishEvery = 50 * time.Millisecond
	// A new catalogue compiles the whole house again, and redraws every panel.
	catalogueEvery, catalogueBurst = 5 * time.Second, 4
	// Each change to a setting is a row of the activity.
	changesPerSecond, changesBurst = 10, 500
)

var (
	errMoved  = errors.New("it is starting")
	errSilent = fmt.Errorf("it has said nothing for %v", silence)
)

// report is an adapter at one moment.
type report struct {
	// client is nil unless the adapter is connected.
	client    adapterv1.AdapterServiceClient
	catalogue *adapterv1.Catalogue
	devices   []*housev1.Device
	problem   string
	faults    []string
}

// follower keeps one adapter's devices, through its restarts and moves.
type follower struct {
	service *Service
	name    string
	mirror  adapter.Mirror
	reports latest.Value[report]
}

func (f *follower) tell(client adapterv1.AdapterServiceClient, problem string) {
	m := &f.mirror
	f.reports.Set(report{client: client, catalogue: m.Catalogue, devices: m.Devices(), problem: problem, faults: m.Faults()})
}

func (f *follower) run(ctx context.Context) {
	reading := rate.NewLimiter(bytesPerSecond, adapter.MaxMessageBytes)
	for ctx.Err() == nil {
		route := f.service.routes.Now()[f.name]
		session, end := context.WithCancelCause(ctx)
		var watching sync.WaitGroup
		watching.Go(func() {
			for routes := range f.service.routes.All(session) {
				if routes[f.name] != route {
					end(errMoved)
				}
			}
		})
		problem := route.Problem
		if route.Address != "" {
			err := f.watch(session, route.Address, reading)
			if problem = "it does not answer: " + adapter.Clip(status.Convert(err).Message()); session.Err() != nil {
				problem = errMoved.Error()
			}
		}
		f.mirror.Lose()
		f.tell(nil, problem)
		select {
		case <-session.Done():
		case <-time.After(redialDelay):
		}
		end(nil)
		watching.Wait()
	}
}

// watch returns when the stream breaks.
func (f *follower) watch(ctx context.Context, address string, reading *rate.Limiter) error {
	conn, err := f.service.Dial(address, f.name)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(errSilent) })
	defer watchdog.Stop()
	client := adapterv1.NewAdapterServiceClient(conn)
	stream, err := client.Watch(ctx, &adapterv1.WatchRequest{Heartbeat: durationpb.New(heartbeat)})
	for first := true; err == nil; first = false {
		var message *adapterv1.WatchResponse
		if message, err = stream.Recv(); err != nil {
			break
		}
		if first && message.GetCatalogue() == nil {
			return errors.New("its first message had no catalogue")
		}
		watchdog.Stop()
		parts := 1 + len(message.GetStates()) + len(message.GetCatalogue().GetDevices())
		if parts > mostParts {
			return fmt.Errorf("it sent %d devices and states in one message, and Nova takes %d", parts-1, mostParts-1)
		}
		if err = spend(ctx, reading, max(proto.Size(message), parts*leastBytes)); err == nil {
			f.mirror.Apply(message)
			f.tell(client, f.mirror.Problem)
			watchdog.Reset(silence)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// publish passes reports to the house at a pace that no adapter can force up, and at the end takes the devices out.
func (f *follower) publish(ctx context.Context) {
	defer f.service.Publish(f.name, nil)
	catalogues := rate.NewLimiter(rate.Every(catalogueEvery), catalogueBurst)
	changes := rate.NewLimiter(changesPerSecond, changesBurst)
	reports := rate.NewLimiter(rate.Every(publishEvery), 2)
	var last report
	for next := range f.reports.All(ctx) {
		f.service.Publish(f.name, next.devices)
		// Only the end of ctx fails these, and that ends the loop.
		_ = spend(ctx, changes, changesBetween(last.devices, next.devices))
		if next.catalogue != last.catalogue {
			_ = catalogues.Wait(ctx)
		}
		_ = reports.Wait(ctx)
		last = next
	}
}

// changesBetween counts what the activity would record, which leaves out measurements.
func changesBetween(before, after []*housev1.Device) (count int) {
	for i, device := range after[:min(len(before), len(after))] {
		recordsReadings := house.IsWayIn(device) || house.IsHazardSensor(device)
		for _, capability := range device.GetCapabilities() {
			was, is := house.Capability(before[i], capability.GetName()).GetValue(), capability.GetValue()
			if device != before[i] && was != nil && is != nil && (recordsReadings || capability.GetShape() != housev1.Shape_SHAPE_READING) && !proto.Equal(was, is) {
				count++
			}
		}
	}
	return count
}

// spend waits for any number of tokens.
func spend(ctx context.Context, limiter *rate.Limiter, tokens int) (err error) {
	for ; tokens > 0 && err == nil; tokens -= limiter.Burst() {
		err = limiter.WaitN(ctx, min(tokens, limiter.Burst()))
	}
	return err
}
