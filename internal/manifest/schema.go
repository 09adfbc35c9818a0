package manifest

import (
	"fmt"
	"strings"
	"sync"
	_ "time/tzdata" // A Household's time zone must be judged alike on a host without zone files.

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/config/crd"
)

// kindNames lists the kinds that a household declares, in the order that they are printed.
var kindNames = v1.HouseholdKinds()

// Plural is the kind's resource name, such as "zones".
func Plural(kind string) string {
	if kind == v1.KindPerson {
		return "people"
	}
	return strings.ToLower(kind) + "s"
}

// rules is one kind's compiled CRD.
type rules struct {
	structural *schema.Structural
	schema     validation.SchemaValidator

	mu  sync.Mutex
	cel *cel.Validator
}

// validator compiles the kind's CEL, unless it is at hand.
func (r *rules) validator() *cel.Validator {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cel == nil {
		r.cel = cel.NewValidator(r.structural, true, celconfig.PerCallLimit)
		withValidators.Store(r, nil)
	}
	return r.cel
}

// withValidators has each *rules that holds compiled CEL as a key.
var withValidators sync.Map

// ReleaseRules frees the compiled CEL, which is megabytes that only a change of manifests needs. The
// next change compiles it again.
func ReleaseRules() {
	for key := range withValidators.Range {
		r := key.(*rules)
		r.mu.Lock()
		r.cel = nil
		withValidators.Delete(r)
		r.mu.Unlock()
	}
}

// rulesByKind compiles a kind at its first use, since that takes time and memory.
var rulesByKind = func() map[string]func() *rules {
	byKind := make(map[string]func() *rules, len(kindNames))
	for _, kind := range kindNames {
		byKind[kind] = sync.OnceValue(func() *rules {
			compiled, err := compile(kind)
			if err != nil {
				panic(fmt.Sprintf("the embedded definition of %s is broken: %v", kind, err))
			}
			return compiled
		})
	}
	return byKind
}()

// SpecSchema is the OpenAPI schema of a kind's spec, as JSON.
func SpecSchema(kind string) ([]byte, error) {
	published, err := publishedSchema(kind)
	if err != nil {
		return nil, err
	}
	return encode(published.Properties["spec"]), nil
}

func publishedSchema(kind string) (*apiextensionsv1.JSONSchemaProps, error) {
	text, err := crd.Bases.ReadFile("bases/" + v1.Group + "_" + Plural(kind) + ".yaml")
	if err != nil {
		return nil, err
	}
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(text, &definition); err != nil {
		return nil, err
	}
	return definition.Spec.Versions[0].Schema.OpenAPIV3Schema, nil
}

func compile(kind string) (*rules, error) {
	published, err := publishedSchema(kind)
	if err != nil {
		return nil, err
	}
	// Status is dropped before anything is judged.
	delete(published.Properties, "status")
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(published, &props, nil); err != nil {
		return nil, err
	}
	structural, err := schema.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return nil, err
	}
	return &rules{structural: structural, schema: validator}, nil
}

// at is the schema of a field, or nil when the kind has no such field.
func (r *rules) at(path []string) *schema.Structural {
	current := r.structural
	for _, step := range path {
		property, named := current.Properties[step]
		switch {
		case named:
			current = &property
		case current.Items != nil:
			current = current.Items
		case current.AdditionalProperties != nil && current.AdditionalProperties.Structural != nil:
			current = current.AdditionalProperties.Structural
		default:
			return nil
		}
	}
	return current
}

// steps splits a field's path, as in "spec.aliases[1]" or "spec.limits[volume].max".
func steps(field string) []string {
	return strings.FieldsFunc(field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// parentOf gives the steps to the object that holds a field.
func parentOf(field string) []string {
	all := steps(field)
	return all[:max(len(all)-1, 0)]
}
