package manifest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// These annotations are bookkeeping, and no part of a manifest.
const (
	// lastApplied is kubectl's copy of the whole object.
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	// EditsAnnotation holds what the workspace changed in an object.
	EditsAnnotation = v1.Group + "/workspace-edits"
	// RemovalsAnnotation, on the Household, holds the objects that the workspace removed.
	RemovalsAnnotation = v1.Group + "/workspace-removals"
)

// finding is a problem that has no place yet.
type finding struct{ field, message, remedy string }

// admit judges one decoded object, which it takes over, and fills in the entry if it is valid.
func (e *Entry) admit(content map[string]any) []*resourcesv1.Problem {
	findings := checkType(content)
	if len(findings) == 0 {
		findings = e.judge(content)
	}
	problems := make([]*resourcesv1.Problem, len(findings))
	for i, found := range findings {
		problems[i] = e.Problem(found.field, found.message, found.remedy)
	}
	return problems
}

func keyIn(content map[string]any) Key {
	object := unstructured.Unstructured{Object: content}
	return Key{object.GetKind(), object.GetName()}
}

func checkType(content map[string]any) []finding {
	var findings []finding
	if version := content["apiVersion"]; version != v1.APIVersion {
		message := fmt.Sprintf("%q is not Nova's API", fmt.Sprint(version))
		if version == nil {
			message = "missing"
		}
		findings = append(findings, finding{"apiVersion", message, "write apiVersion: " + v1.APIVersion})
	}
	switch kind := keyIn(content).Kind; {
	case kind == "":
		findings = append(findings, finding{"kind", "missing", "add one of " + strings.Join(kindNames, ", ") + ", or move a file that is no manifest elsewhere"})
	case rulesByKind[kind] == nil:
		findings = append(findings, finding{"kind", fmt.Sprintf("%q is not a kind that a household declares", kind), choose(kind, kindNames)})
	}
	return findings
}

// judge follows the API server's order for a create: prune, default, then validate.
func (e *Entry) judge(content map[string]any) []finding {
	kind := rulesByKind[e.Kind]()
	delete(content, "status")
	findings := cleanMetadata(content)

	unknown := pruning.PruneWithOptions(content, kind.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	for _, path := range unknown {
		findings = append(findings, kind.explainUnknown(path))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(content, kind.structural)
	declared := encode(content)
	if len(declared) > MaxObjectBytes {
		return []finding{{"", fmt.Sprintf("takes %d bytes, and a resource may take 1 MiB", len(declared)), "shorten its longest values"}}
	}
	defaulting.Default(content, kind.structural)

	invalid := validation.ValidateCustomResource(nil, content, kind.schema)
	invalid = append(invalid, listtype.ValidateListSetsAndMaps(nil, kind.structural, content)...)
	for _, err := range invalid {
		findings = addFinding(findings, kind.explainSchema(err, content), err, unknown)
	}
	// Rules assume the schema's types and bounds.
	if !slices.ContainsFunc(invalid, blocksRules) && e.Name != "" {
		broken, _ := kind.validator().Validate(context.Background(), nil, kind.structural, content, nil, celconfig.RuntimeCELCostBudget)
		for _, err := range broken {
			findings = addFinding(findings, explainRule(err, content), err, unknown)
		}
	}
	if len(findings) == 0 {
		e.Declared = declared
		e.Object = &resourcesv1.Object{Kind: e.Kind, Name: e.Name, Json: encode(content)}
	}
	return findings
}

func blocksRules(err *field.Error) bool {
	return err.Type != field.ErrorTypeInvalid && err.Type != field.ErrorTypeDuplicate
}

// addFinding leaves out what merely follows from another finding: a misspelt field also makes the
// right one missing, and a value of the wrong type is not among the choices either.
func addFinding(findings []finding, found finding, err *field.Error, unknown []string) []finding {
	around := steps(found.field)
	if err.Type == field.ErrorTypeRequired {
		around = parentOf(found.field)
	}
	if slices.ContainsFunc(unknown, func(path string) bool { return slices.Equal(parentOf(path), around) }) ||
		slices.ContainsFunc(findings, func(other finding) bool { return other.field == found.field }) {
		return findings
	}
	return append(findings, found)
}

// cleanMetadata checks metadata as the API server does, and keeps the parts that people write.
func cleanMetadata(content map[string]any) []finding {
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(content, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		content["metadata"] = map[string]any{"name": keyIn(content).Name}
		return []finding{{"metadata", "holds a value of the wrong type", "write name, labels and annotations as text, with numbers, yes and no in quotes"}}
	}
	if meta == nil {
		meta = &metav1.ObjectMeta{}
	}
	var findings []finding
	for _, path := range unknown {
		findings = append(findings, rulesByKind[keyIn(content).Kind]().explainUnknown(path))
	}
	for _, err := range metavalidation.ValidateObjectMeta(meta, meta.Namespace != "", metavalidation.NameIsDNSSubdomain, field.NewPath("metadata")) {
		findings = addFinding(findings, explainMetadata(err, meta.Name), err, unknown)
	}
	content["metadata"] = writtenMetadata(meta)
	return findings
}

func writtenMetadata(meta metav1.Object) map[string]any {
	annotations := maps.Clone(meta.GetAnnotations())
	for _, name := range []string{lastApplied, EditsAnnotation, RemovalsAnnotation} {
		delete(annotations, name)
	}
	written := unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": meta.GetName()}}}
	if len(meta.GetLabels()) > 0 {
		written.SetLabels(meta.GetLabels())
	}
	if len(annotations) > 0 {
		written.SetAnnotations(annotations)
	}
	return written.Object["metadata"].(map[string]any)
}

// encode gives equal content equal bytes. Content that came from JSON always encodes.
func encode(content any) []byte {
	encoded, _ := json.Marshal(content)
	return encoded
}

// Admit returns the object with its defaults, or else what is wrong with it.
func Admit(object *resourcesv1.Object) (*resourcesv1.Object, []*resourcesv1.Problem) {
	entry, problems := admitObject(object)
	return entry.Object, problems
}

// AdmitAll judges objects that come from no file, each by itself, and refuses duplicates.
func AdmitAll(objects []*resourcesv1.Object) (Set, []*resourcesv1.Problem) {
	var reader Reader
	for _, object := range objects {
		reader.add(admitObject(object))
	}
	return reader.Set, reader.Problems
}

func admitObject(object *resourcesv1.Object) (Entry, []*resourcesv1.Problem) {
	entry := Entry{Key: KeyOf(object)}
	value, err := decodeJSON(object.GetJson())
	content, isObject := value.(map[string]any)
	if err != nil || !isObject {
		return entry, []*resourcesv1.Problem{entry.Problem("", "is not a JSON object with each field once", "send the whole manifest as JSON")}
	}
	// Go's typed objects leave these two empty.
	if content["kind"] == nil && content["apiVersion"] == nil {
		content["kind"], content["apiVersion"] = entry.Kind, v1.APIVersion
	}
	if inside := keyIn(content); inside != entry.Key {
		return entry, []*resourcesv1.Problem{entry.Problem("", fmt.Sprintf("its JSON is that of %q", inside), "give both the same kind and name")}
	}
	problems := entry.admit(content)
	if entry.Object != nil {
		entry.Object.Generation = object.GetGeneration()
	}
	return entry, problems
}
