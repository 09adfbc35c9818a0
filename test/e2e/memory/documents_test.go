//go:build e2e

package memory_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	purgev1 "nova.home.arpa/nova/api/proto/nova/purge/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

// reader calls a route, such as "GET documents", and returns the answer's body.
type reader func(route, body string) string

func readerOf(ctx context.Context, nova *novaproc.Nova, link, token string) reader {
	jar, _ := cookiejar.New(nil)
	call := func(route, body string) string {
		GinkgoHelper()
		method, path, _ := strings.Cut(route, " ")
		request, err := http.NewRequestWithContext(ctx, method, nova.PageURL+"/api/v1/"+path, strings.NewReader(body))
		Expect(err).NotTo(HaveOccurred())
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := (&http.Client{Jar: jar}).Do(request)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		Expect(err).NotTo(HaveOccurred())
		return string(answer)
	}
	if link != "" {
		call("POST login", `{"token":"`+link+`"}`)
	}
	return call
}

var _ = Describe("Documents", func() {
	It("answers from each person's own and the household's, and never from another's", func(ctx SpecContext) {
		dir, folder := GinkgoT().TempDir(), GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(folder, "Clinic letter.txt"), []byte("Your appointment with the cardiologist is at Thornbury.\n"), 0o600)).To(Succeed())
		for _, object := range [][3]string{
			{"Person", "sam", "{role: adult}"}, {"Person", "kit", "{role: adult}"}, {"Person", "visitor", "{role: guest}"},
			{"Household", "home", fmt.Sprintf("{documents: {folders: [{name: letters, path: %q, person: sam}]}}", folder)},
			{"InferenceEngine", "embedding", fmt.Sprintf("{role: embedding, hosted: {runtime: %s, model: %s}}", runtimes.ONNXEmbedding, runtimes.EmbeddingModel)},
		} {
			Expect(novaproc.Declare(dir, object[0], object[1], object[2])).To(Succeed())
		}
		nova := start(ctx, dir)
		home, err := nova.Dial(pki.Home)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(home.Close)
		identity := identityv1.NewIdentityServiceClient(home)
		as := func(person string) reader {
			link, err := identity.CreateLoginLink(ctx, &identityv1.CreateLoginLinkRequest{Person: person})
			Expect(err).NotTo(HaveOccurred())
			return readerOf(ctx, nova, link.GetToken(), "")
		}
		sam, kit := as("sam"), as("kit")
		diary := regexp.MustCompile(`"id":\s*"(\w+)"`).FindStringSubmatch(sam("POST documents?name=Plans.md", "# Presents\n\nKit's birthday present is a *theremin*."))[1]
		kit("POST documents?household=true&name=Boiler_manual.html", "<h1>Care</h1><p>Wipe the case with a damp cloth every month or so. The pressure should be 1.5 bar when the boiler is cold.")
		Eventually(ctx, func() string { return sam("GET documents", "") }).WithTimeout(15 * time.Minute).WithPolling(100 * time.Millisecond).
			Should(And(ContainSubstring("Clinic letter.txt"), ContainSubstring("byMeaning"), Not(ContainSubstring("waiting"))))

		By("finding by meaning, and quoting with no language model")
		Expect(sam("POST search", `{"query":"where am I seeing the heart doctor"}`)).To(MatchRegexp(`Thornbury`))
		Expect(sam("POST say", `{"text":"what is Kit's birthday present"}`)).To(ContainSubstring("theremin"))
		Expect(say(ctx, nova, "what should the boiler pressure be")).To(And(ContainSubstring("Boiler manual"), ContainSubstring("1.5 bar"), Not(ContainSubstring("cloth"))))
		Expect(say(ctx, nova, "what should the tyre pressure be")).NotTo(ContainSubstring("1.5 bar"))

		By("keeping Sam's from everyone else, on every route")
		panel, err := identity.CreatePanelLink(ctx, &identityv1.CreatePanelLinkRequest{Panel: "hall"})
		Expect(err).NotTo(HaveOccurred())
		token := regexp.MustCompile(`nova_[\w-]+`).FindString(sam("POST tokens", `{"name":"Agent","rights":["RIGHT_VIEW","RIGHT_CONTROL"]}`))
		for who, other := range map[string]reader{
			"kit": kit, "the owner": as("owner"), "a guest": as("visitor"), "a panel": readerOf(ctx, nova, panel.GetToken(), ""), "Sam's token": readerOf(ctx, nova, "", token),
		} {
			answers := []string{other("GET documents", ""), other("GET documents/text?id="+diary, ""), other("GET documents/export?id="+diary, "")}
			for _, question := range []string{"what is Kit's birthday present", "where is the appointment with the cardiologist"} {
				answers = append(answers, other("POST search", `{"query":"`+question+`"}`), other("POST say", `{"text":"`+question+`"}`))
			}
			seen := strings.Join(answers, "\n")
			Expect(seen).NotTo(MatchRegexp(`theremin|Thornbury|Plans|Clinic|letters`), who)
			Expect(strings.Contains(seen, "Boiler_manual")).To(Equal(who != "a guest"), who)
			Expect(other("POST documents/forget", `{"id":"`+diary+`"}`)).To(ContainSubstring("no such document"), who)
		}

		By("leaving out a watched file once it is forgotten, until it is wanted again")
		letter := regexp.MustCompile(`"id":\s*"(\w+)",\s*"name":\s*"Clinic`)
		ask := func() string { return sam("POST search", `{"query":"cardiologist"}`) }
		sam("POST documents/forget", `{"id":"`+letter.FindStringSubmatch(sam("GET documents", ""))[1]+`"}`)
		Expect(ask()).NotTo(ContainSubstring("Thornbury"))
		sam("POST documents/reread", `{"id":"`+letter.FindStringSubmatch(sam("GET documents", ""))[1]+`"}`)
		Eventually(ctx, ask).WithTimeout(time.Minute).Should(ContainSubstring("Thornbury"))

		By("leaving no trace of an upload after a purge")
		purged, err := purgev1.NewPurgeServiceClient(home).Purge(ctx, &purgev1.PurgeRequest{Person: "sam"})
		Expect(err).NotTo(HaveOccurred())
		Expect(purged.GetKept()).To(ContainElement(ContainSubstring("watched folder letters")))
		database, err := os.ReadFile(filepath.Join(dir, "demo.db"))
		Expect(err).NotTo(HaveOccurred())
		Expect(regexp.MustCompile(`theremin|damp cloth`).FindAllString(string(database), -1)).To(HaveEach("damp cloth"))
	})
})
