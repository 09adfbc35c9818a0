//go:build e2e

package cluster_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/satellite/fakenvml"
)

func component(role pki.Role) client.MatchingLabels {
	return client.MatchingLabels{workload.LabelName: "nova", workload.LabelComponent: string(role)}
}

func recognitionOn(device string) client.MatchingLabels {
	return client.MatchingLabels{workload.LabelEngine: "recognition", workload.LabelDevice: device}
}

// awaitCard returns once recognition answers from a pod that is pinned to the card, with its
// stand-by ready on hall.
func awaitCard(ctx context.Context, node string, card fakenvml.Card) {
	GinkgoHelper()
	Eventually(ctx, func(g Gomega) {
		engine := &v1.InferenceEngine{ObjectMeta: named("recognition")}
		expectReady(ctx, g, engine)
		g.Expect(meta.FindStatusCondition(engine.Status.Conditions, v1.ConditionReady).Reason).NotTo(Equal("OnStandBy"))
		g.Expect(engine.Status.Placement).To(And(Not(BeNil()), HaveField("UUID", card.UUID), HaveField("Node", node), HaveField("Precision", "int8_float32")))

		pods, err := cluster.pods(ctx, recognitionOn(workload.CUDA))
		g.Expect(err).NotTo(HaveOccurred())
		pods = slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return !isReady(pod) })
		g.Expect(len(pods)).To(Equal(1))
		g.Expect(pods[0].Spec.NodeName).To(Equal(node))
		g.Expect(pods[0].Spec.RuntimeClassName).To(HaveValue(Equal("nvidia")))
		g.Expect(pods[0].Spec.Containers[0].Env).To(ContainElement(corev1.EnvVar{Name: "NVIDIA_VISIBLE_DEVICES", Value: card.UUID}))

		standBy := onlyPod(ctx, g, recognitionOn(workload.CPU))
		g.Expect(isReady(standBy)).To(BeTrue())
		g.Expect(standBy.Spec.NodeName).To(Equal(hall))
	}).WithTimeout(4 * time.Minute).Should(Succeed())
}

