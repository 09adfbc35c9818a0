package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

var scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	_ = v1.AddToScheme(scheme) // It only registers types, and never fails.
	return scheme
}()

// Object puts a typed object in the form that the Resources service carries: with its kind, and
// without status or the API server's own metadata. It adds no defaults; Admit does.
func Object(typed v1.Object) (*resourcesv1.Object, error) {
	kinds, _, err := scheme.ObjectKinds(typed)
	if err != nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, fmt.Errorf("encode %s %s: %w", kinds[0].Kind, typed.GetName(), err)
	}
	delete(content, "status")
	content["apiVersion"], content["kind"], content["metadata"] = v1.APIVersion, kinds[0].Kind, writtenMetadata(typed)
	return &resourcesv1.Object{Kind: kinds[0].Kind, Name: typed.GetName(), Generation: typed.GetGeneration(), Json: encode(content)}, nil
}

// Decode gives an object as its Go type.
func Decode(object *resourcesv1.Object) (v1.Object, error) {
	typed, err := scheme.New(v1.GroupVersion.WithKind(object.GetKind()))
	if err == nil {
		err = json.Unmarshal(object.GetJson(), typed)
	}
	if err != nil {
		return nil, fmt.Errorf("decode %s: %w", KeyOf(object), err)
	}
	return typed.(v1.Object), nil
}

// Typed passes an object through its Go type, to which "excluded: false" and nothing are the same.
// What does not decode, nil too, comes back as it is.
func Typed(object *resourcesv1.Object) *resourcesv1.Object {
	if typed, err := Decode(object); err == nil {
		if again, err := Object(typed); err == nil {
			return again
		}
	}
	return object
}

// Spec is an admitted object's spec as JSON. Equal specs give equal bytes.
func Spec(object *resourcesv1.Object) []byte {
	var parts struct{ Spec json.RawMessage }
	_ = json.Unmarshal(object.GetJson(), &parts) // No object has no spec.
	return parts.Spec
}

// SameSpec compares through the Go types. Either object may be nil.
func SameSpec(a, b *resourcesv1.Object) bool { return bytes.Equal(Spec(Typed(a)), Spec(Typed(b))) }

// Text is the string at a path such as "spec.parent", or empty when the object has none there.
func Text(object *resourcesv1.Object, path string) string {
	text, _ := Value(object, path).(string)
	return text
}

// Value is what an object has at a path, or nil.
func Value(object *resourcesv1.Object, path string) any {
	return valueAt(contentOf(object), steps(path))
}

// New is an object with that spec, which it does not judge.
func New(key Key, spec map[string]any) *resourcesv1.Object {
	return WithSpec(key, nil, spec)
}

// WithSpec gives a manifest another spec, and keeps its labels and annotations. Declared may be nil.
func WithSpec(key Key, declared []byte, spec map[string]any) *resourcesv1.Object {
	content := contentOf(&resourcesv1.Object{Json: declared})
	if content == nil {
		content = map[string]any{"apiVersion": v1.APIVersion, "kind": key.Kind, "metadata": map[string]any{"name": key.Name}}
	}
	if content["spec"] = spec; spec == nil {
		content["spec"] = map[string]any{}
	}
	return &resourcesv1.Object{Kind: key.Kind, Name: key.Name, Json: encode(content)}
}

// contentOf is nil for a missing or malformed object.
func contentOf(object *resourcesv1.Object) map[string]any {
	value, _ := decodeJSON(object.GetJson())
	content, _ := value.(map[string]any)
	return content
}
