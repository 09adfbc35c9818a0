//go:build e2e

package model_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

// childOf is the id of a process's only child, or zero.
func childOf(parent int) int {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		if child, err := strconv.Atoi(strings.TrimSpace(string(children))); err == nil {
			return child
		}
	}
	return 0
}

func commandLine(pid int) string {
	arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.ReplaceAll(string(arguments), "\x00", " ")
}

var _ = Describe("nova up with a hosted language engine", func() {
	var nova *novaproc.Nova

	start := func(ctx SpecContext, model string) {
		config := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(config, "language.yaml"), []byte(`
apiVersion: nova.home.arpa/v1
kind: InferenceEngine
metadata: {name: language}
spec: {role: language, hosted: {runtime: llama-server, contextSize: 4096, model: "`+model+`"}}
`), 0o644)).To(Succeed())
		var err error
		nova, err = novaproc.Start(ctx, GinkgoT().TempDir(), "--demo", "--no-speech", "--config", config)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(nova.Stop)
		Expect(nova.AwaitHouse(ctx)).To(Succeed())
	}
	verdict := func(ctx SpecContext) *resourcesv1.Verdict {
		var status householdv1.GetStatusResponse
		Expect(nova.Run(ctx, "status", "--json").Decode(&status)).To(Succeed())
		for _, verdict := range status.GetVerdicts() {
			if verdict.GetName() == "language" {
				return verdict
			}
		}
		return &resourcesv1.Verdict{}
	}
	say := func(ctx SpecContext, text string) *turnv1.Turn {
		var turn turnv1.Turn
		Expect(nova.Run(ctx, "say", "--json", text).Decode(&turn)).To(Succeed())
		return &turn
	}

	It("downloads the model, restarts the server, and never leaves it behind", func(ctx SpecContext) {
		// The converted model is on no real hub, so a local one serves it.
		hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/test/Smol-GGUF/resolve/main/Smol-F32.gguf" {
				http.NotFound(w, r)
				return
			}
			http.ServeFile(w, r, modelFile)
		}))
		DeferCleanup(hub.Close)
		GinkgoT().Setenv("HF_ENDPOINT", hub.URL)
		GinkgoT().Setenv("NOVA_CACHE", GinkgoT().TempDir())
		start(ctx, "test/Smol-GGUF:f32")
		Eventually(ctx, verdict).WithTimeout(2 * time.Minute).Should(HaveField("Ready", true))
		first := childOf(nova.PID())
		Expect(commandLine(first)).To(And(ContainSubstring("--host 127.0.0.1 "), ContainSubstring("--ctx-size 4096 ")))

		By("asking what only a model could answer")
		turn := say(ctx, "who painted the ceiling of the Sistine Chapel")
		Expect(turn.GetTrace().GetTier()).To(Equal("model"))
		Expect(turn.GetReply()).NotTo(Or(BeEmpty(), ContainSubstring("can't reach"), ContainSubstring("turned me down")))

		By("ending the server, with the hub gone")
		hub.Close()
		Expect(syscall.Kill(first, syscall.SIGKILL)).To(Succeed())
		Eventually(func() int { return childOf(nova.PID()) }).ShouldNot(BeElementOf(0, first))
		second := childOf(nova.PID())
		_, port, _ := strings.Cut(commandLine(second), "--port ")
		Eventually(get).WithArguments("http://127.0.0.1:" + strings.Fields(port)[0] + "/health").Should(ContainSubstring(`"ok"`))
		Eventually(ctx, verdict).WithTimeout(2 * time.Minute).Should(HaveField("Ready", true))

		By("ending nova without warning")
		nova.Kill()
		Eventually(commandLine).WithArguments(second).Should(BeEmpty())
	})

	DescribeTable("says why the server cannot start, and goes on taking commands", func(ctx SpecContext, program string, model func() string, remedy string) {
		GinkgoT().Setenv("NOVA_LLAMA_SERVER", program)
		start(ctx, model())
		Eventually(ctx, verdict).WithTimeout(time.Minute).Should(HaveField("Message", ContainSubstring(remedy)))
		Expect(say(ctx, "turn on the kitchen lights").GetTrace().GetOutcomes()).NotTo(BeEmpty())
		Expect(say(ctx, "who painted the ceiling of the Sistine Chapel").GetReply()).To(ContainSubstring("can't reach my language model"))
	},
		Entry("without the program", "/nonexistent/llama-server", func() string { return modelFile }, "install llama.cpp"),
		Entry("with a folder for a model", "", func() string { return filepath.Dir(modelFile) }, "give the path of a .gguf file"),
		Entry("with a name that is none", "", func() string { return "qwen" }, "give OWNER/REPOSITORY"),
		Entry("with a file that is no model", "", novaproc.Binary, "model loading error"),
	)
})
