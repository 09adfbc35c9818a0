//go:build e2e

package controllers_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

var cardsMade int

// addCard reports a GTX 1070 as nodeagent would.
func addCard(node string, index int32) *v1.Accelerator {
	GinkgoHelper()
	cardsMade++
	card := &v1.Accelerator{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(node, "-", cardsMade)},
		Spec:       v1.AcceleratorSpec{UUID: fmt.Sprint("GPU-", cardsMade), Node: node},
	}
	Expect(cluster.Create(background, card)).To(Succeed())
	DeferCleanup(func() { Expect(cluster.Delete(background, card)).To(Succeed()) })
	editStatus(card, func() { card.Status.Index, card.Status.MemoryMiB, card.Status.ComputeCapability = index, 8192, "6.1" })
	setAnswering(card, metav1.ConditionTrue)
	return card
}

func setAnswering(card *v1.Accelerator, status metav1.ConditionStatus) {
	GinkgoHelper()
	editStatus(card, func() {
		meta.SetStatusCondition(&card.Status.Conditions, metav1.Condition{Type: v1.ConditionReady, Status: status, Reason: "Driver"})
	})
}

func onDevice(engine, device string) client.MatchingLabels {
	return client.MatchingLabels{workload.LabelEngine: engine, workload.LabelDevice: device}
}

func language(memoryMiB int) string {
	return fmt.Sprintf("role: language, hosted: {runtime: llama-server, model: 'owner/model:Q4_K_M', accelerator: {memoryMiB: %d}}", memoryMiB)
}

const recognition = "role: recognition, hosted: {runtime: faster-whisper, model: small.en, accelerator: {memoryMiB: 1300}, cpuFallback: {runtime: whisper, model: base.en}}"

