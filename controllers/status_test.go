//go:build e2e

package controllers_test

import (
	"fmt"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers"
	"nova.home.arpa/nova/controllers/clustertest"
)

var _ = Describe("Status", func() {
	DescribeTable("follows home's verdict on the present generation",
		func(kind string, object v1.Object, change, reported, field string, want any) {
			h := newHousehold("")
			home := h.startHome()
			home.amend.Set(func(v *resourcesv1.Verdict) {
				if v.Generation = 1; v.Kind == kind {
					v.StatusJson = []byte(reported)
				}
			})
			h.apply(kind, "thing", "")
			Eventually(h.ready(object, "thing")).Should(HavePrefix("True Works"))
			Expect(poll(h, "thing", object)()).To(HaveField(field, BeEquivalentTo(want)))

			h.apply(kind, "thing", change)
			Eventually(h.ready(object, "thing")).Should(HavePrefix("Unknown Pending"))
			Expect(poll(h, "thing", object)()).To(HaveField("Status.ObservedGeneration", BeEquivalentTo(1)))

			home.amend.Set(func(v *resourcesv1.Verdict) { v.Ready, v.Reason, v.Message = false, "Missing", "check the name" })
			Eventually(h.ready(object, "thing")).Should(Equal("False Missing: check the name"))
			Expect(poll(h, "thing", object)()).To(HaveField("Status.ObservedGeneration", BeEquivalentTo(2)))
			Eventually(h.events).Should(ContainElement("Warning thing Missing: check the name"))
		},
		Entry("for a Zone", v1.KindZone, &v1.Zone{}, "parent: loft", `{"devices": 3}`, "Status.Devices", 3),
		Entry("for a Device, and never stores a reading", v1.KindDevice, &v1.Device{}, "zone: loft", `{"entity": "light.a", "brightness": 40}`, "Status.Entity", "light.a"),
		Entry("for a VoiceProfile, whose generation home cannot set", v1.KindVoiceProfile, &v1.VoiceProfile{}, "voice: alto", `{"observedGeneration": 7}`, "Status.ObservedGeneration", 1),
	)

	It("is not written at rest or across the operator's restart, and reads Unknown once home falls silent", func() {
		h := newHousehold("")
		home := h.startHome()
		h.apply(v1.KindSatellite, "hall", "zone: hall, node: {name: attic}")
		h.apply(v1.KindTTSEngine, "voice", "hosted: {runtime: piper, model: en_GB-cori-high}")
		for i := range 10 {
			h.apply(v1.KindDevice, fmt.Sprint("lamp-", i), "")
		}
		h.awaitReady()
		Eventually(h.ready(&v1.Satellite{}, "hall")).Should(HavePrefix("True"))
		Eventually(h.ready(&v1.TTSEngine{}, "voice")).Should(HavePrefix("True"))
		Eventually(h.ready(&v1.Device{}, "lamp-9")).Should(HavePrefix("True"))
		Eventually(poll(h, v1.HouseholdName, &v1.Household{})).Should(HaveField("Status.Voice", And(
			HaveField("Phase", v1.VoiceReady), HaveField("Resident.Spec.Hosted.Model", "en_GB-cori-high"))))
		var settled []clustertest.Write
		Eventually(func(g Gomega) {
			settled = h.writes()
			g.Consistently(h.writes).Should(HaveLen(len(settled)))
		}).Should(Succeed())

		By("passing over everything again")
		setNodeReady("cellar", "False")
		setNodeReady("cellar", "True")
		household := &v1.Household{ObjectMeta: h.named("home")}
		edit(household, func() { household.Labels = map[string]string{"poked": "yes"} })
		since := func() []clustertest.Write { return h.writes()[len(settled):] }
		Consistently(since).Should(BeEmpty())

		By("restarting while home is slow to report")
		version := get(h, "nova-home", &appsv1.Deployment{}).ResourceVersion
		home.silent.Store(true)
		operator.restart(func(o *controllers.Options) { o.StaleAfter = time.Hour })
		Eventually(since).Should(ContainElement(HaveField("ObjectRef.Name", "nova-home")))
		Consistently(since, 4*time.Second).Should(HaveEach(And(HaveField("Verb", "patch"), HaveField("ObjectRef.Subresource", ""))))
		Expect(get(h, "nova-home", &appsv1.Deployment{}).ResourceVersion).To(Equal(version))

		By("hearing nothing from home after a restart")
		operator.restart(func(o *controllers.Options) { o.StaleAfter = 3 * time.Second })
		Eventually(h.ready(&v1.Device{}, "lamp-9")).Should(HavePrefix("Unknown NotReported"))

		By("hearing from home, and then no more")
		home.silent.Store(false)
		Eventually(h.ready(&v1.Device{}, "lamp-9")).Should(HavePrefix("True"))
		home.silent.Store(true)
		for name, kind := range map[string]v1.Object{"lamp-9": &v1.Device{}, "home": &v1.Household{}, "hall": &v1.Satellite{}, "voice": &v1.TTSEngine{}} {
			Eventually(h.ready(kind, name)).Should(HavePrefix("Unknown NotReported"))
		}
	})
})

var _ = Describe("Without the API server, the operator", func() {
	probe := func(path string) func() (int, error) {
		return func() (int, error) {
			response, err := http.Get("http://" + operator.health + path)
			if err != nil {
				return 0, err
			}
			return response.StatusCode, response.Body.Close()
		}
	}
	BeforeEach(func() { DeferCleanup(operator.cut, false) })

	It("serves its last state, and catches up afterwards", func() {
		h := newHousehold("")
		h.apply(v1.KindZone, "loft", "")
		early := h.startHome()
		Eventually(early.names).Should(ContainElement("Zone loft"))
		operator.cut(true)
		h.apply(v1.KindZone, "shed", "")

		late := h.startHome()
		Eventually(late.names).Should(ContainElement("Zone loft"))
		Consistently(probe("/readyz")).Should(Equal(http.StatusOK))
		Expect(late.names()).NotTo(ContainElement("Zone shed"))
		_, err := late.Apply(background, &resourcesv1.ApplyRequest{Objects: objects(document(v1.KindZone, "den", ""))})
		Expect(err).To(MatchError(ContainSubstring("nothing was written")))

		operator.cut(false)
		Eventually(h.ready(&v1.Zone{}, "shed")).Should(HavePrefix("True"))
	})

	It("starts, stays alive and serves nothing until it has read everything", func() {
		operator.stop()
		operator.cut(true)
		operator.start(nil)
		Eventually(probe("/healthz")).Should(Equal(http.StatusOK))
		Consistently(probe("/readyz")).Should(Equal(http.StatusServiceUnavailable))
		operator.cut(false)
		Eventually(probe("/readyz")).Should(Equal(http.StatusOK))
	})
})
