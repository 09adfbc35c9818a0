//go:build e2e

package controllers_test

import (
	"encoding/json"
	"fmt"
	"strings"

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

	Context("for the workspace", func() {
		record := func(kind, name string) *resourcesv1.Record {
			GinkgoHelper()
			listed, err := cli.List(background, &resourcesv1.ListRequest{})
			Expect(err).NotTo(HaveOccurred())
			for _, record := range listed.GetRecords() {
				if manifest.KeyOf(record.GetObject()) == (manifest.Key{Kind: kind, Name: name}) {
					return record
				}
			}
			return nil
		}
		at := func(kind, name string) []*resourcesv1.Ref {
			return []*resourcesv1.Ref{{Kind: kind, Name: name, Version: record(kind, name).GetVersion()}}
		}
		save := func(request *resourcesv1.ApplyRequest) (*resourcesv1.ApplyResponse, error) {
			request.FromWorkspace, request.Preview = true, true
			return cli.Apply(background, request)
		}
		conflict := WithTransform(status.Code, Equal(codes.Aborted))
		claims := func(name string) (said []string) {
			for _, claim := range record(v1.KindZone, name).GetClaims() {
				said = append(said, claim.GetField()+" "+claim.GetManager())
			}
			return said
		}
		kubectl := func(text string, arguments ...string) {
			GinkgoHelper()
			Expect(cluster.Kubectl(background, "---\n"+text, append(arguments, "-n", h.namespace)...)).Error().NotTo(HaveOccurred())
		}

		It("takes an edit by kubectl for a conflict, and a new status for none", func() {
			h.apply(v1.KindZone, "loft", "aliases: [attic]")
			seen, absent := at(v1.KindZone, "loft"), at(v1.KindZone, "shed")
			h.startHome()
			Eventually(h.ready(&v1.Zone{}, "loft")).Should(HavePrefix("True"))
			Expect(save(&resourcesv1.ApplyRequest{Objects: objects(zone("loft", "displayName: Top")), Expected: seen})).To(HaveField("Problems", BeEmpty()))
			Expect(record(v1.KindZone, "loft").GetDeclared()).To(And(ContainSubstring("Top"), Not(ContainSubstring("workspace"))))

			seen = at(v1.KindZone, "loft")
			kubectl("", "patch", "zone", "loft", "--type=merge", "-p", `{"spec":{"excluded":true}}`)
			h.apply(v1.KindZone, "shed", "")
			for _, request := range []*resourcesv1.ApplyRequest{
				{Objects: objects(zone("loft", "displayName: Mine")), Expected: seen},
				{Removals: seen, Expected: seen},
				{Objects: objects(zone("shed", "displayName: Mine")), Expected: absent},
			} {
				_, err := save(request)
				Expect(err).To(conflict)
			}
			Expect(get(h, "loft", &v1.Zone{}).Spec).To(Equal(v1.ZoneSpec{DisplayName: "Top", Excluded: true}))
		})

		It("removes, and remembers that it did", func() {
			h.apply(v1.KindZone, "loft", "")
			h.apply(v1.KindSatellite, "hall", "zone: loft, node: {name: attic}")
			household := at(v1.KindHousehold, "home")
			for _, kept := range [][]*resourcesv1.Ref{at(v1.KindSatellite, "hall"), household} {
				Expect(save(&resourcesv1.ApplyRequest{Removals: kept})).To(HaveField("Problems", ConsistOf(HaveField("Message", ContainSubstring("cannot be removed")))))
			}
			loft := at(v1.KindZone, "loft")
			Expect(save(&resourcesv1.ApplyRequest{Removals: loft, DryRun: true})).To(HaveField("Applied", ConsistOf(HaveField("Effect", "removed"))))
			Expect(save(&resourcesv1.ApplyRequest{Removals: loft, Expected: loft})).To(HaveField("Problems", BeEmpty()))
			Expect(record(v1.KindZone, "loft")).To(BeNil())
			Expect(save(&resourcesv1.ApplyRequest{Expected: household, DryRun: true})).To(HaveField("Preview.RemovedInWorkspace", ConsistOf(HaveField("Name", "loft"))))
		})

		It("names who manages a field, also once the workspace has taken it", func() {
			for name, arguments := range map[string][]string{
				"Flux": {"--server-side", "--field-manager=kustomize-controller"}, "Argo CD": {"--field-manager=argocd-controller"},
				"Helm": {"--server-side", "--field-manager=helm"}, "kubectl apply": nil,
			} {
				id := strings.ToLower(name[:4])
				kubectl(zone(id, "displayName: Theirs, aliases: [den]"), append([]string{"apply", "-f", "-"}, arguments...)...)
				Expect(claims(id)).To(ConsistOf("spec.aliases "+name, "spec.displayName "+name))
			}
			Expect(save(&resourcesv1.ApplyRequest{Objects: objects(zone("flux", "displayName: Ours, aliases: [den], excluded: true"))})).Error().NotTo(HaveOccurred())
			Expect(claims("flux")).To(ConsistOf("spec.aliases Flux", "spec.displayName Flux"))
			Expect(record(v1.KindZone, "flux").GetEdited()).To(ConsistOf("spec.displayName", "spec.excluded"))

			kubectl(zone("flux", "displayName: Theirs, aliases: [den]"), "apply", "-f", "-", "--server-side", "--force-conflicts", "--field-manager=kustomize-controller")
			Expect(record(v1.KindZone, "flux").GetEdited()).To(ConsistOf("spec.excluded"))
		})

		It("foresees the placement that then happens, and shows each card's promises", func() {
			first, second := addCard("attic", 0), addCard("attic", 1)
			home, engine := h.startHome(), &v1.InferenceEngine{}
			Eventually(household{}.condition(&v1.Accelerator{}, second.Name, v1.ConditionUsable)).Should(HavePrefix("True"))
			h.apply(v1.KindInferenceEngine, "language", language(4000))
			Eventually(h.condition(engine, "language", v1.ConditionPlaced)).Should(HavePrefix("True"))
			editStatus(first, func() { first.Status.Product, first.Status.UsedMiB = "GTX 1070", 0 })
			foresee := func(name, spec string) map[string]string {
				GinkgoHelper()
				response, err := save(&resourcesv1.ApplyRequest{Objects: objects(document(v1.KindInferenceEngine, name, spec)), DryRun: true})
				Expect(err).NotTo(HaveOccurred())
				seats := map[string]string{}
				for _, seat := range response.GetPreview().GetSeatsAfter() {
					seats[seat.GetName()] = seat.GetPlace() + seat.GetRefusal()
				}
				return seats
			}
			Expect(foresee("language", language(9000))).To(HaveKeyWithValue("language", HavePrefix("needs 9,000 MiB; gpu-0 on attic has 7,168 free")))
			foreseen := foresee("recognition", recognition)
			Expect([]string{foreseen["language"], foreseen["recognition"]}).To(ConsistOf("gpu-0 on attic", "gpu-1 on attic"))

			h.apply(v1.KindInferenceEngine, "recognition", recognition)
			Eventually(h.condition(engine, "recognition", v1.ConditionPlaced)).Should(HavePrefix("True"))
			survey, err := home.Survey(background, &resourcesv1.SurveyRequest{})
			Expect(err).NotTo(HaveOccurred())
			promised := map[string]string{}
			for _, machine := range survey.GetMachines() {
				for _, gpu := range machine.GetGpus() {
					Expect(gpu.GetMemory().GetTotalMib()).To(BeEquivalentTo(8192))
					for _, promise := range gpu.GetPromises() {
						promised[gpu.GetName()+" on "+machine.GetName()] = fmt.Sprint(promise.GetEngine(), " ", promise.GetMib())
					}
				}
			}
			Expect(promised).To(Equal(map[string]string{foreseen["language"]: "language 4000", foreseen["recognition"]: "recognition 1300"}))
		})

		It("reports a node's size, its trouble, and its memory in use where a metrics server tells", func() {
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "barn"}}
			Expect(cluster.Create(background, node)).To(Succeed())
			DeferCleanup(func() { Expect(cluster.Delete(background, node)).To(Succeed()) })
			home := h.dial("nova-home-tls")
			barn := func() (*resourcesv1.Machine, error) {
				survey, err := home.Survey(background, &resourcesv1.SurveyRequest{})
				for _, machine := range survey.GetMachines() {
					if machine.GetName() == node.Name {
						return machine, nil
					}
				}
				return &resourcesv1.Machine{}, err
			}
			Eventually(barn).Should(HaveField("Problems", ConsistOf(ContainSubstring("not answering"))))
			editStatus(node, func() {
				node.Status.Capacity = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4"), corev1.ResourceMemory: resource.MustParse("8Gi")}
				node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: "True"}, {Type: corev1.NodeDiskPressure, Status: "True"}}
			})
			Eventually(barn).Should(And(HaveField("Problems", ConsistOf(ContainSubstring("short of disk"))), HaveField("Cores", BeEquivalentTo(4)),
				HaveField("Memory.TotalMib", BeEquivalentTo(8192)), HaveField("Memory.UsedMib", BeNil())))

			// A custom resource of the same shape stands in for the metrics server.
			kubectl(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: nodes.metrics.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}},
  spec: {group: metrics.k8s.io, scope: Cluster, names: {plural: nodes, kind: NodeMetrics}, versions: [{name: v1beta1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, "create", "-f", "-")
			DeferCleanup(func() { kubectl("", "delete", "crd", "nodes.metrics.k8s.io") })
			Eventually(func() error {
				return h.try("{apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: {name: barn}, usage: {memory: 3145728Ki}}")
			}).Should(Succeed())
			Eventually(barn).Should(HaveField("Memory.UsedMib", HaveValue(BeEquivalentTo(3072))))
		})
	})
})
