//go:build e2e

package agent_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

func TestAgent(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Agent", Label("agent"))
}

const checkout = "../../.."

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func write(path, content string) string {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

func up(ctx context.Context, dataDir string) *novaproc.Nova {
	GinkgoHelper()
	nova := must(novaproc.Start(ctx, dataDir, "--demo", "--no-speech", "--config", novaproc.ConfigDir(dataDir)))
	DeferCleanup(nova.Stop)
	Expect(nova.AwaitHouse(ctx)).To(Succeed())
	return nova
}

func say(ctx context.Context, nova *novaproc.Nova, text string) *turnv1.Turn {
	GinkgoHelper()
	turn := &turnv1.Turn{}
	Expect(nova.Run(ctx, "say", "--json", text).Decode(turn)).To(Succeed())
	return turn
}

// reply asks a question each time that it is polled.
func reply(ctx context.Context, nova *novaproc.Nova, question string) func() string {
	return func() string { return say(ctx, nova, question).GetReply() }
}

func endIn(verdict housev1.Verdict) OmegaMatcher {
	return HaveField("Trace.Outcomes", ConsistOf(HaveField("Verdict", verdict)))
}
