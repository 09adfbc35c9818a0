// Package resources serves the Resources service from the Kubernetes API. A caller sees only the
// namespace in its certificate.
package resources

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/reports"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers lists who may call each method.
var Callers = rpc.Callers{
	doctorv1.ExaminationService_Examine_FullMethodName: {pki.Home, pki.CLI, pki.Doctor},

	resourcesv1.ResourcesService_Watch_FullMethodName:  {pki.Home, pki.CLI},
	resourcesv1.ResourcesService_Apply_FullMethodName:  {pki.Home, pki.CLI},
	resourcesv1.ResourcesService_List_FullMethodName:   {pki.Home, pki.CLI},
	resourcesv1.ResourcesService_Survey_FullMethodName: {pki.Home},
	resourcesv1.ResourcesService_Report_FullMethodName: {pki.Home},
}

// kinds are those that describe a household.
var kinds = v1.HouseholdKinds()

// rest is the pause after each snapshot. A lone change goes out at once, and a thousand in a row
// make home compile a few times a second.
const rest = 200 * time.Millisecond

// Service implements ResourcesService.
type Service struct {
	resourcesv1.UnimplementedResourcesServiceServer

	// Cache answers Watch, and so keeps answering while the API server is away.
	Cache cache.Cache
	// Live and Writer carry out List and Apply.
	Live    client.Reader
	Writer  client.Client
	Rosters roster.Reader
	Ledger  *reports.Ledger

	applying chan struct{}
	// changes wakes watchers.
	changes   latest.Value[struct{}]
	problems  latest.Value[map[string]string]
	trainings latest.Value[map[string][]*resourcesv1.Verdict]
	// seating is the last placement, with each engine on the card that it was given.
	seating latest.Value[placement.Snapshot]
}

// Follow subscribes to the cache. Call it before serving.
func (s *Service) Follow(ctx context.Context) error {
	s.applying = make(chan struct{}, 1)
	wake := func(any) { s.changes.Set(struct{}{}) }
	s.Ledger.Listen(func(_ string, changed manifest.Key) {
		// Its report says which resting voices are to be heard, and so have a route.
		if changed.Kind == v1.KindHousehold {
			wake(nil)
		}
	})
	for _, kind := range kinds {
		informer, err := s.Cache.GetInformerForKind(ctx, v1.GroupVersion.WithKind(kind))
		if err == nil {
			_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: wake, DeleteFunc: wake, UpdateFunc: func(before, after any) {
				if old, fresh := before.(client.Object), after.(client.Object); old.GetGeneration() != fresh.GetGeneration() || rerouted(before, after) ||
					old.GetUID() != fresh.GetUID() || !maps.Equal(old.GetLabels(), fresh.GetLabels()) || !maps.Equal(old.GetAnnotations(), fresh.GetAnnotations()) {
					wake(after)
				}
			}})
		}
		if err != nil {
			return fmt.Errorf("watch %s: %w", manifest.Plural(kind), err)
		}
	}
	return nil
}

// SetProblems says why engines do not run as asked, by roster key.
func (s *Service) SetProblems(problems map[string]string) {
	if !maps.Equal(s.problems.Now(), problems) {
		s.problems.Set(problems)
		s.changes.Set(struct{}{})
	}
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) {
	resourcesv1.RegisterResourcesServiceServer(server, s)
}

// namespaceOf never returns an empty name, which Kubernetes would take for all namespaces.
func namespaceOf(ctx context.Context) (string, error) {
	if namespace := rpc.Caller(ctx).Household; namespace != "" {
		return namespace, nil
	}
	return "", status.Error(codes.PermissionDenied, "the certificate names no household")
}

// Report implements ResourcesService.
func (s *Service) Report(ctx context.Context, request *resourcesv1.ReportRequest) (*resourcesv1.ReportResponse, error) {
	namespace, err := namespaceOf(ctx)
	if err != nil {
		return nil, err
	}
	s.Ledger.Record(namespace, request)
	return &resourcesv1.ReportResponse{}, nil
}

// Watch implements ResourcesService.
func (s *Service) Watch(_ *resourcesv1.WatchRequest, stream grpc.ServerStreamingServer[resourcesv1.WatchResponse]) error {
	ctx := stream.Context()
	namespace, err := namespaceOf(ctx)
	if err != nil {
		return err
	}
	var (
		sent    *resourcesv1.WatchResponse
		encoded encodings
	)
	for {
		_, changed := s.changes.Get()
		snapshot, err := s.snapshot(ctx, namespace, &encoded)
		if err != nil {
			return status.Errorf(codes.Unavailable, "read the manifests of %s: %v", namespace, err)
		}
		if !proto.Equal(snapshot, sent) {
			if err := stream.Send(snapshot); err != nil {
				return err
			}
			sent = snapshot
		}
		select {
		case <-time.After(rest):
		case <-ctx.Done():
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}

// encodings holds a watcher's objects by UID and resource version, so that each is encoded once.
type encodings map[[2]string]*resourcesv1.Object

func (s *Service) snapshot(ctx context.Context, namespace string, encoded *encodings) (*resourcesv1.WatchResponse, error) {
	household, engines, err := s.Rosters.Read(ctx, namespace)
	if err != nil {
		return nil, err
	}
	// Engines come from the roster alone, so that each has its route in the same message.
	others := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return kind == v1.KindTTSEngine || kind == v1.KindInferenceEngine })
	objects, err := s.list(ctx, s.Cache, others, client.InNamespace(namespace), client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, err
	}
	response := &resourcesv1.WatchResponse{Trainings: s.trainings.Now()[namespace]}
	for _, engine := range engines {
		objects = append(objects, engine.Object)
	}
	s.route(response, household, engines)
	kept := make(encodings, len(objects))
	for _, object := range objects {
		version := [2]string{string(object.GetUID()), object.GetResourceVersion()}
		wire := (*encoded)[version]
		if wire == nil || object.GetUID() == "" {
			if wire, err = manifest.Object(object); err != nil {
				return nil, err
			}
		}
		kept[version] = wire
		response.Objects = append(response.Objects, wire)
	}
	*encoded = kept
	slices.SortFunc(response.Objects, func(a, b *resourcesv1.Object) int { return manifest.KeyOf(a).Compare(manifest.KeyOf(b)) })
	return response, nil
}

func (s *Service) list(ctx context.Context, from client.Reader, kinds []string, options ...client.ListOption) (objects []v1.Object, err error) {
	for _, kind := range kinds {
		list, err := s.Writer.Scheme().New(v1.GroupVersion.WithKind(kind + "List"))
		if err == nil {
			err = from.List(ctx, list.(client.ObjectList), options...)
		}
		if err == nil {
			err = meta.EachListItem(list, func(item runtime.Object) error {
				objects = append(objects, item.(v1.Object))
				return nil
			})
		}
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", manifest.Plural(kind), err)
		}
	}
	return objects, nil
}
