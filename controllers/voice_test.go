//go:build e2e

package controllers_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
)

var _ = Describe("A change of voice", func() {
	It("keeps one engine on the card, across the operator's restarts, and rolls back one that makes no sound", func() {
		addCard("attic", 0)
		h := newHousehold("")
		home := h.startHome()
		voice := func() (string, error) {
			household, err := poll(h, v1.HouseholdName, &v1.Household{})()
			if status := household.Status.Voice; status != nil {
				return fmt.Sprint(status.Phase, ": ", status.Message), err
			}
			return "", err
		}
		// Both would fit on the card at once.
		declare := func(name, model string) {
			h.apply(v1.KindTTSEngine, name, "hosted: {runtime: qwen3-tts, model: "+model+", accelerator: {memoryMiB: 3000}}")
		}
		turn := func(replying bool) {
			home.amendVoice.Set(func(status v1.VoiceStatus, progress *resourcesv1.VoiceProgress) {
				if progress.Drained = progress.GetDrained() && !replying; progress.GetWarm() && status.Resident.Spec.Hosted.Model == "own/mute" {
					progress.Warm, progress.Failure = false, "it gave only silence"
				}
			})
		}
		Eventually(voice).Should(Equal("Ready: voice answers"))
		Expect(h.deployments()).NotTo(ContainElement("nova-tts-stand-by-cpu"))

		home.amend.Set(func(v *resourcesv1.Verdict) { v.StatusJson = []byte(`{"voices": [{"name": "alto"}]}`) })
		h.apply(v1.KindVoiceProfile, "default", "ttsEngine: first")
		declare("first", "own/first")
		declare("second", "own/second")
		Eventually(voice).Should(Equal("Ready: first answers"))
		Eventually(h.ready(&v1.TTSEngine{}, "second")).Should(HavePrefix("True Resting"))
		Eventually(poll(h, "first", &v1.TTSEngine{})).Should(HaveField("Status.Voices", HaveLen(1)))
		home.amend.Set(nil)
		old, standBy := h.pod(onDevice("first", workload.CUDA)), h.pod(onDevice(v1.StandByVoice, workload.CPU))

		By("draining")
		turn(true)
		h.apply(v1.KindVoiceProfile, "default", "ttsEngine: second")
		Eventually(voice).Should(Equal("Draining: the stand-by voice answers while first finishes its replies"))
		operator.restart(nil)
		Consistently(poll(h, old.Name, &corev1.Pod{})).Should(HaveField("DeletionTimestamp", BeNil()))

		By("waiting until the old pod is gone")
		kubelets.lingering.Store(true)
		DeferCleanup(kubelets.lingering.Store, false)
		turn(false)
		Eventually(voice).Should(HavePrefix("Unloading"))
		operator.restart(nil)
		Consistently(h.pods(onDevice("second", workload.CUDA))).Should(BeEmpty())
		kubelets.lingering.Store(false)
		Eventually(voice).Should(Equal("Ready: second answers"))
		Eventually(home.route("first")).Should(And(HaveField("Addresses", BeEmpty()), HaveField("PublishedJson", ContainSubstring("alto"))))

		By("changing its model to one that is mute")
		declare("second", "own/mute")
		const why = "second was rolled back to its earlier spec (it gave only silence); change its spec, or choose it anew, to try again"
		Eventually(voice).Should(Equal("Ready: second answers; " + why))
		Eventually(h.ready(&v1.TTSEngine{}, "second")).Should(Equal("False RolledBack: " + why))
		Eventually(h.events).Should(ContainElement("Warning home VoiceRolledBack: " + why))
		Expect(h.pod(onDevice("second", workload.CUDA)).Spec.Containers[0].Args).To(ContainElement("--model=own/second"))
		Eventually(func(g Gomega) { g.Consistently(h.writes).Should(HaveLen(len(h.writes()))) }).Should(Succeed())

		declare("second", "own/mended")
		Eventually(voice).Should(Equal("Ready: second answers"))
		Expect(h.pod(onDevice(v1.StandByVoice, workload.CPU)).UID).To(Equal(standBy.UID))
	})
})
