// Package accelerator keeps one node's Accelerator objects true to its cards.
package accelerator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	novav1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/nodeagent/gpu"
)

// relistInterval bounds how long another's edit or deletion goes unnoticed.
const relistInterval = 15 * time.Second

// Publisher writes only what has changed. It is for one goroutine at a time.
type Publisher struct {
	api  client.Client
	node string

	known  []*novav1.Accelerator
	listed time.Time
}

// NewPublisher publishes for the named Node.
func NewPublisher(api client.Client, node string) *Publisher {
	return &Publisher{api: api, node: node}
}

// Publish makes an Accelerator for each new card, and updates the status of all the node's. After
// an error, the next call starts from what the API server holds.
func (p *Publisher) Publish(ctx context.Context, reading gpu.Reading) (err error) {
	if time.Since(p.listed) >= relistInterval {
		if err := p.list(ctx); err != nil {
			return err
		}
	}
	for _, card := range reading.Cards {
		known := slices.ContainsFunc(p.known, func(a *novav1.Accelerator) bool { return a.Spec.UUID == card.UUID })
		if !known && card.UUID != "" {
			err = errors.Join(err, p.create(ctx, card.UUID))
		}
	}
	for _, accelerator := range p.known {
		err = errors.Join(err, p.update(ctx, accelerator, reading))
	}
	if err != nil {
		p.listed = time.Time{}
	}
	return err
}

func (p *Publisher) list(ctx context.Context) error {
	var all novav1.AcceleratorList
	if err := p.api.List(ctx, &all); err != nil {
		return fmt.Errorf("list accelerators: %w", err)
	}
	p.known, p.listed = nil, time.Now()
	for _, accelerator := range all.Items {
		if accelerator.Spec.Node == p.node {
			p.known = append(p.known, &accelerator)
		}
	}
	return nil
}

func (p *Publisher) create(ctx context.Context, uuid string) error {
	var node corev1.Node
	if err := p.api.Get(ctx, client.ObjectKey{Name: p.node}, &node); err != nil {
		return fmt.Errorf("get node %q: %w", p.node, err)
	}
	accelerator := &novav1.Accelerator{
		ObjectMeta: metav1.ObjectMeta{
			Name:            name(p.node, uuid),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: node.Name, UID: node.UID, Controller: new(true)}},
		},
		Spec: novav1.AcceleratorSpec{UUID: uuid, Node: p.node},
	}
	if err := p.api.Create(ctx, accelerator); err != nil {
		return fmt.Errorf("create accelerator %q: %w", accelerator.Name, err)
	}
	p.known = append(p.known, accelerator)
	return nil
}

func (p *Publisher) update(ctx context.Context, accelerator *novav1.Accelerator, reading gpu.Reading) error {
	status := judge(accelerator, reading)
	if equality.Semantic.DeepEqual(status, accelerator.Status) {
		return nil
	}
	accelerator.Status = status
	if err := p.api.Status().Update(ctx, accelerator); err != nil {
		return fmt.Errorf("update accelerator %q: %w", accelerator.Name, err)
	}
	return nil
}
