// Command operator measures the real operator, home and turn against a real API server and the
// simulated house. No kubelet runs, so it starts home and turn itself, with the operator's certificates.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/program"
	"nova.home.arpa/nova/internal/simhouse"
)

const (
	zones   = 200
	devices = 2000
	// restTime covers three of home's reports, and the age at which one goes stale.
	restTime = 50 * time.Second
)

// called are names for a zone that nothing in the generated house has.
var called = strings.Fields("observatory conservatory scullery orangery cloakroom library gallery boathouse pavilion vestibule " +
	"veranda solarium chapel armoury belfry mezzanine atrium larder sauna turret")

func main() {
	os.Exit(program.Run(&cobra.Command{Use: "operator", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		return run(command.Context())
	}}))
}

func run(ctx context.Context) (err error) {
	home := simhouse.Generated(devices)
	r := &rig{}
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.start(ctx, home); err != nil {
		return err
	}
	measured := map[string]float64{}

	started := time.Now()
	if err := r.declare(ctx, home); err != nil {
		return err
	}
	measured["declare_s"] = time.Since(started).Seconds()
	if err := await(ctx, time.Second, "every zone and device to be ready", r.allReady); err != nil {
		return err
	}
	measured["all_ready_s"] = time.Since(started).Seconds()

	var samples []float64
	for _, name := range called {
		took, err := r.applyToLive(ctx, name)
		if err != nil {
			return err
		}
		samples = append(samples, float64(took.Microseconds())/1000)
	}
	measured["apply_to_live_ms"], measured["apply_to_live_p50_ms"] = figures.Percentile(samples, 95), figures.Percentile(samples, 50)

	if err := await(ctx, time.Second, "the last changes to be judged", r.allReady); err != nil {
		return err
	}
	if measured["writes_at_rest"], err = r.writesAtRest(ctx, home); err != nil {
		return err
	}
	if measured["operator_mib"], err = figures.ResidentMiB(r.operator.Process.Pid); err != nil {
		return err
	}
	return figures.Write("operator", measured)
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

// declare puts every entity in a zone of the manifests' own.
func (r *rig) declare(ctx context.Context, home simhouse.Home) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i := range zones {
		group.Go(func() error { return r.cluster.Create(ctx, &v1.Zone{ObjectMeta: named(fmt.Sprint("zone-", i))}) })
	}
	for i, entity := range home.Entities {
		group.Go(func() error {
			return r.cluster.Create(ctx, &v1.Device{
				ObjectMeta: named(fmt.Sprint("device-", i)),
				Spec:       v1.DeviceSpec{Entity: entity.EntityID, Zone: fmt.Sprint("zone-", i*zones/devices)},
			})
		})
	}
	return group.Wait()
}

func (r *rig) allReady(ctx context.Context) error {
	var (
		zoneList   v1.ZoneList
		deviceList v1.DeviceList
		objects    []v1.Object
	)
	if err := errors.Join(r.cluster.List(ctx, &zoneList, client.InNamespace(namespace)), r.cluster.List(ctx, &deviceList, client.InNamespace(namespace))); err != nil {
		return err
	}
	for i := range zoneList.Items {
		objects = append(objects, &zoneList.Items[i])
	}
	for i := range deviceList.Items {
		objects = append(objects, &deviceList.Items[i])
	}
	for _, object := range objects {
		if status := object.Common(); status.ObservedGeneration != object.GetGeneration() || !meta.IsStatusConditionTrue(status.Conditions, v1.ConditionReady) {
			return fmt.Errorf("%s has %v", object.GetName(), status.Conditions)
		}
	}
	return nil
}

// applyToLive makes a new zone around one with lights in it, and times from then until a typed
// command with the new zone's name reaches those lights.
func (r *rig) applyToLive(ctx context.Context, name string) (time.Duration, error) {
	inner := &v1.Zone{ObjectMeta: named("zone-0")}
	if err := r.cluster.Patch(ctx, inner, client.RawPatch("application/merge-patch+json", fmt.Appendf(nil, `{"spec":{"parent":%q}}`, name))); err != nil {
		return 0, err
	}
	answers := func(ctx context.Context) error {
		said, err := r.turn.Say(ctx, &turnv1.SayRequest{Text: "turn on the lights in the " + name})
		if err == nil && len(said.GetTurn().GetTrace().GetOutcomes()) == 0 {
			err = fmt.Errorf("the reply is %q", said.GetTurn().GetReply())
		}
		return err
	}
	// The change above is on its way too, and is not what is timed.
	time.Sleep(time.Second)
	if answers(ctx) == nil {
		return 0, fmt.Errorf("the %s answers before it is applied", name)
	}
	started := time.Now()
	if err := r.cluster.Create(ctx, &v1.Zone{ObjectMeta: named(name)}); err != nil {
		return 0, err
	}
	err := await(ctx, 10*time.Millisecond, "the "+name+" to answer", answers)
	return time.Since(started), err
}

// writesAtRest counts the operator's requests to write while no manifest changes, and lights do.
func (r *rig) writesAtRest(ctx context.Context, home simhouse.Home) (float64, error) {
	// Events follow the statuses that they tell of.
	time.Sleep(2 * time.Second)
	before, err := r.cluster.Writes()
	if err != nil {
		return 0, err
	}
	for i, end := 0, time.Now().Add(restTime); time.Now().Before(end) && ctx.Err() == nil; i++ {
		lamp := home.Entities[0]
		r.house.Set(lamp.EntityID, []string{"off", "on"}[i%2], lamp.Attributes)
		time.Sleep(200 * time.Millisecond)
	}
	after, err := r.cluster.Writes()
	return float64(len(after) - len(before)), errors.Join(err, r.allReady(ctx))
}

func await(ctx context.Context, interval time.Duration, what string, check func(context.Context) error) error {
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(interval) {
		err := check(ctx)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return fmt.Errorf("wait for %s: %w", what, err)
		}
	}
}