var _ = Describe("A household on two nodes", Ordered, func() {
	var (
		browser   *panel
		firstTurn string
		// attic has two cards, and hall at first has no driver.
		cards = []fakenvml.Card{fakenvml.GTX1070(1), fakenvml.GTX1070(2)}
		spare = fakenvml.GTX1070(3)

		atticDriver *fakenvml.Driver
	)

	AfterEach(func(ctx context.Context) {
		if CurrentSpecReport().Failed() {
			cluster.describe(ctx)
			hold(ctx)
		}
	})

	// expectNothingLost looks for what the earlier specs left: a session, a turn, a timer and a tap.
	expectNothingLost := func(ctx context.Context) {
		GinkgoHelper()
		browser.locate(ctx)
		Eventually(ctx, browser.checkSession).WithTimeout(time.Minute).Should(Succeed())
		Expect(turns(ctx, Default)).To(ContainElement(HaveField("Trace.Id", firstTurn)))
		Eventually(ctx, nova).WithArguments("say", "--zone", "kitchen", "how long is left on the bread timer").WithTimeout(time.Minute).Should(MatchRegexp(`Reply:.*(2|two) hours`))
		switchLightOff(ctx)
		repeated := browser.tap(ctx, "first-tap")
		Expect(repeated.GetRepeated()).To(BeTrue(), "the journal knows the request")
		Expect(repeated.GetOutcomes()).To(verified)
		Expect(lightState(ctx)).To(Equal("off"))
	}

	It("becomes ready from the chart and the sample", func(ctx context.Context) {
		helm(ctx, "install", firstTag)
		cluster.kubectl(ctx, "create", "namespace", namespace)
		cluster.kubectl(ctx, "create", "secret", "generic", "home-assistant", "--from-file=token="+homeAssistant.TokenFile)
		cluster.kubectl(ctx, "wait", "--for=condition=Established", "--timeout=2m", "customresourcedefinitions", "--all")
		Expect(nova(ctx, "status")).Error().To(MatchError(ContainSubstring(`no Household in the namespace "home"`)))
		for _, path := range []string{"cpu-only/household.yaml", "cpu-only/engines.yaml", "satellite.yaml"} {
			cluster.apply(ctx, sample(path))
		}
		awaitHousehold(ctx, firstTag)
	})

	It("hears a satellite, switches the real light, verifies it and answers aloud", func(ctx context.Context) {
		loudspeaker := gbytes.NewBuffer()
		listening, stop := context.WithCancel(ctx)
		recorded := make(chan error, 1)
		go func() { recorded <- kitchen.Record(listening, loudspeaker) }()
		defer func() { stop(); Expect(<-recorded).To(Succeed()) }()

		expectObeyed(ctx)
		Eventually(ctx, func() bool {
			return slices.ContainsFunc(audio.Samples(bytes.Clone(loudspeaker.Contents())), func(sample int16) bool { return sample > 3000 })
		}).WithTimeout(time.Minute).Should(BeTrue(), "the reply is audible")
		Eventually(ctx, func(g Gomega) {
			listed := turns(ctx, g)
			g.Expect(listed).NotTo(BeEmpty())
			g.Expect(strings.ToLower(listed[0].GetHeard())).To(ContainSubstring("kitchen lights"))
			g.Expect(listed[0].GetTrace().GetSatellite()).To(Equal("kitchen"))
			g.Expect(listed[0].GetTrace().GetOutcomes()).To(verified)
			firstTurn = listed[0].GetTrace().GetId()
		}).WithTimeout(time.Minute).Should(Succeed())
	})

	It("is reached by the command line, whose link signs a browser in", func(ctx context.Context) {
		Expect(nova(ctx, "login-link")).To(HavePrefix("http://localhost:8080/"))
		_, err := nova(ctx, "doctor")
		Expect(err).To(MatchError(And(
			MatchRegexp(`FAILED +ingress +No ingress controller`), MatchRegexp(`passed +home-assistant`), MatchRegexp(`passed +spoken-turn`))))
		By("standing in for Traefik, which would take the Ingress up")
		cluster.kubectl(ctx, "patch", "ingress", "nova-dashboard", "--subresource=status", "--type=merge",
			"--patch", `{"status": {"loadBalancer": {"ingress": [{"ip": "`+controlAddress+`"}]}}}`)
		Eventually(ctx, nova).WithArguments("login-link").WithTimeout(time.Minute).Should(HavePrefix("https://nova.home.arpa/"))

		browser = signIn(ctx)
		switchLightOff(ctx)
		Expect(browser.tap(ctx, "first-tap").GetOutcomes()).To(verified)
		Expect(nova(ctx, "say", "--zone", "kitchen", "set a bread timer for two hours and fifty minutes")).To(ContainSubstring("Reply:"))
		Expect(nova(ctx, "discover")).To(ContainSubstring(light))
		Expect(nova(ctx, "export")).To(ContainSubstring("kind: Satellite"))
	})

	It("fails helm test while its page does not open, and then passes", passHelmTest)

	It("has no privileged pod but the node agent", func(ctx context.Context) {
		var roles []string
		for _, pod := range novaPods(ctx, Default) {
			role := pod.Labels[workload.LabelComponent]
			roles = append(roles, role)
			// The kernel's view of the running process, whatever the pod's spec says.
			status := cluster.do(ctx, "run", "kubectl", "--namespace", pod.Namespace, "exec", pod.Name, "--", "cat", "/proc/self/status", "/proc/self/mounts")
			if role == "nodeagent" {
				Expect(status).To(MatchRegexp(`Uid:\s+0\s`))
				continue
			}
			Expect(status).To(And(
				MatchRegexp(`Uid:\s+[1-9]`), MatchRegexp(`CapBnd:\s+0+\n`), MatchRegexp(`NoNewPrivs:\s+1`),
				MatchRegexp(`Seccomp:\s+2`), ContainSubstring(" / overlay ro,")), pod.Name)
		}
		Expect(roles).To(ConsistOf("operator", "nodeagent", "nodeagent", "home", "turn", "dashboard", "engine", "engine", "satellite"))
	})

	It("finds cards, and pins recognition to one by its UUID", func(ctx context.Context) {
		var err error
		atticDriver, err = fakenvml.Install(cluster.disk(attic, driverRoot), cards...)
		Expect(err).NotTo(HaveOccurred())
		Eventually(ctx, func(g Gomega) {
			var found v1.AcceleratorList
			g.Expect(cluster.List(ctx, &found)).To(Succeed())
			g.Expect(found.Items).To(ConsistOf(HaveField("Spec.UUID", cards[0].UUID), HaveField("Spec.UUID", cards[1].UUID)))
			g.Expect(found.Items).To(HaveEach(And(HaveField("Spec.Node", attic), HaveField("Status.ComputeCapability", "6.1"))))
		}).WithTimeout(2 * time.Minute).Should(Succeed())

		// The preset's other engine needs llama.cpp's image, which cannot be pulled here.
		recognition, _, _ := strings.Cut(sample("one-gtx-1070/engines.yaml"), "\n---\n")
		cluster.apply(ctx, recognition)
		awaitCard(ctx, attic, cards[0])
		expectObeyed(ctx)
	})

	It("moves recognition when its card goes, and back when the card returns", func(ctx context.Context) {
		lost := cards[0]
		lost.Lost = true
		Expect(atticDriver.SetCards(lost, cards[1])).To(Succeed())
		awaitCard(ctx, attic, cards[1])
		Expect(atticDriver.SetCards(cards...)).To(Succeed())
		awaitCard(ctx, attic, cards[0])
	})

	It("obeys again within ten seconds of losing the node that holds recognition", func(ctx context.Context) {
		expectObeyed(ctx)
		switchLightOff(ctx)
		killed := time.Now()
		cluster.do(ctx, "power-off", attic)
		outage := speakUntilObeyed(ctx).Sub(killed)
		AddReportEntry("seconds from the power cut until the light obeyed", fmt.Sprintf("%.1f", outage.Seconds()))
		Expect(outage).To(BeNumerically("<=", 10*time.Second))
		Expect(isReady(onlyPod(ctx, Default, recognitionOn(workload.CUDA)))).To(BeTrue(), "Kubernetes has not even noticed")
	})

	It("moves recognition to the other node's card, and back when the node returns", func(ctx context.Context) {
		hallDriver, err := fakenvml.Install(cluster.disk(hall, driverRoot), spare)
		Expect(err).NotTo(HaveOccurred())
		awaitCard(ctx, hall, spare)
		cluster.do(ctx, "power-on", attic)
		awaitCard(ctx, attic, cards[0])
		Expect(hallDriver.Unload()).To(Succeed())
		awaitHousehold(ctx, firstTag)
	})

	It("keeps commands and the panel working without the API server", func(ctx context.Context) {
		before := restarts(ctx)
		cluster.do(ctx, "stop-api")
		Expect(nova(ctx, "status")).Error().To(MatchError(ContainSubstring("the Kubernetes API at")))
		for round, until := 0, time.Now().Add(20*time.Second); time.Now().Before(until); round++ {
			expectObeyed(ctx)
			switchLightOff(ctx)
			Expect(browser.tap(ctx, fmt.Sprint("without-api-", round)).GetOutcomes()).To(verified)
			Expect(browser.call(ctx, http.MethodGet, "/", "")).To(ContainSubstring("<script"))
			time.Sleep(3 * time.Second) // The reply ends before the next sentence.
		}
		cluster.do(ctx, "start-api")

		By("answering to a new zone afterwards")
		cluster.apply(ctx, "{apiVersion: nova.home.arpa/v1, kind: Zone, metadata: {name: kitchen}, spec: {aliases: [scullery]}}")
		switchLightOff(ctx)
		Eventually(ctx, nova).WithArguments("say", "turn on the scullery lights").WithTimeout(2 * time.Minute).WithPolling(time.Second).Should(ContainSubstring("verified"))
		Expect(lightState(ctx)).To(Equal("on"))
		Expect(restarts(ctx)).To(Equal(before))
	})

	It("upgrades with nothing lost, though the operator is killed mid-rollout", func(ctx context.Context) {
		helm(ctx, "upgrade", secondTag)
		var operator corev1.Pod
		Eventually(ctx, func(g Gomega) {
			operator = onlyPod(ctx, g, component(pki.Operator))
			g.Expect(operator.Spec.Containers[0].Image).To(HaveSuffix(secondTag))
			g.Expect(operator.Status.ContainerStatuses).To(ConsistOf(HaveField("State.Running", Not(BeNil()))))
			g.Expect(slices.ContainsFunc(novaPods(ctx, g), func(pod corev1.Pod) bool {
				return pod.Namespace == namespace && strings.HasSuffix(pod.Spec.Containers[0].Image, secondTag)
			})).To(BeTrue(), "the rollout has begun")
		}).WithTimeout(2 * time.Minute).WithPolling(100 * time.Millisecond).Should(Succeed())
		cluster.do(ctx, "on", operator.Spec.NodeName, "ctr", "--namespace", "k8s.io", "tasks", "kill", "--signal", "SIGKILL",
			strings.TrimPrefix(operator.Status.ContainerStatuses[0].ContainerID, "containerd://"))
		Expect(slices.ContainsFunc(novaPods(ctx, Default), func(pod corev1.Pod) bool {
			return pod.Namespace == namespace && !isReady(pod)
		})).To(BeTrue(), "the rollout had not ended")

		Eventually(ctx, restarts).WithTimeout(2 * time.Minute).Should(HaveKeyWithValue(operator.Name, int32(1)))
		awaitHousehold(ctx, secondTag)
		awaitCard(ctx, attic, cards[0])
		expectNothingLost(ctx)
		expectObeyed(ctx)
	})

	It("keeps its data when the release and the Household are deleted", func(ctx context.Context) {
		cluster.do(ctx, "run", "helm", "uninstall", "nova", "--namespace", systemNamespace)
		Eventually(ctx, cluster.pods).WithArguments(component(pki.Operator)).WithTimeout(2 * time.Minute).Should(BeEmpty())
		expectObeyed(ctx)

		cluster.kubectl(ctx, "delete", "household", v1.HouseholdName, "--timeout=2m")
		Eventually(ctx, cluster.pods).WithArguments(component(pki.Home)).WithTimeout(2 * time.Minute).Should(BeEmpty())
		Expect(nova(ctx, "status")).Error().To(MatchError(ContainSubstring("no Household")))

		helm(ctx, "install", secondTag)
		cluster.apply(ctx, sample("cpu-only/household.yaml"))
		awaitHousehold(ctx, secondTag)
		expectNothingLost(ctx)
	})

	It("takes in a backup from one host, and matches it", moveIn)
})

// restarts counts them for each of Nova's pods, by its name.
func restarts(ctx context.Context) map[string]int32 {
	counts := map[string]int32{}
	for _, pod := range novaPods(ctx, Default) {
		for _, container := range pod.Status.ContainerStatuses {
			counts[pod.Name] += container.RestartCount
		}
	}
	return counts
}
