package manifest

import (
	"bytes"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/runtime"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

// Lean returns a valid manifest without the fields that only repeat a default, apart from those that
// written has too. Written is the manifest as its author left it, or nil.
func Lean(kind string, declared, written []byte) []byte {
	content := contentOf(&resourcesv1.Object{Json: declared})
	spec := []string{"spec"}
	shed(valueAt(content, spec), Value(&resourcesv1.Object{Json: written}, "spec"), rulesByKind[kind]().at(spec))
	return encode(content)
}

func shed(value, written any, within *schema.Structural) {
	fields, _ := value.(map[string]any)
	stated, _ := written.(map[string]any)
	for name, field := range fields {
		property, known := within.Properties[name]
		switch {
		case !known:
		case stated[name] == nil && property.Default.Object != nil && bytes.Equal(defaulted(field, &property), defaulted(property.Default.Object, &property)):
			delete(fields, name)
		default:
			shed(field, stated[name], &property)
		}
	}
}

func defaulted(value any, within *schema.Structural) []byte {
	value = runtime.DeepCopyJSONValue(value)
	defaulting.Default(value, within)
	return encode(value)
}
