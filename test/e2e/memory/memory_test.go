//go:build e2e

package memory_test

import (
	"context"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/test/e2e/novaproc"
)

// browser signs a person in, and returns what sends a route a GET, or a POST with a body.
func browser(ctx context.Context, nova *novaproc.Nova, person string) func(route, body string) string {
	GinkgoHelper()
	call := phoneOf(ctx, nova, person)
	return func(route, body string) string {
		GinkgoHelper()
		code, answer, _ := strings.Cut(call(map[bool]string{true: "GET ", false: "POST "}[body == ""]+route, body), " ")
		Expect(code).To(Equal("200"), answer)
		return answer
	}
}

var _ = It("keeps what it was taught through kill -9, and one person's from another", func(ctx SpecContext) {
	dir := GinkgoT().TempDir()
	Expect(novaproc.Declare(dir, "Person", "robin", "{role: adult}")).To(Succeed())
	nova := start(ctx, dir)
	Expect(say(ctx, nova, "when do the bins go out?")).NotTo(ContainSubstring("Tuesday"))
	say(ctx, nova, "That's wrong, bins go out on Tuesday")
	say(ctx, nova, "Remember that the spare key is with Sam")
	say(ctx, nova, "Remember that the spare key is in the shed")
	Expect(say(ctx, nova, "turn on Bertha")).NotTo(ContainSubstring("Floor Lamp"))
	say(ctx, nova, "No, I meant the floor lamp")
	Expect(browser(ctx, nova, "robin")("say", `{"text":"remember that my diary is behind the atlas"}`)).To(ContainSubstring("for you alone"))
	nova.Kill()

	nova = start(ctx, dir)
	Expect(say(ctx, nova, "what day is the rubbish collected?")).To(ContainSubstring("Tuesday"))
	Expect(say(ctx, nova, "where do we keep the extra key?")).To(And(ContainSubstring("shed"), Not(ContainSubstring("Sam"))))
	Expect(say(ctx, nova, "where was it before?")).To(ContainSubstring("with Sam"))
	Eventually(ctx, func() string { return say(ctx, nova, "set Bertha to 20%") }).Should(ContainSubstring("Floor Lamp"))

	robin, owner := browser(ctx, nova, "robin"), browser(ctx, nova, "owner")
	for route, body := range map[string]string{
		"say": `{"text":"where is Robin's diary?"}`, "memories": "", "memories/export": "", "memories/recall?question=where+is+the+diary": "", "search": `{"query":"diary"}`,
	} {
		Expect(robin(route, body)).To(ContainSubstring("atlas"), route)
		Expect(owner(route, body)).NotTo(ContainSubstring("atlas"), route)
	}
	Expect(owner("activity", "")).NotTo(ContainSubstring("atlas"))
	Expect(nova.Run(ctx, "purge", "robin", "--yes").Stdout).To(ContainSubstring("memories"))
	Expect(browser(ctx, nova, "robin")("memories/export", "")).To(And(ContainSubstring("shed"), Not(ContainSubstring("atlas"))))
}, SpecTimeout(2*time.Minute))
