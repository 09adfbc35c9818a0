//go:build e2e

package speech

import (
	"errors"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/sovits"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

var _ = Describe("GPT-SoVITS, above a stand-in for its source", Ordered, ContinueOnFailure, func() {
	var engine *hosted.Engine
	BeforeAll(func(ctx SpecContext) {
		host, model := must(hosted.NewHost(ctx, GinkgoT().TempDir())), must(sovits.NewModel(GinkgoT().TempDir()))
		Expect(errors.Join(model.AddVoice("robin"), model.AddVoice("zoe"))).To(Succeed())
		// Piper's packages are all that the stand-in needs.
		Expect(host.Prepare(ctx, runtimes.Piper, runtimes.DefaultVoiceModel)).To(Succeed())
		complete := must(filepath.Glob(filepath.Join(must(cache.Dir()), "environments", "piper-*", ".complete")))
		Expect(complete).NotTo(BeEmpty())
		host.Env = []string{"NOVA_ENVIRONMENTS=" + must(model.Environments(filepath.Join(filepath.Dir(complete[0]), "bin", "python")))}
		engine = must(host.Start(ctx, runtimes.GPTSoVITS, string(model)))
		DeferCleanup(engine.Stop)
	}, NodeTimeout(10*time.Minute))
	conforms(&engine)
})
