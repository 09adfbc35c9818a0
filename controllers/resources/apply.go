package resources

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// writeTime bounds the writing, which a caller that hangs up must not cut in half.
const writeTime = 5 * time.Minute

const fieldOwner = "nova-apply"

var errOvertaken = errors.New("someone else changed it meanwhile")

// change takes one object from before, which is nil for a new one, to after, which is nil for a removal.
type change struct {
	entry         manifest.Entry
	before, after *resourcesv1.Object
	// notes are written with an edit from the workspace, and are nil otherwise.
	notes *notes
}

// Apply implements ResourcesService. Kubernetes has no transactions, so every write is tried as a
// dry run first, and those made are undone if a later one fails all the same.
func (s *Service) Apply(ctx context.Context, request *resourcesv1.ApplyRequest) (*resourcesv1.ApplyResponse, error) {
	namespace, err := namespaceOf(ctx)
	if err != nil {
		return nil, err
	}
	wanted, problems := manifest.AdmitRequest(request)
	if len(problems) > 0 {
		return &resourcesv1.ApplyResponse{Problems: problems}, nil
	}
	// One at a time: two sets that are each free of cycles can make one together.
	select {
	case s.applying <- struct{}{}:
		defer func() { <-s.applying }()
	case <-ctx.Done():
		return nil, status.FromContextError(ctx.Err()).Err()
	}
	stored, err := s.stored(ctx, namespace)
	if err != nil {
		return nil, unavailable(err)
	}
	if err := manifest.CheckVersions(request.GetExpected(), stored.versionOf); err != nil {
		return nil, err
	}
	changes, applied, problems := plan(stored.wires(), wanted)
	for i, c := range changes {
		if request.GetFromWorkspace() && c.after != nil {
			changes[i].notes = stored[c.entry.Key].notesAfter(c.after)
		}
	}
	if len(problems) == 0 {
		if problems, err = s.rehearse(ctx, namespace, changes); err != nil {
			return nil, err
		}
	}
	if len(problems) > 0 {
		return &resourcesv1.ApplyResponse{Problems: problems}, nil
	}
	response := &resourcesv1.ApplyResponse{Applied: applied}
	if request.GetPreview() {
		if response.Preview, err = s.preview(namespace, stored, changes); err != nil {
			return nil, err
		}
	}
	if !request.GetDryRun() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTime)
		defer cancel()
		if err := s.commit(ctx, namespace, changes); err != nil {
			return nil, status.Error(codes.Aborted, err.Error())
		}
		if request.GetFromWorkspace() {
			s.noteRemovals(ctx, namespace, changes)
		}
	}
	return response, nil
}

func unavailable(err error) error {
	return status.Errorf(codes.Unavailable, "%v; nothing was written, so apply again when the Kubernetes API answers", err)
}

func plan(stored map[manifest.Key]*resourcesv1.Object, wanted []manifest.Entry) (changes []change, applied []*resourcesv1.Applied, problems []*resourcesv1.Problem) {
	untouched := maps.Clone(stored)
	var touched []*resourcesv1.Object
	for _, entry := range wanted {
		before, effect := stored[entry.Key], "changed"
		switch {
		case entry.Object == nil && before == nil:
			effect = "unchanged"
		case entry.Object == nil:
			effect = "removed"
		case before == nil:
			effect = "created"
		case holds(before, entry.Object):
			effect = "unchanged"
		}
		applied = append(applied, &resourcesv1.Applied{Kind: entry.Kind, Name: entry.Name, Effect: effect})
		switch effect {
		case "unchanged":
			continue
		case "removed":
			problems = append(problems, manifest.Irremovable(before)...)
		default:
			problems = append(problems, manifest.Protected(before, entry.Object)...)
			touched = append(touched, entry.Object)
		}
		changes = append(changes, change{entry: entry, before: before, after: entry.Object})
		delete(untouched, entry.Key)
	}
	// A conflict that kubectl let in is blamed on a stored object, and must not block other changes.
	for _, problem := range manifest.CheckSet(append(slices.Collect(maps.Values(untouched)), touched...)) {
		if untouched[manifest.KeyOf(problem)] == nil {
			problems = append(problems, problem)
		}
	}
	return changes, applied, problems
}

