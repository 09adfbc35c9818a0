package crd

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"sigs.k8s.io/yaml"
)

func definitions(t *testing.T) map[string]*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	files, err := fs.Glob(Bases, "bases/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("got definitions %v, error %v", files, err)
	}
	byFile := map[string]*apiextensionsv1.CustomResourceDefinition{}
	for _, file := range files {
		text, err := Bases.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		byFile[file] = &apiextensionsv1.CustomResourceDefinition{}
		if err := yaml.UnmarshalStrict(text, byFile[file]); err != nil {
			t.Fatal(err)
		}
	}
	return byFile
}

// The API server refuses a definition whose CEL does not compile or could cost too much.
func TestAPIServerWouldAcceptEveryDefinition(t *testing.T) {
	for file, definition := range definitions(t) {
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(definition)
		var internal apiextensions.CustomResourceDefinition
		if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(definition, &internal, nil); err != nil {
			t.Fatal(err)
		}
		for _, err := range validation.ValidateCustomResourceDefinition(t.Context(), &internal) {
			t.Errorf("%s: %s: %s", file, err.Field, err.Detail)
		}
	}
}

func TestEveryKindIsInstalledAndListedByKubectlGetNova(t *testing.T) {
	kustomization, err := os.ReadFile("kustomization.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for file, definition := range definitions(t) {
		if !strings.Contains(string(kustomization), file) {
			t.Errorf("kustomization.yaml does not list %s", file)
		}
		if !slices.Contains(definition.Spec.Names.Categories, "nova") {
			t.Errorf("%s is not in the category nova", file)
		}
	}
}

func TestKubectlExplainHasWordsForEveryField(t *testing.T) {
	var walk func(path string, schema apiextensionsv1.JSONSchemaProps)
	walk = func(path string, schema apiextensionsv1.JSONSchemaProps) {
		if schema.Description == "" {
			t.Errorf("%s has no description", path)
		}
		for _, rule := range schema.XValidations {
			if rule.Message == "" && rule.MessageExpression == "" {
				t.Errorf("%s: the rule %s has no message", path, rule.Rule)
			}
		}
		properties := maps.Clone(schema.Properties)
		delete(properties, "metadata")
		for name, property := range properties {
			walk(path+"."+name, property)
		}
	}
	for _, definition := range definitions(t) {
		walk(definition.Spec.Names.Kind, *definition.Spec.Versions[0].Schema.OpenAPIV3Schema)
	}
}
