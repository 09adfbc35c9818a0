// Package children keeps the objects that the operator makes as they should be, and writes only
// when one is not.
package children

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"nova.home.arpa/nova/controllers/workload"
)

// LabelSet names the set that a child belongs to.
const LabelSet = "nova.home.arpa/set"

// Kinds returns an empty object of each kind that children have.
func Kinds() []client.Object {
	return []client.Object{
		&appsv1.Deployment{}, &appsv1.DaemonSet{}, &corev1.Service{}, &corev1.Secret{}, &networkingv1.NetworkPolicy{}, &networkingv1.Ingress{},
	}
}

// Child is an object as it should be, and the object that it goes with.
type Child struct {
	Owner  client.Object
	Wanted runtime.ApplyConfiguration
}

// Of gives objects one owner.
func Of(owner client.Object, wanted ...runtime.ApplyConfiguration) (children []Child) {
	for _, object := range wanted {
		children = append(children, Child{Owner: owner, Wanted: object})
	}
	return children
}

// Keeper applies sets of children. Different sets may be kept at the same time.
type Keeper struct {
	// Client reads from the cache.
	Client client.Client

	// applied maps a namespace and set to the receipts of its children.
	applied sync.Map
}

type key struct{ kind, name string }

// Generations holds the generation that each child has reached, of which the cache may not know yet.
type Generations map[key]int64

// Of is zero for a child that could not be applied.
func (g Generations) Of(kind, name string) int64 { return g[key{kind, name}] }

// receipt says that an object was as wanted at one version of it.
type receipt struct {
	wanted  [sha256.Size]byte
	uid     types.UID
	version string
}

func receiptFor(wanted [sha256.Size]byte, object client.Object) receipt {
	version := object.GetResourceVersion()
	if object.GetGeneration() > 0 {
		// Unlike the resource version, these stay put when a controller writes the status.
		version = fmt.Sprint(object.GetGeneration(), object.GetLabels(), metav1.GetControllerOf(object).String())
	}
	return receipt{wanted: wanted, uid: object.GetUID(), version: version}
}

// Keep makes a namespace's set consist of these children. One that fails does not hold up the rest.
func (k *Keeper) Keep(ctx context.Context, namespace, set string, children []Child) (Generations, error) {
	existing, err := k.list(ctx, namespace, set)
	if err != nil {
		return nil, err
	}
	loaded, _ := k.applied.LoadAndDelete([2]string{namespace, set})
	before, _ := loaded.(map[key]receipt)
	after, generations := map[key]receipt{}, Generations{}
	var failures []error
	for _, child := range children {
		object, digest, err := k.complete(child, set)
		if err != nil {
			return nil, err
		}
		id := key{object.GetKind(), object.GetName()}
		current := existing[id]
		delete(existing, id)
		if current == nil || receiptFor(digest, current) != before[id] {
			current = object
			err = k.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner(workload.Manager), client.ForceOwnership)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("apply %s %s: %w", id.kind, id.name, err))
			continue
		}
		after[id], generations[id] = receiptFor(digest, current), current.GetGeneration()
	}
	if len(after) > 0 {
		k.applied.Store([2]string{namespace, set}, after)
	}
	for id, unwanted := range existing {
		// One without a controller was orphaned on purpose.
		if metav1.GetControllerOf(unwanted) == nil || unwanted.GetDeletionTimestamp() != nil {
			continue
		}
		if err := k.Client.Delete(ctx, unwanted, client.Preconditions{UID: new(unwanted.GetUID())}); client.IgnoreNotFound(err) != nil {
			failures = append(failures, fmt.Errorf("delete %s %s: %w", id.kind, id.name, err))
		}
	}
	return generations, errors.Join(failures...)
}

func (k *Keeper) complete(child Child, set string) (object *unstructured.Unstructured, digest [sha256.Size]byte, err error) {
	object = &unstructured.Unstructured{}
	if object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(child.Wanted); err != nil {
		return nil, digest, fmt.Errorf("encode a child of %s: %w", child.Owner.GetName(), err)
	}
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{workload.LabelManagedBy: workload.Manager, LabelSet: set}))
	if err := controllerutil.SetControllerReference(child.Owner, object, k.Client.Scheme(), controllerutil.WithBlockOwnerDeletion(false)); err != nil {
		return nil, digest, fmt.Errorf("own %s: %w", object.GetName(), err)
	}
	encoded, err := json.Marshal(object)
	return object, sha256.Sum256(encoded), err
}

func (k *Keeper) list(ctx context.Context, namespace, set string) (map[key]client.Object, error) {
	existing := map[key]client.Object{}
	for _, sample := range Kinds() {
		kind, err := k.Client.GroupVersionKindFor(sample)
		if err != nil {
			return nil, err
		}
		list, err := k.Client.Scheme().New(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err == nil {
			err = k.Client.List(ctx, list.(client.ObjectList), client.InNamespace(namespace), client.MatchingLabels{LabelSet: set})
		}
		if err == nil {
			err = meta.EachListItem(list, func(item runtime.Object) error {
				object := item.(client.Object)
				existing[key{kind.Kind, object.GetName()}] = object
				return nil
			})
		}
		if err != nil {
			return nil, fmt.Errorf("list each %s in %s: %w", kind.Kind, namespace, err)
		}
	}
	return existing, nil
}