// holds reports whether writing wanted over stored would change nothing.
func holds(stored, wanted *resourcesv1.Object) bool {
	before, after := content(stored), content(wanted)
	return manifest.SameSpec(stored, wanted) &&
		maps.Equal(before.GetLabels(), labels.Merge(before.GetLabels(), after.GetLabels())) &&
		maps.Equal(before.GetAnnotations(), labels.Merge(before.GetAnnotations(), after.GetAnnotations()))
}

func content(object *resourcesv1.Object) *unstructured.Unstructured {
	decoded := &unstructured.Unstructured{}
	_ = decoded.UnmarshalJSON(object.GetJson()) // Only admitted and stored objects come here.
	return decoded
}

// rehearse finds what the cluster's own policies and quotas refuse.
func (s *Service) rehearse(ctx context.Context, namespace string, changes []change) (problems []*resourcesv1.Problem, err error) {
	for _, c := range changes {
		err := s.write(ctx, client.NewDryRunClient(s.Writer), namespace, c)
		switch {
		case apierrors.IsInvalid(err), apierrors.IsForbidden(err), apierrors.IsBadRequest(err):
			problems = append(problems, c.entry.Problem("", "the cluster refuses it: "+err.Error(), "change the manifest, or the policy that refuses it"))
		case errors.Is(err, errOvertaken), apierrors.IsAlreadyExists(err), c.before != nil && apierrors.IsNotFound(err):
			return nil, manifest.Conflicted(c.entry.String() + " was changed")
		case err != nil:
			return nil, unavailable(fmt.Errorf("try %s: %w", c.entry.Key, err))
		}
	}
	return problems, nil
}

func (s *Service) commit(ctx context.Context, namespace string, changes []change) error {
	for i, c := range changes {
		err := s.write(ctx, s.Writer, namespace, c)
		if err == nil {
			continue
		}
		var kept []error
		for _, done := range slices.Backward(changes[:i]) {
			if err := s.write(ctx, s.Writer, namespace, change{before: done.after, after: done.before}); err != nil {
				kept = append(kept, fmt.Errorf("%s: %w", done.entry.Key, err))
			}
		}
		if len(kept) > 0 {
			return fmt.Errorf("write %s: %w; apply again, since these earlier changes could not be undone: %w", c.entry.Key, err, errors.Join(kept...))
		}
		return fmt.Errorf("write %s: %w; the earlier changes were undone", c.entry.Key, err)
	}
	return nil
}

// write replaces the spec, as a file would, and adds to labels and annotations, which other tools share.
func (s *Service) write(ctx context.Context, writer client.Client, namespace string, c change) error {
	writer = client.WithFieldOwner(writer, fieldOwner)
	placed := func(object *resourcesv1.Object) *unstructured.Unstructured {
		decoded := content(object)
		decoded.SetNamespace(namespace)
		return decoded
	}
	if c.before == nil {
		created := placed(c.after)
		c.notes.annotate(created)
		return writer.Create(ctx, created)
	}
	// A conflict is most often the operator's own write of the status.
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		current := placed(c.before)
		if err := s.Live.Get(ctx, client.ObjectKeyFromObject(current), current); err != nil {
			return err
		}
		encoded, err := current.MarshalJSON()
		if err != nil {
			return err
		}
		if !manifest.SameSpec(&resourcesv1.Object{Kind: c.before.GetKind(), Json: encoded}, c.before) {
			return errOvertaken
		}
		if c.after == nil {
			return writer.Delete(ctx, current, client.Preconditions{ResourceVersion: new(current.GetResourceVersion())})
		}
		wanted := placed(c.after)
		current.Object["spec"] = wanted.Object["spec"]
		current.SetLabels(labels.Merge(current.GetLabels(), wanted.GetLabels()))
		current.SetAnnotations(labels.Merge(current.GetAnnotations(), wanted.GetAnnotations()))
		c.notes.annotate(current)
		return writer.Update(ctx, current)
	})
}
