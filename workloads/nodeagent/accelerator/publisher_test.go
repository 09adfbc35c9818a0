package accelerator

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	novav1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/nodeagent/gpu"
)

const first, second = "attic-aaaaaaaa", "attic-bbbbbbbb"

func card(index int, letter string) gpu.Card {
	return gpu.Card{Index: index, UUID: "GPU-" + strings.Repeat(letter, 8) + "-0000", Product: "GTX 1070", ComputeCapability: "6.1", MemoryMiB: 8192}
}

type cluster struct {
	client.Client
	t         *testing.T
	publisher *Publisher
	away      bool
}

func newCluster(t *testing.T) *cluster {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), novav1.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	c := &cluster{t: t}
	c.Client = fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(&novav1.Accelerator{}).WithObjects(
		&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "attic", UID: "attic-uid"}},
		&novav1.Accelerator{ObjectMeta: metav1.ObjectMeta{Name: "elsewhere"}, Spec: novav1.AcceleratorSpec{Node: "cellar", UUID: "GPU-c"}},
	).WithInterceptorFuncs(interceptor.Funcs{
		SubResourceUpdate: func(ctx context.Context, api client.Client, _ string, object client.Object, _ ...client.SubResourceUpdateOption) error {
			if c.away {
				return errors.New("connection refused")
			}
			return api.Status().Update(ctx, object)
		},
	}).Build()
	c.publisher = NewPublisher(c, "attic")
	return c
}

func (c *cluster) publish(cards ...gpu.Card) {
	c.t.Helper()
	if err := c.publisher.Publish(c.t.Context(), gpu.Reading{DriverVersion: "580.1", Cards: cards}); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) get(name string) *novav1.Accelerator {
	c.t.Helper()
	var accelerator novav1.Accelerator
	if err := c.Get(c.t.Context(), client.ObjectKey{Name: name}, &accelerator); err != nil {
		c.t.Fatal(err)
	}
	return &accelerator
}

func (c *cluster) wantReasons(want ...string) {
	c.t.Helper()
	for i, name := range []string{first, second}[:len(want)] {
		got := meta.FindStatusCondition(c.get(name).Status.Conditions, novav1.ConditionReady)
		if got.Reason != want[i] || (got.Status == metav1.ConditionTrue) != (want[i] == "Answering") {
			c.t.Errorf("%s: got %+v, want %s", name, got, want[i])
		}
	}
}

func TestACardBecomesAnAcceleratorOwnedByItsNode(t *testing.T) {
	c, busy := newCluster(t), card(1, "A")
	busy.UsedMiB, busy.Processes = 3900, []gpu.Process{{UsedMiB: 3000, Pod: "llm"}, {UsedMiB: 100, Pod: "llm"}, {UsedMiB: 700}}
	c.publish(busy)
	c.wantReasons("Answering")
	got := c.get(first)
	got.Status.CommonStatus = novav1.CommonStatus{}
	want := novav1.AcceleratorStatus{
		Index: 1, Product: "GTX 1070", MemoryMiB: 8192, ComputeCapability: "6.1", DriverVersion: "580.1",
		UsedMiB: 3072 + 832, Pods: []novav1.PodUse{{UID: "llm", UsedMiB: 3072}},
	}
	if !reflect.DeepEqual(got.Status, want) || got.Spec.UUID != busy.UUID || got.Spec.Node != "attic" || got.OwnerReferences[0].UID != "attic-uid" {
		t.Errorf("got %+v, want status %+v", got, want)
	}
	if other := c.get("elsewhere"); len(other.Status.Conditions) > 0 {
		t.Errorf("another node's card got %+v", other.Status)
	}
}

func TestWaveringUseAndRestartsWriteNothing(t *testing.T) {
	c := newCluster(t)
	using := func(engine, other int32) gpu.Card {
		busy := card(0, "a")
		busy.UsedMiB, busy.Processes = engine+other, []gpu.Process{{UsedMiB: engine, Pod: "llm"}}
		return busy
	}
	// Both figures sit where rounding alone would flip.
	c.publish(using(3040, 544))
	before := c.get(first)
	for i := range int32(180) {
		c.publish(using(3040-90+i, 544+90-i))
		c.publisher = NewPublisher(c, "attic")
	}
	if after := c.get(first); after.ResourceVersion != before.ResourceVersion {
		t.Errorf("wrote %+v over %+v", after.Status, before.Status)
	}
	c.publish(using(4096, 500))
	if got := c.get(first).Status; got.Pods[0].UsedMiB != 4096 || got.UsedMiB != 4096+576 {
		t.Errorf("got %+v, want 4096 MiB for the engine and the rest unmoved at 576", got)
	}
}

func TestCardsThatGoAreNotReadyUntilTheyReturn(t *testing.T) {
	c := newCluster(t)
	c.publish(card(0, "a"), card(1, "b"))
	c.publish(gpu.Card{Index: 0, Problem: "off the bus"}, card(1, "b"))
	c.wantReasons("CardFailed", "Answering")
	c.publish(card(0, "b"))
	c.wantReasons("CardMissing", "Answering")
	if got := c.get(first).Status.Product; got != "GTX 1070" {
		t.Errorf("the missing card is described as %q", got)
	}
	if err := c.publisher.Publish(t.Context(), gpu.Reading{Problem: "no driver"}); err != nil {
		t.Fatal(err)
	}
	c.wantReasons("DriverUnavailable", "DriverUnavailable")
	c.publish(card(0, "a"), card(1, "b"))
	c.wantReasons("Answering", "Answering")
}

func TestAChangeDuringAnOutageIsWrittenAfterIt(t *testing.T) {
	c := newCluster(t)
	c.publish(card(0, "a"))
	c.away = true
	if c.publisher.Publish(t.Context(), gpu.Reading{}) == nil {
		t.Error("got no error")
	}
	c.away = false
	c.publish()
	c.wantReasons("CardMissing")
}

func TestABudgetIsKeptAndADeletedAcceleratorReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		c.publish(card(0, "a"), card(1, "b"))
		edited := c.get(first)
		edited.Spec.BudgetMiB, edited.Generation = new(int32(4000)), 2
		if err := errors.Join(c.Update(t.Context(), edited), c.Delete(t.Context(), c.get(second))); err != nil {
			t.Fatal(err)
		}
		time.Sleep(relistInterval)
		c.publish(card(0, "a"), card(1, "b"))
		c.wantReasons("Answering", "Answering")
		if got := c.get(first); *got.Spec.BudgetMiB != 4000 || got.Status.ObservedGeneration != 2 {
			t.Errorf("got %+v, want the budget kept and generation 2 observed", got)
		}
	})
}

func TestTheLongestNodeNameGivesAValidName(t *testing.T) {
	got := name(strings.Repeat("a.", 126)+"a", "GPU-3F2A91BC-0000")
	if problems := validation.IsDNS1123Subdomain(got); len(problems) > 0 || !strings.HasSuffix(got, "a-3f2a91bc") {
		t.Errorf("got %q: %v", got, problems)
	}
}