var _ = Describe("An engine", func() {
	var (
		h      household
		home   *standInHome
		engine = &v1.InferenceEngine{}
	)
	cardOf := func(name string) func() string {
		return func() string { return environment(h.pod(onDevice(name, workload.CUDA)))["NVIDIA_VISIBLE_DEVICES"] }
	}
	usable := func(card *v1.Accelerator) func() (string, error) {
		return household{}.condition(&v1.Accelerator{}, card.Name, v1.ConditionUsable)
	}
	BeforeEach(func() {
		h = newHousehold("cluster: {homeNode: attic}")
		home = h.startHome()
	})

	It("shares one GTX 1070 with the rest of its preset", func() {
		card := addCard("attic", 0)
		Expect(cluster.Kubectl(background, "", "apply", "-n", h.namespace, "-f", "config/samples/one-gtx-1070/engines.yaml")).Error().NotTo(HaveOccurred())
		Eventually(h.ready(engine, "recognition")).Should(HavePrefix("True Works"))
		Eventually(usable(card)).Should(Equal("True Usable: 5,500 of 7,168 MiB declared by language, recognition"))

		whisper, llama := h.pod(onDevice("recognition", workload.CUDA)), h.pod(onDevice("language", workload.CUDA))
		for _, pod := range []corev1.Pod{whisper, llama} {
			Expect(pod.Spec).To(And(HaveField("NodeName", "attic"), HaveField("RuntimeClassName", HaveValue(Equal("nvidia")))))
			Expect(environment(pod)).To(HaveKeyWithValue("NVIDIA_VISIBLE_DEVICES", card.Spec.UUID))
		}
		Expect(whisper.Spec.Containers[0]).To(And(
			HaveField("Image", "nova.home.arpa/speech-faster-whisper-cuda:test"), HaveField("Args", ContainElements("--device=cuda", "--precision=int8_float32"))))
		Expect(llama.Spec.Containers[0]).To(And(
			HaveField("Image", ContainSubstring(":server-cuda-b")), HaveField("Args", ContainElement("unsloth/Qwen3.5-4B-GGUF:Q4_K_M"))))
		Expect(h.pod(onDevice("recognition", workload.CPU)).Spec.NodeName).To(Equal("cellar"), "the stand-by keeps away from its card")

		at := func(service string, port int) string { return fmt.Sprintf("%s.%s.svc:%d", service, h.namespace, port) }
		Expect(home.route("recognition")().GetAddresses()).To(Equal([]string{at("nova-engine-recognition-gpu", 7443), at("nova-engine-recognition-cpu", 7443)}))
		Expect(home.route("language")().GetAddresses()).To(Equal([]string{at("nova-engine-language-gpu", 8080)}))
		Expect(h.pod(get(h, "nova-engine-language-gpu", &corev1.Service{}).Spec.Selector).UID).To(Equal(llama.UID))
		Expect(get(h, "nova-engine", &networkingv1.NetworkPolicy{}).Spec.Ingress).To(
			ConsistOf(HaveField("From", ConsistOf(HaveField("PodSelector.MatchLabels", workload.Labels(pki.Turn))))))

		By("measuring more than was declared")
		editStatus(card, func() {
			card.Status.UsedMiB = 5632
			card.Status.Pods = []v1.PodUse{{UID: string(whisper.UID), UsedMiB: 1536}, {UID: string(llama.UID), UsedMiB: 4096}}
		})
		Eventually(h.condition(engine, "recognition", v1.ConditionWithinBudget)).Should(HavePrefix("False OverBudget: uses 1,536 MiB but declares 1,300"))
		Eventually(poll(h, "language", engine)).Should(And(HaveField("Status.DeclaredMiB", BeEquivalentTo(4200)), HaveField("Status.MeasuredMiB", BeEquivalentTo(4096))))

		By("replacing a pod that the card's report still lists")
		Expect(cluster.Delete(background, &llama)).To(Succeed())
		h.awaitGone(llama.Name, &corev1.Pod{})
		Consistently(h.condition(engine, "language", v1.ConditionPlaced)).Should(HavePrefix("True"))
	})

	It("tells two cards in one host apart", func() {
		first, second := addCard("attic", 0), addCard("attic", 1)
		Eventually(usable(second)).Should(HavePrefix("True"))
		h.apply(v1.KindInferenceEngine, "language", language(4000))
		h.apply(v1.KindInferenceEngine, "recognition", recognition)
		Expect([]string{cardOf("language")(), cardOf("recognition")()}).To(ConsistOf(first.Spec.UUID, second.Spec.UUID))
	})

	It("leaves a dead node for another card and comes back, while its stand-by runs on", func() {
		lost := addCard("cellar", 0)
		Eventually(usable(lost)).Should(HavePrefix("True"))
		h.apply(v1.KindInferenceEngine, "recognition", recognition)
		Eventually(h.condition(engine, "recognition", v1.ConditionRunning)).Should(HavePrefix("True"))
		standBy, first, route := h.pod(onDevice("recognition", workload.CPU)), h.pod(onDevice("recognition", workload.CUDA)), home.route("recognition")()

		revive := kubelets.kill("cellar")
		const why = "needs 1,300 MiB; gpu-0 on cellar is in a node that is not ready"
		Eventually(h.ready(engine, "recognition")).Should(Equal("True OnStandBy: its CPU stand-by answers: " + why))
		Eventually(home.route("recognition")).Should(And(HaveField("Problem", why), HaveField("Addresses", route.GetAddresses())))
		Eventually(usable(lost)).Should(HavePrefix("False"))

		other := addCard("attic", 0)
		Eventually(cardOf("recognition")).Should(Equal(other.Spec.UUID))
		Eventually(h.ready(engine, "recognition")).Should(HavePrefix("True Works"))
		h.awaitGone(first.Name, &corev1.Pod{})

		operator.restart(nil)
		revive()
		Eventually(cardOf("recognition")).Should(Equal(lost.Spec.UUID))
		Eventually(h.events).Should(ContainElement(fmt.Sprintf("Normal recognition Moved: moved from %s to %s", other.Name, lost.Name)))

		setAnswering(lost, metav1.ConditionFalse)
		Eventually(cardOf("recognition")).Should(Equal(other.Spec.UUID))
		Expect(h.pod(onDevice("recognition", workload.CPU)).UID).To(Equal(standBy.UID))
	})

	It("is refused in numbers, counting other households and other programs", func() {
		card := addCard("attic", 0)
		editStatus(card, func() { card.Status.UsedMiB = 268 })
		neighbour := newHousehold("")
		neighbour.apply(v1.KindInferenceEngine, "language", language(3000))
		neighbour.pod(onDevice("language", workload.CUDA))

		h.apply(v1.KindInferenceEngine, "language", language(5700))
		const why = "NoCard: needs 5,700 MiB; gpu-0 on attic has 3,900 free (other programs use 268)"
		Eventually(h.ready(engine, "language")).Should(Equal("False " + why))
		Eventually(h.events).Should(ContainElement("Warning language " + why))

		By("waiting for the neighbour's pod to stop")
		kubelets.lingering.Store(true)
		DeferCleanup(kubelets.lingering.Store, false)
		Expect(cluster.Delete(background, &v1.InferenceEngine{ObjectMeta: neighbour.named("language")})).To(Succeed())
		Eventually(h.ready(engine, "language")).Should(HavePrefix("False WaitingForMemory"))
		Consistently(h.pods(onDevice("language", workload.CUDA))).Should(BeEmpty())
		kubelets.lingering.Store(false)
		Eventually(h.ready(engine, "language")).Should(HavePrefix("True"))

		edit(card, func() { card.Spec.BudgetMiB = new(int32(0)) })
		Eventually(h.pods(onDevice("language", workload.CUDA))).Should(BeEmpty())
	})

	It("stalls when its runtime has no use for a card", func() {
		h.apply(v1.KindTTSEngine, "voice", "hosted: {runtime: piper, model: a, accelerator: {memoryMiB: 500}}")
		Eventually(h.condition(&v1.TTSEngine{}, "voice", v1.ConditionStalled)).Should(Equal("True NoGPUBuild: piper runs on the CPU only: remove spec.hosted.accelerator"))

		home.amend.Set(func(v *resourcesv1.Verdict) { v.StatusJson = []byte(`{"voices": [{"name": "alto"}]}`) })
		h.apply(v1.KindTTSEngine, "voice", "hosted: {runtime: piper, model: a}")
		Eventually(h.ready(&v1.TTSEngine{}, "voice")).Should(HavePrefix("True"))
		Eventually(poll(h, "voice", &v1.TTSEngine{})).Should(HaveField("Status", And(
			HaveField("Voices", ConsistOf(v1.Voice{Name: "alto"})), HaveField("Placement", &v1.Placement{Device: "cpu", Node: "attic"}),
			HaveField("Conditions", Not(ContainElement(HaveField("Type", v1.ConditionStalled)))))))
	})

	It("tells voices apart on the CPU, from its runtime's image", func() {
		h.apply(v1.KindInferenceEngine, "speaker", "role: speaker, hosted: {runtime: resemblyzer, model: ge2e}")
		Eventually(h.ready(engine, "speaker")).Should(HavePrefix("True"))
		Expect(h.pod(onDevice("speaker", workload.CPU)).Spec.Containers[0]).To(And(
			HaveField("Image", "nova.home.arpa/speech-resemblyzer:test"), HaveField("Args", ContainElements("--runtime=resemblyzer", "--model=ge2e"))))
		Eventually(home.route("speaker")).Should(HaveField("Addresses", ConsistOf(HavePrefix("nova-engine-speaker-cpu."))))
	})

	It("keeps its old pod through an upgrade whose image is missing, and says so", func() {
		h.apply(v1.KindTTSEngine, "voice", "hosted: {runtime: piper, model: a}")
		Eventually(h.ready(&v1.TTSEngine{}, "voice")).Should(HavePrefix("True"))
		old := h.pod(onDevice("voice", workload.CPU))
		kubelets.missingImage.Store("own/piper:next")
		DeferCleanup(func() { kubelets.missingImage.Store("") })
		operator.restart(func(o *controllers.Options) { o.Workloads.Images = map[string]string{"speech-piper": "own/piper:next"} })
		Eventually(h.ready(&v1.TTSEngine{}, "voice")).Should(HavePrefix("False ImageMissing"))
		Expect(get(h, old.Name, &corev1.Pod{}).DeletionTimestamp).To(BeNil())
	})
})
