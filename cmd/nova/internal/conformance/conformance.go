// Package conformance holds a running adapter to nova.adapter.v1.
package conformance

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/pki"
)

const heartbeat = 100 * time.Millisecond

// Subject is the adapter to check.
type Subject struct {
	Name, Address string
	// Home and Stranger come from the authority that signed its certificate. It must admit only the first.
	Home, Stranger *pki.Credentials
	// Patience is how long it gets for each step.
	Patience time.Duration
	// Act lists what may be worked, each as DEVICE or DEVICE/CAPABILITY. With none, Act is never called.
	Act []string
}

// Finding is the result of one check.
type Finding struct {
	Check string `json:"check"`
	// Problem is empty when it passed.
	Problem string `json:"problem,omitempty"`
}

type checker struct {
	Subject
	client   adapterv1.AdapterServiceClient
	findings []Finding
}

func (c *checker) note(check string, err error) bool {
	finding := Finding{Check: check}
	if err != nil {
		finding.Problem = status.Convert(err).Message()
	}
	c.findings = append(c.findings, finding)
	return err == nil
}

// Check runs the checks in order. It stops at one that the rest depend on.
func Check(ctx context.Context, subject Subject) []Finding {
	c := &checker{Subject: subject}
	conn, err := adapter.Dial(c.Address, c.Name, c.Home)
	var first *watcher
	if err == nil {
		defer conn.Close()
		c.client = adapterv1.NewAdapterServiceClient(conn)
		first, err = c.watch(ctx)
	}
	if !c.note("begins with its catalogue, over mutual TLS", err) {
		return c.findings
	}
	defer first.close(nil)
	beats := 0
	if !c.note("keeps up its heartbeat", first.await("fewer than three messages came", func() bool { beats++; return beats > 3 })) {
		return c.findings
	}
	c.note("admits nobody but home", c.refusesStrangers(ctx))
	c.note("tells a second watcher the same", c.tellsAnother(ctx, first))
	if c.note("reaches its devices", first.awaitDevices()) && len(c.Act) > 0 {
		c.act(ctx, first)
	}
	var faults error
	if len(first.faults) > 0 {
		faults = errors.New(strings.Join(first.faults, "; "))
	}
	c.note("reports only what Nova can take", faults)
	return c.findings
}

// watcher is one stream, which a wait that fails ends.
type watcher struct {
	adapter.Mirror
	stream   grpc.ServerStreamingClient[adapterv1.WatchResponse]
	close    context.CancelCauseFunc
	patience time.Duration
	// faults holds each that the mirror ever had.
	faults []string
}

func (c *checker) watch(ctx context.Context) (w *watcher, err error) {
	w = &watcher{Mirror: adapter.Mirror{Name: c.Name}, patience: c.Patience}
	ctx, w.close = context.WithCancelCause(ctx)
	impatience := time.AfterFunc(c.Patience, func() { w.close(fmt.Errorf("it did not answer at %s within %v", c.Address, c.Patience)) })
	defer impatience.Stop()
	request := &adapterv1.WatchRequest{Heartbeat: durationpb.New(heartbeat)}
	// A program that was just started does not listen yet.
	for {
		if w.stream, err = c.client.Watch(ctx, request); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w (%s)", context.Cause(ctx), status.Convert(err).Message())
		case <-time.After(heartbeat):
		}
	}
	if err = w.receive(); err == nil && w.Catalogue == nil {
		err = errors.New("its first message had no catalogue")
	}
	if err != nil {
		w.close(nil)
	}
	return w, err
}

func (w *watcher) receive() error {
	message, err := w.stream.Recv()
	if err != nil {
		return err
	}
	w.Apply(message)
	for _, fault := range w.Faults() {
		if !slices.Contains(w.faults, fault) {
			w.faults = append(w.faults, fault)
		}
	}
	return nil
}

// await reads until done. The heartbeat brings it back to look at the time, and a stream that has none is ended.
func (w *watcher) await(failure string, done func() bool) error {
	deadline := time.Now().Add(w.patience)
	silent := time.AfterFunc(2*w.patience, func() { w.close(nil) })
	defer silent.Stop()
	for !done() {
		var err error
		if time.Now().Before(deadline) {
			err = w.receive()
		}
		if !time.Now().Before(deadline) && !done() {
			return fmt.Errorf("%s within %v", failure, w.patience)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (w *watcher) awaitDevices() error {
	err := w.await("no device was available", func() bool {
		return w.Problem == "" && slices.ContainsFunc(w.Devices(), (*housev1.Device).GetAvailable)
	})
	if w.Problem != "" {
		return errors.New(w.Problem)
	}
	return err
}

func (c *checker) tellsAnother(ctx context.Context, first *watcher) error {
	second, err := c.watch(ctx)
	if err != nil {
		return err
	}
	defer second.close(nil)
	return second.await("their catalogues and available devices did not agree", func() bool {
		return first.receive() == nil && proto.Equal(first.Catalogue, second.Catalogue) &&
			slices.EqualFunc(first.Devices(), second.Devices(), func(a, b *housev1.Device) bool { return a.GetAvailable() == b.GetAvailable() })
	})
}

func (c *checker) refusesStrangers(ctx context.Context) error {
	anonymous := c.Home.ClientConfig(pki.Adapter)
	anonymous.GetClientCertificate = nil
	for _, caller := range []struct {
		who    string
		config *tls.Config
	}{{"has no certificate", anonymous}, {"is " + c.Stranger.Identity().String(), c.Stranger.ClientConfig(pki.Adapter)}} {
		conn, err := grpc.NewClient("passthrough:///"+c.Address, grpc.WithNoProxy(), grpc.WithTransportCredentials(credentials.NewTLS(caller.config)))
		if err != nil {
			return err
		}
		attempt, cancel := context.WithTimeout(ctx, c.Patience)
		stream, err := adapterv1.NewAdapterServiceClient(conn).Watch(attempt, &adapterv1.WatchRequest{Heartbeat: durationpb.New(heartbeat)})
		if err == nil {
			_, err = stream.Recv()
		}
		cancel()
		_ = conn.Close()
		if err == nil {
			return fmt.Errorf("it answered a caller that %s, and so lets others get around Nova's gate", caller.who)
		}
	}
	return nil
}
