//go:build e2e

package controllers_test

import (
	"encoding/json"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func objects(documents ...string) (objects []*resourcesv1.Object) {
	GinkgoHelper()
	for _, text := range documents {
		var header metav1.PartialObjectMetadata
		encoded, err := yaml.YAMLToJSON([]byte(text))
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Unmarshal(encoded, &header)).To(Succeed())
		objects = append(objects, &resourcesv1.Object{Kind: header.Kind, Name: header.Name, Json: encoded})
	}
	return objects
}

var _ = Describe("The Resources service", func() {
	var (
		h   household
		cli resourcesv1.ResourcesServiceClient
	)
	apply := func(dryRun bool, documents ...string) (said []string) {
		GinkgoHelper()
		response, err := cli.Apply(background, &resourcesv1.ApplyRequest{Objects: objects(documents...), DryRun: dryRun})
		Expect(err).NotTo(HaveOccurred())
		for _, applied := range response.GetApplied() {
			said = append(said, applied.GetName()+" "+applied.GetEffect())
		}
		for _, problem := range response.GetProblems() {
			said = append(said, manifest.Describe(problem))
		}
		return said
	}
	zone := func(name, spec string) string { return document(v1.KindZone, name, spec) }
	BeforeEach(func() {
		h = newHousehold("homeAssistant: {url: 'http://ha.home.arpa:8123'}")
		cli = h.dial("nova-cli-tls")
	})

	It("shows a caller its own household only, without status", func() {
		other := newHousehold("")
		other.apply(v1.KindZone, "theirs", "")
		h.apply(v1.KindZone, "ours", "aliases: [den]")
		home := h.startHome()
		Eventually(h.ready(&v1.Zone{}, "ours")).Should(HavePrefix("True"))
		Expect(home.names()).To(And(ContainElement("Zone ours"), Not(ContainElement("Zone theirs"))))
		Expect(home.seen.Now().GetObjects()).To(HaveEach(HaveField("Json", Not(ContainSubstring("conditions")))))
		Expect(cluster.Delete(background, &v1.Zone{ObjectMeta: h.named("ours")})).To(Succeed())
		Eventually(home.names).ShouldNot(ContainElement("Zone ours"))

		elsewhere := fmt.Sprintf("{apiVersion: %s, kind: Zone, metadata: {name: stray, namespace: %s}}", v1.APIVersion, other.namespace)
		Expect(apply(false, elsewhere)).To(ConsistOf("stray created"))
		get(h, "stray", &v1.Zone{})
		other.awaitGone("stray", &v1.Zone{})
		Expect(apply(false, document(v1.KindAccelerator, "card", "uuid: GPU-1, node: attic"))).To(ConsistOf(ContainSubstring("not a kind that a household declares")))
	})

	It("takes reports from home alone, and nothing from turn", func() {
		_, err := cli.Report(background, &resourcesv1.ReportRequest{})
		Expect(status.Code(err)).To(Equal(codes.PermissionDenied))
		_, err = h.dial("nova-turn-tls").Apply(background, &resourcesv1.ApplyRequest{})
		Expect(status.Code(err)).To(Equal(codes.PermissionDenied))
	})

	It("applies as a file would, and writes nothing in a dry run", func() {
		h.apply(v1.KindZone, "loft", "aliases: [attic], excluded: true")
		h.apply(v1.KindZone, "shed", "")
		set := []string{zone("loft", "displayName: Loft"), zone("shed", "excluded: false"), zone("den", "parent: loft")}
		Expect(apply(true, set...)).To(ConsistOf("loft changed", "shed unchanged", "den created"))
		Expect(get(h, "loft", &v1.Zone{}).Generation).To(BeEquivalentTo(1))
		h.awaitGone("den", &v1.Zone{})

		Expect(apply(false, set...)).To(ConsistOf("loft changed", "shed unchanged", "den created"))
		Expect(get(h, "loft", &v1.Zone{}).Spec).To(Equal(v1.ZoneSpec{DisplayName: "Loft"}))
		Expect(apply(false, set...)).To(HaveEach(HaveSuffix("unchanged")))
		Expect(apply(false, document(v1.KindHousehold, "home", "displayName: Ours, homeAssistant: {url: 'http://ha.home.arpa:8123'}"))).To(ConsistOf("home changed"))
	})

	It("refuses a set whole", func() {
		h.apply(v1.KindZone, "loft", "parent: upstairs")
		for bad, want := range map[string]string{
			zone("odd", "colour: red"):       "spec.colour",
			zone("upstairs", "parent: loft"): "spec.parent",
			document(v1.KindHousehold, "home", "homeAssistant: {url: 'http://other.home.arpa'}"): "spec.homeAssistant.url: cannot be changed",
			document(v1.KindSatellite, "hall", "zone: loft, node: {name: attic}"):                "spec.node: cannot be changed",
		} {
			Expect(apply(false, zone("good", ""), bad)).To(ConsistOf(ContainSubstring(want)))
		}
		h.awaitGone("good", &v1.Zone{})
	})

	It("is not held up by a cycle that kubectl let in", func() {
		h.apply(v1.KindZone, "a", "parent: b")
		h.apply(v1.KindZone, "b", "parent: a")
		Expect(apply(false, zone("c", ""))).To(ConsistOf("c created"))
	})

	It("undoes its writes when one fails after the dry run", func() {
		h.apply(v1.KindZone, "loft", "aliases: [attic]")
		zones := func(count string) corev1.ResourceList {
			return corev1.ResourceList{"count/zones.nova.home.arpa": resource.MustParse(count)}
		}
		// Each new zone fits the quota by itself, as a dry run tries it.
		quota := &corev1.ResourceQuota{ObjectMeta: h.named("zones"), Spec: corev1.ResourceQuotaSpec{Hard: zones("2")}}
		Expect(cluster.Create(background, quota)).To(Succeed())
		editStatus(quota, func() { quota.Status = corev1.ResourceQuotaStatus{Hard: zones("2"), Used: zones("1")} })

		_, err := cli.Apply(background, &resourcesv1.ApplyRequest{Objects: objects(zone("loft", ""), zone("one", ""), zone("two", ""))})
		Expect(err).To(MatchError(And(ContainSubstring("exceeded quota"), ContainSubstring("were undone"))))
		h.awaitGone("one", &v1.Zone{})
		Expect(get(h, "loft", &v1.Zone{}).Spec.Aliases).To(ConsistOf("attic"))
	})
})
