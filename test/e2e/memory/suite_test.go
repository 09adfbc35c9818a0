//go:build e2e

package memory_test

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/test/e2e/novaproc"
)

func TestMemory(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Memory", Label("memory"))
}

// start runs nova above the demo house, without speech, until the spec ends.
func start(ctx context.Context, dir string) *novaproc.Nova {
	GinkgoHelper()
	nova, err := novaproc.Start(ctx, dir, "--demo", "--no-speech")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(nova.Kill)
	Expect(nova.AwaitHouse(ctx)).To(Succeed())
	return nova
}

// say types as the owner in the living room, and returns the reply.
func say(ctx context.Context, nova *novaproc.Nova, text string) string {
	GinkgoHelper()
	result := nova.Run(ctx, "say", "--zone", "living-room", text)
	Expect(result.Stdout).NotTo(BeEmpty(), result.Stderr)
	return strings.TrimSpace(result.Stdout)
}
