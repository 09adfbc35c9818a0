//go:build e2e

package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

var _ = Describe("The doctor", Label("agent"), func() {
	finding := func(id doctor.ID, verdict doctorv1.Verdict, seen string) OmegaMatcher {
		return ContainElement(And(HaveField("Id", string(id)), HaveField("Verdict", verdict), HaveField("Seen", ContainSubstring(seen))))
	}
	const passed, failed, unused = doctorv1.Verdict_VERDICT_PASSED, doctorv1.Verdict_VERDICT_FAILED, doctorv1.Verdict_VERDICT_UNUSED

	It("has an account for helm test that reads no other Secret", func() {
		may := func(verb, resource string) string {
			answer, _ := cluster.Kubectl(background, "", "auth", "can-i", verb, resource, "-n", "default", "--as=system:serviceaccount:nova-system:nova-doctor")
			return answer
		}
		Eventually(may).WithArguments("get", "secrets/nova-doctor-tls").Should(Equal("yes\n"))
		Expect(may("list", "households")).To(Equal("yes\n"))
		Expect(may("get", "secrets/nova-cli-tls")).To(Equal("no\n"))
	})

	It("finds a missing RuntimeClass, card and ingress controller, with a certificate that is good for nothing else", func() {
		h := newHousehold("")
		conn, err := rpc.Dial(operator.address, h.credentials("nova-doctor-tls"), pki.Operator)
		Expect(err).NotTo(HaveOccurred())
		defer conn.Close()
		checks := func() []*doctor.Check {
			_, found := doctor.AskOperator(background, conn)
			return found
		}
		Eventually(checks).Should(And(
			finding(doctor.Certificates, passed, "valid"), finding(doctor.Workloads, passed, "ready"),
			finding(doctor.Driver, unused, ""), finding(doctor.RuntimeClass, unused, ""), finding(doctor.Ingress, unused, "")))
		_, err = resourcesv1.NewResourcesServiceClient(conn).List(background, &resourcesv1.ListRequest{})
		Expect(status.Code(err)).To(Equal(codes.PermissionDenied))

		class := &nodev1.RuntimeClass{ObjectMeta: metav1.ObjectMeta{Name: "nvidia"}, Handler: "nvidia"}
		Expect(cluster.Delete(background, class)).To(Succeed())
		DeferCleanup(func() { Expect(client.IgnoreAlreadyExists(cluster.Create(background, class.DeepCopy()))).To(Succeed()) })
		h.apply(v1.KindHousehold, "home", "cluster: {ingress: {traefik: {host: nova.invalid}}}")
		h.apply(v1.KindInferenceEngine, "large", "role: recognition, hosted: {runtime: faster-whisper, model: small.en, accelerator: {memoryMiB: 1300}}")
		Eventually(checks).Should(And(
			finding(doctor.RuntimeClass, failed, `no RuntimeClass "nvidia"`), finding(doctor.Driver, failed, "no node has a card"),
			finding(doctor.Ingress, failed, "No ingress controller")))

		Expect(cluster.Create(background, class.DeepCopy())).To(Succeed())
		Expect(checks()).To(finding(doctor.RuntimeClass, passed, "exists"))
	})
})
