//go:build e2e

package memory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	channelv1 "nova.home.arpa/nova/api/proto/nova/channel/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	monitorv1 "nova.home.arpa/nova/api/proto/nova/monitor/v1"
	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/fakechat"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
)

const botToken = "1234:right-token"

// reachable is a household that may call loopback, where its services are.
type reachable struct {
	*novaproc.Nova
	dir string
}

func newReachable() *reachable {
	r := &reachable{dir: GinkgoT().TempDir()}
	r.declare("Household", "home", "{outside: {allowedAddresses: [127.0.0.1]}}")
	r.declare("Person", "sam", "{role: adult}")
	r.secret("bot", botToken)
	return r
}

func (r *reachable) declare(kind, name, spec string, args ...any) {
	GinkgoHelper()
	Expect(novaproc.Declare(r.dir, kind, name, fmt.Sprintf(spec, args...))).To(Succeed())
}

func (r *reachable) secret(name, token string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Join(r.dir, "secrets", name), 0o700)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(r.dir, "secrets", name, "token"), []byte(token+"\r\n"), 0o600)).To(Succeed())
}

// verdict is "REASON: MESSAGE".
func (r *reachable) verdict(ctx context.Context, name string) string {
	home, err := r.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	defer home.Close()
	status, _ := householdv1.NewHouseholdServiceClient(home).GetStatus(ctx, &householdv1.GetStatusRequest{})
	for _, verdict := range status.GetVerdicts() {
		if verdict.GetName() == name {
			return verdict.GetReason() + ": " + verdict.GetMessage()
		}
	}
	return fmt.Sprint(status.GetProblems())
}

func (r *reachable) await(ctx context.Context, name, verdict string) {
	GinkgoHelper()
	soon(func() string { return r.verdict(ctx, name) }).Should(MatchRegexp(verdict))
}

// test returns each attempt's problem.
func (r *reachable) test(ctx context.Context, request *channelv1.TestChannelRequest) (problems []string) {
	GinkgoHelper()
	home, err := r.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	defer home.Close()
	response, err := channelv1.NewChannelServiceClient(home).TestChannel(ctx, request)
	Expect(err).NotTo(HaveOccurred())
	for _, attempt := range response.GetAttempts() {
		problems = append(problems, attempt.GetProblem())
	}
	return problems
}

func (r *reachable) check(ctx context.Context, name string) *monitorv1.CheckMonitorResponse {
	GinkgoHelper()
	home, err := r.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	defer home.Close()
	response, err := monitorv1.NewMonitorServiceClient(home).CheckMonitor(ctx, &monitorv1.CheckMonitorRequest{Name: name})
	Expect(err).NotTo(HaveOccurred())
	return response
}

// messageRoutine sends a text to sam when it is run.
const messageRoutine = "{displayName: Postcard, steps: [{message: {tell: [sam], text: %q}}]}"

