//go:build e2e

package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

var _ = Describe("Scheduled backups", func() {
	It("run apart from home, and fail apart from Ready", func() {
		h := newHousehold("backup: {claimName: nas, recipients: [age1abc]}")
		home := h.startHome()
		h.awaitReady()
		// The claim does not exist, so this pod never starts.
		pods := h.pods(workload.Labels(pki.Backup))
		Eventually(pods).Should(HaveLen(1))
		pod := pods()[0]
		Expect(pod.Spec.Containers[0].Args).To(ContainElements("--every-hours=24", "--keep=7", "--recipient=age1abc"))
		Expect(pod.Spec.Volumes).To(ContainElement(HaveField("PersistentVolumeClaim", HaveValue(HaveField("ClaimName", "nas")))))
		Expect(mountedSecrets(pod)).To(ConsistOf("nova-backup-tls"))
		Expect(portsOpenTo(pod, get(h, "nova-home", &networkingv1.NetworkPolicy{}))).To(ConsistOf(7443))

		backedUp := h.condition(&v1.Household{}, v1.HouseholdName, v1.ConditionBackedUp)
		home.amend.Set(func(v *resourcesv1.Verdict) { v.StatusJson = []byte(`{"backup": {"problem": "the disk is full"}}`) })
		Eventually(backedUp).Should(Equal("False Failing: the disk is full"))
		h.awaitReady()
		home.amend.Set(func(v *resourcesv1.Verdict) {
			v.StatusJson = []byte(`{"backup": {"lastTaken": "2027-01-01T03:00:00Z"}}`)
		})
		Eventually(backedUp).Should(HavePrefix("True OnSchedule"))

		h.apply(v1.KindHousehold, v1.HouseholdName, "")
		h.awaitGone("nova-backup", &appsv1.Deployment{})
		Eventually(poll(h, v1.HouseholdName, &v1.Household{})).Should(HaveField("Status.Conditions", Not(ContainElement(HaveField("Type", v1.ConditionBackedUp)))))
		Expect(get(h, "nova-home", &appsv1.Deployment{}).Generation).To(BeEquivalentTo(1), "home never restarted")
	})
})
