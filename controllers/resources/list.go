package resources

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// item is one object, in both its forms. The zero item is none.
type item struct {
	typed v1.Object
	wire  *resourcesv1.Object
}

// shelf is one namespace's objects.
type shelf map[manifest.Key]item

func (s shelf) add(typed v1.Object) error {
	wire, err := manifest.Object(typed)
	if err == nil {
		s[manifest.KeyOf(wire)] = item{typed, wire}
	}
	return err
}

// versionOf does not use the resource version, which each write of a status changes too.
func (s shelf) versionOf(key manifest.Key) string {
	found, stored := s[key]
	if !stored {
		return ""
	}
	return manifest.Digest(slices.Concat([]byte(found.typed.GetUID()), found.wire.GetJson()))
}

func (s shelf) wires() map[manifest.Key]*resourcesv1.Object {
	wires := make(map[manifest.Key]*resourcesv1.Object, len(s))
	for key, found := range s {
		wires[key] = found.wire
	}
	return wires
}

func (s shelf) objects() (objects []v1.Object) {
	for _, key := range slices.SortedFunc(maps.Keys(s), manifest.Key.Compare) {
		objects = append(objects, s[key].typed)
	}
	return objects
}

// stored reads past the cache, which lags and holds no managed fields.
func (s *Service) stored(ctx context.Context, namespace string) (shelf, error) {
	objects, err := s.list(ctx, s.Live, kinds, client.InNamespace(namespace))
	stored := make(shelf, len(objects))
	for _, object := range objects {
		if err := stored.add(object); err != nil {
			return nil, err
		}
	}
	return stored, err
}

// List implements ResourcesService.
func (s *Service) List(ctx context.Context, _ *resourcesv1.ListRequest) (*resourcesv1.ListResponse, error) {
	namespace, err := namespaceOf(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := s.stored(ctx, namespace)
	if err != nil {
		return nil, unavailable(err)
	}
	records, err := s.records(stored)
	return &resourcesv1.ListResponse{Records: records}, err
}

// served adds the default engines to what is stored.
func (s *Service) served(stored shelf) (shelf, error) {
	served := maps.Clone(stored)
	_, engines := s.Rosters.Among(stored.objects())
	for _, engine := range engines {
		if !engine.Implied {
			continue
		}
		if err := served.add(engine.Object); err != nil {
			return nil, err
		}
	}
	return served, nil
}

func (s *Service) records(stored shelf) (records []*resourcesv1.Record, err error) {
	served, err := s.served(stored)
	for _, key := range slices.SortedFunc(maps.Keys(served), manifest.Key.Compare) {
		found := served[key]
		noted := found.notes()
		records = append(records, &resourcesv1.Record{
			// The API server does not tell the defaults that it added from those that were written.
			Object: found.wire, Declared: manifest.Lean(key.Kind, found.wire.GetJson(), nil),
			Version: stored.versionOf(key), Claims: found.claims(noted), Edited: noted.Edits.Paths(),
		})
	}
	return records, err
}

func (s *Service) preview(namespace string, stored shelf, changes []change) (*resourcesv1.Preview, error) {
	after := maps.Clone(stored)
	for _, c := range changes {
		if delete(after, c.entry.Key); c.after == nil {
			continue
		}
		typed, err := manifest.Decode(c.after)
		if err != nil {
			return nil, err
		}
		typed.SetNamespace(namespace)
		if before := stored[c.entry.Key].typed; before != nil {
			typed.SetLabels(labels.Merge(before.GetLabels(), typed.GetLabels()))
			typed.SetAnnotations(labels.Merge(before.GetAnnotations(), typed.GetAnnotations()))
		}
		if err := after.add(typed); err != nil {
			return nil, err
		}
	}
	before, err := s.records(stored)
	if err != nil {
		return nil, err
	}
	served, err := s.served(after)
	seating := s.seating.Now()
	preview := &resourcesv1.Preview{
		Before: before, RemovedInWorkspace: stored.removals().Refs(),
		SeatsBefore: s.seats(seating, namespace, stored.objects()), SeatsAfter: s.seats(seating, namespace, after.objects()),
	}
	for _, key := range slices.SortedFunc(maps.Keys(served), manifest.Key.Compare) {
		preview.After = append(preview.After, served[key].wire)
	}
	return preview, err
}
