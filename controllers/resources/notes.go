package resources

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// managers are the field managers that apply their own copy again, by the start of their names.
var managers = [][2]string{
	{"kustomize-controller", "Flux"},
	{"helm-controller", "Flux"},
	{"argocd", "Argo CD"},
	{"helm", "Helm"},
	{"kubectl-client-side-apply", "kubectl apply"},
}

// notes are what an object's annotation holds of the workspace's work.
type notes struct {
	Edits manifest.Edits `json:"edits"`
	// Taken gives the manager that an edited field had. Kubernetes forgets it, though it will be back.
	Taken map[string]string `json:"taken,omitempty"`
}

// notes leaves out the edits that have been changed since.
func (i item) notes() *notes {
	var noted notes
	if i.typed != nil {
		_ = json.Unmarshal([]byte(i.typed.GetAnnotations()[manifest.EditsAnnotation]), &noted) // A damaged annotation notes nothing.
	}
	noted.Edits = noted.Edits.Standing(i.wire)
	maps.DeleteFunc(noted.Taken, func(field, _ string) bool { return !noted.touch(field) })
	return &noted
}

func (n *notes) touch(field string) bool {
	return slices.ContainsFunc(n.Edits.Paths(), func(path string) bool { return manifest.Covers(field, path) })
}

func (i item) notesAfter(after *resourcesv1.Object) *notes {
	before := i.notes()
	noted := &notes{Edits: before.Edits.Adding(i.wire, after), Taken: map[string]string{}}
	for _, claim := range i.claims(before) {
		if noted.touch(claim.GetField()) {
			noted.Taken[claim.GetField()] = claim.GetManager()
		}
	}
	return noted
}

// annotate does nothing with nil notes.
func (n *notes) annotate(object metav1.Object) {
	if n != nil {
		annotate(object, manifest.EditsAnnotation, n)
	}
}

func annotate(object metav1.Object, name string, value any) {
	encoded, _ := json.Marshal(value) // Notes hold only text.
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{name: string(encoded)}))
}

func (i item) claims(noted *notes) (claims []*resourcesv1.Claim) {
	if i.typed == nil {
		return nil
	}
	byField := map[string]string{}
	maps.Copy(byField, noted.Taken)
	for _, entry := range i.typed.GetManagedFields() {
		var owned struct {
			Spec map[string]any `json:"f:spec"`
		}
		if manager := managerOf(entry); manager != "" && entry.FieldsV1 != nil && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) == nil {
			for _, field := range fieldsIn("spec", owned.Spec) {
				byField[field] = manager
			}
		}
	}
	for _, field := range slices.Sorted(maps.Keys(byField)) {
		claims = append(claims, &resourcesv1.Claim{Field: field, Manager: byField[field]})
	}
	return claims
}

// managerOf is empty for what changes a field once, such as kubectl edit.
func managerOf(entry metav1.ManagedFieldsEntry) string {
	if entry.Manager == "kubectl" && entry.Operation == metav1.ManagedFieldsOperationApply {
		return "kubectl apply"
	}
	for _, known := range managers {
		if strings.HasPrefix(entry.Manager, known[0]) {
			return known[1]
		}
	}
	return ""
}

// fieldsIn lists the innermost fields beneath a path in a set of managed fields. A list counts whole.
func fieldsIn(path string, set map[string]any) (fields []string) {
	for key, value := range set {
		if name, isField := strings.CutPrefix(key, "f:"); isField {
			inner, _ := value.(map[string]any)
			if beneath := fieldsIn(path+"."+name, inner); len(beneath) > 0 {
				fields = append(fields, beneath...)
			} else {
				fields = append(fields, path+"."+name)
			}
		}
	}
	return fields
}

func removalsOn(household metav1.Object) (removals manifest.Removals) {
	if household != nil {
		_ = json.Unmarshal([]byte(household.GetAnnotations()[manifest.RemovalsAnnotation]), &removals) // As for notes.
	}
	return removals
}

func (s shelf) removals() manifest.Removals {
	household := s[manifest.Key{Kind: v1.KindHousehold, Name: v1.HouseholdName}].typed
	return removalsOn(household).Without(func(key manifest.Key) bool { return s[key].typed != nil })
}

// noteRemovals writes on the Household, since a removed object can hold no note.
func (s *Service) noteRemovals(ctx context.Context, namespace string, changes []change) {
	removed := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return c.after != nil })
	if len(removed) == 0 {
		return
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		// Through its Go type the Household could lose or gain empty fields.
		household := &unstructured.Unstructured{}
		household.SetGroupVersionKind(v1.GroupVersion.WithKind(v1.KindHousehold))
		if err := s.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: v1.HouseholdName}, household); err != nil {
			return err
		}
		removals := removalsOn(household)
		for _, c := range removed {
			removals = removals.Adding(c.entry.Key)
		}
		annotate(household, manifest.RemovalsAnnotation, removals)
		return s.Writer.Update(ctx, household, client.FieldOwner(fieldOwner))
	})
	if err != nil {
		slog.Warn("a removal is done, but a later plan will not know that the workspace made it", "namespace", namespace, "error", err)
	}
}