var _ = Describe("A Channel", func() {
	It("makes Telegram's messages turns of their senders, once each", func(ctx SpecContext) {
		telegram := fakechat.NewTelegram(botToken)
		DeferCleanup(telegram.Close)
		r := newReachable()
		r.secret("wrong", "1234:mistyped-token")
		r.declare("Person", "kit", "{role: child, limits: {zones: [kitchen]}}")
		r.declare("Person", "gone", "{until: '2020-01-01T00:00:00Z'}")
		r.declare("Channel", "family", `{telegram: {url: %q, tokenSecretRef: {name: bot, key: token}}, people: [{person: sam, account: "11"}, {person: kit, account: "12"}, {person: gone, account: "13"}]}`, telegram.URL)
		r.declare("Channel", "mistyped", `{telegram: {url: %q, tokenSecretRef: {name: wrong, key: token}}}`, telegram.URL)
		r.Nova = start(ctx, r.dir)
		ask := func(from int64, text string, other fakechat.Fields) string {
			GinkgoHelper()
			account := fmt.Sprint(from)
			before := len(telegram.Texts(account))
			telegram.Write(from, text, other)
			soon(func() []string { return telegram.Texts(account) }).Should(HaveLen(before + 1))
			return telegram.Texts(account)[before]
		}
		const on, off, isOn = "turn on the living room lights", "turn off the living room lights", "are the living room lights on?"
		say(ctx, r.Nova, off)
		const dark = "No, none of the lights is on."

		By("doing nothing for a stranger, a group, a guest who has left, a child out of bounds, or another's or old words")
		telegram.Write(99, on, nil)
		telegram.Write(11, on, fakechat.Fields{"chat": fakechat.Fields{"id": -5, "type": "group"}})
		telegram.Write(13, on, nil)
		Expect(ask(12, on, nil)).NotTo(BeEmpty())
		Expect(ask(11, on, fakechat.Fields{"forward_origin": fakechat.Fields{"type": "user"}})).To(ContainSubstring("forwarded or quoted"))
		Expect(ask(11, "🙂 "+on+"\n"+isOn, fakechat.Fields{"entities": []fakechat.Fields{{"type": "blockquote", "offset": 0, "length": 3 + len(on)}}})).To(HavePrefix(dark))
		Expect(ask(11, on, fakechat.Fields{"date": time.Now().Add(-3 * time.Hour).Unix()})).To(ContainSubstring("reached me late"))
		Expect(say(ctx, r.Nova, isOn)).To(ContainSubstring(dark))
		Expect(telegram.Sent()).To(HaveLen(4))
		r.await(ctx, "family", "^Sending: the account 99, which is not listed")

		By("acting as the person, and never as their tap")
		Expect(ask(11, "who am I?", nil)).To(ContainSubstring("Sam"))
		Expect(ask(11, "unlock the front door", nil)).To(MatchRegexp("(?i)tap|approv"))
		ask(11, on, nil)
		Expect(say(ctx, r.Nova, isOn)).NotTo(ContainSubstring(dark))

		By("running nothing again when a power cut loses the confirmations")
		soon(telegram.Unconfirmed).Should(BeZero())
		r.await(ctx, "mistyped", "^NotConnected: .*401.*BotFather")
		Expect(r.verdict(ctx, "mistyped") + r.Output()).NotTo(ContainSubstring("-token"))
		r.Kill()
		telegram.Unconfirm()
		r.Nova = start(ctx, r.dir)
		soon(telegram.Unconfirmed).Should(BeZero())
		ask(12, "what time is it?", nil)
		Expect(telegram.Texts("12")).To(HaveLen(2))
	})

	It("hears on Discord what was written while the connection was down, and keeps text plain", func(ctx SpecContext) {
		discord := fakechat.NewDiscord(botToken)
		DeferCleanup(discord.Close)
		r := newReachable()
		r.declare("Channel", "family", `{discord: {url: %q, tokenSecretRef: {name: bot, key: token}}, people: [{person: sam, account: "11"}]}`, discord.URL)
		r.declare("Routine", "postcard", messageRoutine, "@everyone [bank](https://example.org/a_b)")
		r.Nova = start(ctx, r.dir)
		r.await(ctx, "family", "^Sending")
		texts := func() []string { return discord.Texts("11") }

		discord.Write("99", "who am I?", nil)
		discord.Write("11", "who am I?", fakechat.Fields{"guild_id": "7"})
		discord.Write("11", "> turn on the lights\nwho am I?", nil)
		soon(texts).Should(HaveExactElements(And(ContainSubstring("Sam"), ContainSubstring("quoted"))))

		discord.Drop()
		discord.Limit()
		discord.Write("11", "set a timer for ten minutes", nil)
		soon(texts).Should(HaveExactElements(ContainSubstring("Sam"), MatchRegexp("(?i)minute")))

		say(ctx, r.Nova, "run postcard")
		soon(discord.Sent).Should(HaveLen(3))
		last := discord.Sent()[2]
		Expect(last.Text).To(Equal("Postcard\n" + `\@everyone \[bank\](https://example.org/a_b)`))
		Expect(last.Request).To(HaveKeyWithValue("allowed_mentions", HaveKeyWithValue("parse", BeEmpty())))
	})

	It("publishes to a real ntfy, with its token, once that is back", func(ctx SpecContext) {
		const token = "tk_0123456789abcdefghijklmnopqrs"
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		address := listener.Addr().String()
		Expect(listener.Close()).To(Succeed())
		r := newReachable()
		r.secret("ntfy", token)
		r.declare("Channel", "push", `{ntfy: {url: "http://%s", tokenSecretRef: {name: ntfy, key: token}}, people: [{person: sam, account: sam}, {person: owner, account: closed}]}`, address)
		r.declare("Routine", "postcard", messageRoutine, `Café "**open**"`)
		r.Nova = start(ctx, r.dir)
		say(ctx, r.Nova, "run postcard")
		soon(func() string { return r.Output() }).Should(ContainSubstring("a message cannot be sent"))
		r.Kill()

		Expect(exec.CommandContext(ctx, "make", "-s", "-C", "../../..", "ntfy-server").Run()).To(Succeed())
		tools, err := cache.Dir()
		Expect(err).NotTo(HaveOccurred())
		ntfy := exec.Command(filepath.Join(tools, "tools/ntfy/bin/ntfy"), "serve", "--listen-http", address)
		ntfy.Env = []string{
			"NTFY_AUTH_FILE=" + filepath.Join(GinkgoT().TempDir(), "users.db"), "NTFY_AUTH_DEFAULT_ACCESS=deny-all", "NTFY_VISITOR_REQUEST_LIMIT_BURST=5000",
			"NTFY_AUTH_USERS=nova:$2a$10$" + strings.Repeat("a", 53) + ":user", "NTFY_AUTH_TOKENS=nova:" + token, "NTFY_AUTH_ACCESS=nova:sam:write,everyone:sam:read",
		}
		ntfy.Stderr = GinkgoWriter
		Expect(ntfy.Start()).To(Succeed())
		DeferCleanup(func() { _, _ = ntfy.Process.Kill(), ntfy.Wait() })
		published := func() (messages []map[string]any) {
			response, err := http.Get("http://" + address + "/sam/json?poll=1")
			if err != nil {
				return nil
			}
			defer response.Body.Close()
			for decoder := json.NewDecoder(response.Body); decoder.More(); {
				messages = append(messages, nil)
				Expect(decoder.Decode(&messages[len(messages)-1])).To(Succeed())
			}
			return messages
		}
		r.Nova = start(ctx, r.dir)
		soon(published).Should(HaveExactElements(And(
			HaveKeyWithValue("title", "Postcard"), HaveKeyWithValue("message", `Café "**open**"`), HaveKey("sequence_id"), Not(HaveKey("content_type")))))

		r.await(ctx, "push", "^Sending")
		Expect(r.test(ctx, &channelv1.TestChannelRequest{Name: "push", Urgent: true})).To(HaveExactElements("", MatchRegexp("403.*may write to the topic")))
		Expect(published()).To(ContainElement(HaveKeyWithValue("priority", 5.0)))
		r.await(ctx, "push", "^NotDelivered: the last message to owner")
	})

	It("notifies a phone through a real Home Assistant", func(ctx SpecContext) {
		pushed := make(chan map[string]any, 8)
		gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			var push map[string]any
			_ = json.NewDecoder(request.Body).Decode(&push)
			pushed <- push
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte("{}"))
		}))
		DeferCleanup(gateway.Close)
		r, hassDir := newReachable(), GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(hassDir, "extra.yaml"), []byte("mobile_app:\n"), 0o600)).To(Succeed())
		hass, err := realhass.Start(ctx, hassDir)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() {
			hass.Stop()
			log, _ := os.ReadFile(filepath.Join(hassDir, "output.log"))
			GinkgoWriter.Printf("%s", log)
		})
		Expect(hass.RegisterPhone(ctx, "sams_phone", gateway.URL)).To(Succeed())
		r.declare("Household", "home", "{reminders: {tell: [sam]}}")
		r.declare("Channel", "phones", "{homeAssistant: {}, people: [{person: sam, account: notify.mobile_app_sams_phone}, {person: owner, account: mobile_app_lost}]}")
		r.declare("Routine", "postcard", messageRoutine, "{{ 1 + 1 }} <b>two</b>")
		r.Nova, err = novaproc.Start(ctx, r.dir, "--no-speech", "--home-assistant", hass.URL, "--token-file", hass.TokenFile)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(r.Kill)
		Expect(r.AwaitHouse(ctx)).To(Succeed())

		// Home Assistant adds the action a moment after the phone.
		soon(func() []string { return r.test(ctx, &channelv1.TestChannelRequest{Name: "phones", Person: "sam"}) }).Should(HaveExactElements(""))
		Expect(pushed).To(Receive(HaveKeyWithValue("message", "Nova can reach you here.")))
		Expect(say(ctx, r.Nova, "run postcard")).To(ContainSubstring("Postcard"))
		soon(pushed).Should(Receive(And(HaveKeyWithValue("title", "Postcard"), HaveKeyWithValue("message", "{{ 1 + 1 }} ‹b>two‹/b>"))))
		Expect(r.test(ctx, &channelv1.TestChannelRequest{Name: "phones", Urgent: true})).To(HaveExactElements("", ContainSubstring("there is no notify.mobile_app_lost")))
		Expect(pushed).To(Receive(HaveKeyWithValue("data", And(
			HaveKeyWithValue("channel", "alarm_stream"), HaveKeyWithValue("push", HaveKeyWithValue("sound", HaveKeyWithValue("critical", 1.0)))))))
		say(ctx, r.Nova, "remind me to feed the cat in two seconds")
		soon(pushed).Should(Receive(HaveKeyWithValue("message", "Reminder: feed the cat.")))
	})
})

func soon(actual any) AsyncAssertion {
	return Eventually(actual, 30*time.Second, 25*time.Millisecond)
}
