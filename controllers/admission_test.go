//go:build e2e

package controllers_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/config/crd"
	"nova.home.arpa/nova/internal/manifest"
)

// sample is an entry of testdata/accepted.yaml or testdata/refused.yaml.
type sample struct {
	Kinds []string       `json:"kinds"`
	Name  string         `json:"name"`
	Spec  map[string]any `json:"spec"`
}

// samples gives one object for each kind of each entry. An InferenceEngine without a role gets one.
func samples(file string) (all []*unstructured.Unstructured) {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join("testdata", file))
	Expect(err).NotTo(HaveOccurred())
	var entries []sample
	Expect(yaml.UnmarshalStrict(text, &entries)).To(Succeed())
	for _, entry := range entries {
		for _, kind := range entry.Kinds {
			spec := maps.Clone(entry.Spec)
			if kind == v1.KindInferenceEngine && spec["role"] == nil {
				spec["role"] = "recognition"
			}
			all = append(all, &unstructured.Unstructured{Object: map[string]any{
				"apiVersion": v1.APIVersion, "kind": kind, "metadata": map[string]any{"name": cmp.Or(entry.Name, "home")}, "spec": spec,
			}})
		}
	}
	return all
}

// rule is a CEL rule, known by where the API server reports it and what it says.
type rule struct{ kind, field, message string }

func rulesOf(kind, field string, schema apiextensionsv1.JSONSchemaProps) (rules []rule) {
	for _, validation := range schema.XValidations {
		rules = append(rules, rule{kind, strings.TrimPrefix(field+validation.FieldPath, "."), validation.Message})
	}
	for name, property := range schema.Properties {
		rules = append(rules, rulesOf(kind, field+"."+name, property)...)
	}
	if schema.Items != nil {
		rules = append(rules, rulesOf(kind, field+"[]", *schema.Items.Schema)...)
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		rules = append(rules, rulesOf(kind, field+"[]", *schema.AdditionalProperties.Schema)...)
	}
	return rules
}

func allRules() (rules []rule) {
	files, err := fs.Glob(crd.Bases, "bases/*.yaml")
	Expect(err).NotTo(HaveOccurred())
	for _, file := range files {
		var definition apiextensionsv1.CustomResourceDefinition
		text, err := fs.ReadFile(crd.Bases, file)
		Expect(err).NotTo(HaveOccurred())
		Expect(yaml.Unmarshal(text, &definition)).To(Succeed())
		rules = append(rules, rulesOf(definition.Spec.Names.Kind, "", *definition.Spec.Versions[0].Schema.OpenAPIV3Schema)...)
	}
	return rules
}

var subscript = regexp.MustCompile(`\[[^]]*\]`)

var _ = Describe("The API server and a directory", func() {
	// judge leaves the API server's defaults in object.
	judge := func(object *unstructured.Unstructured) (text string, file manifest.Set, problems int, refusal error) {
		encoded, err := json.Marshal(object)
		Expect(err).NotTo(HaveOccurred())
		var reader manifest.Reader
		reader.Read("sample.json", bytes.NewReader(encoded))
		file, found := reader.Finish()
		object.SetNamespace("default")
		return string(encoded), file, len(found), cluster.Create(background, object, client.DryRunAll, client.FieldValidation("Strict"))
	}

	It("accept the same manifests, and give them the same defaults", func() {
		for _, object := range samples("accepted.yaml") {
			text, file, problems, refusal := judge(object)
			Expect(refusal).NotTo(HaveOccurred(), text)
			Expect(problems).To(BeZero(), text)
			Expect(json.Marshal(object.Object["spec"])).To(MatchJSON(manifest.Spec(file.Entries[0].Object)), text)
		}
	})

	It("refuse the same manifests, among which each CEL rule is broken", func() {
		unbroken := allRules()
		Expect(unbroken).NotTo(BeEmpty())
		for _, object := range samples("refused.yaml") {
			text, file, problems, refusal := judge(object)
			var refused *apierrors.StatusError
			Expect(errors.As(refusal, &refused)).To(BeTrue(), text)
			Expect(file.Entries).To(BeEmpty(), text)
			// A directory passes over Accelerators, which only a cluster has.
			Expect(problems > 0 || object.GetKind() == v1.KindAccelerator).To(BeTrue(), text)
			for _, cause := range cmp.Or(refused.ErrStatus.Details, &metav1.StatusDetails{}).Causes {
				field := strings.TrimPrefix(subscript.ReplaceAllString(cause.Field, "[]"), "<nil>")
				unbroken = slices.DeleteFunc(unbroken, func(r rule) bool {
					return r.kind == object.GetKind() && r.field == field && strings.HasSuffix(cause.Message, r.message)
				})
			}
		}
		Expect(unbroken).To(BeEmpty(), "add a case for each of these rules to testdata/refused.yaml")
	})
})
