//go:build e2e

package observability_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
)

// Markers are in what is said or kept secret, and in what the household has named.
const said, named = "quillwort", "marigold"

// languageModel gives its answer, but fails at a riddle and quotes its prompt, as servers do.
type languageModel struct{ answer atomic.Value }

func (m *languageModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	prompt, _ := io.ReadAll(r.Body)
	if strings.Contains(string(prompt), "riddle") {
		http.Error(w, string(prompt), http.StatusBadRequest)
		return
	}
	fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":"{\"say\":\"%s\"}"}}]}`+"\n\ndata: [DONE]\n\n", m.answer.Load())
}

func field(document, name string) string {
	GinkgoHelper()
	match := regexp.MustCompile(`"` + name + `":\s*"([^"]+)"`).FindStringSubmatch(document)
	Expect(match).NotTo(BeNil(), "no %s in %s", name, document)
	return match[1]
}

func decodeTurn(document string) (turn struct{ Reply, ID string }) {
	GinkgoHelper()
	var response struct {
		Turn struct {
			Reply string
			Trace struct{ ID string }
		}
	}
	Expect(json.Unmarshal([]byte(document), &response)).To(Succeed())
	turn.Reply, turn.ID = response.Turn.Reply, response.Turn.Trace.ID
	return turn
}

var _ = Describe("A household with everything on", Ordered, func() {
	var (
		h          *household
		traces     = &collector{}
		model      = &languageModel{}
		prometheus string
		// secrets are those that Nova made, and that hold no marker.
		secrets []string
	)
	say := func(text string) struct{ Reply, ID string } {
		return decodeTurn(h.post("say", fmt.Sprintf(`{"text": %q, "speak": true}`, text), http.StatusOK))
	}

	BeforeAll(func(ctx context.Context) {
		h = newHousehold()
		model.answer.Store("A " + said + " is a plant.")
		refusing := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.String(), http.StatusForbidden) }))
		h.secret("keys/model", said)
		h.secret("keys/calendar", strings.Replace(refusing, "//", "//"+said+":"+said+"@", 1)+"/"+said+".ics?key="+said)
		h.declare("Person", named, "{role: adult}")
		h.declare("Satellite", named, "{zone: kitchen, paired: {}}")
		h.declare("InferenceEngine", named, fmt.Sprintf(
			`{role: language, external: {protocol: openai, address: "%s/v1", apiKeySecretRef: {name: keys, key: model}}}`, serve(model)))
		h.declare("Calendar", named, "{ics: {urlSecretRef: {name: keys, key: calendar}}}")
		startNATS().declareIn(h, "")
		h.start(ctx, "--log-level", "debug", "--log-format", "json", "--otlp-endpoint", serve(traces))

		dir := GinkgoT().TempDir()
		prometheus = freeAddress()
		config := write(filepath.Join(dir, "prometheus.yml"), fmt.Sprintf(
			"scrape_configs: [{job_name: nova, scrape_interval: 1s, static_configs: [{targets: [%q]}]}]", must(url.Parse(h.metricsURL)).Host))
		DeferCleanup(kill, launch("prometheus", "--config.file", config, "--storage.tsdb.path", filepath.Join(dir, "data"), "--web.listen-address", prometheus))
		Expect(h.AwaitSpeech(ctx)).To(Succeed())

		_, link, _ := strings.Cut(strings.Fields(h.Run(ctx, "login-link", "--person", named).Stdout)[0], "#login=")
		h.post("login", `{"token": "`+link+`"}`, http.StatusOK)
		secrets = append(secrets, link, h.house.Token())
	})

	It("has one trace for a typed turn, from the dashboard to the house and the voice", func() {
		const sayRPC, execute, synthesize = "nova.turn.v1.TurnService/Say", "nova.house.v1.HouseService/Execute", "nova.engine.v1.EngineService/Synthesize"
		Eventually(traces.traceOf(say("set the kitchen ceiling light to 37 percent").ID)).Should(ContainElements(
			"nova-dashboard POST", "nova-dashboard "+sayRPC+" < POST", "nova-turn "+sayRPC+" < "+sayRPC, "nova-turn turn < "+sayRPC,
			"nova-turn interpret < turn", "nova-turn verify < turn", "nova-turn "+execute+" < turn", "nova-home "+execute+" < "+execute,
			"nova-home journal < "+execute, "nova-home send < "+execute, "nova-turn synthesis < turn", "nova-turn "+synthesize+" < synthesis"))

		answered := say("what is a " + said)
		Expect(answered.Reply).To(ContainSubstring(said))
		Eventually(traces.traceOf(answered.ID)).Should(ContainElement("nova-turn language < turn"))
	})

	It("has one trace for a spoken turn, with its recognition and its reply", func(ctx context.Context) {
		recording := filepath.Join(GinkgoT().TempDir(), "reply.wav")
		model.answer.Store("Why do elephants like the water so much?")
		Expect(h.Run(ctx, "say", "--reply", recording, "think of a puzzle")).To(HaveField("Code", 0))
		// A command's reply is often synthesised before there is a turn. A model's cannot be.
		model.answer.Store("They eat the " + said + " plant.")
		var spoken turnv1.Turn
		Expect(h.Run(ctx, "say", "--json", "--audio", recording).Decode(&spoken)).To(Succeed())
		Expect(strings.ToLower(spoken.GetHeard())).To(ContainSubstring("elephant"))
		Eventually(traces.traceOf(spoken.GetTrace().GetId())).Should(ContainElements(
			"nova-turn turn", "nova-turn capture < turn", "nova-turn recognition < turn", "nova-turn synthesis < turn"))
	})

	It("puts no words and no secrets in logs, metrics or traces, and no names in the last two", func() {
		for _, text := range []string{"add %s to the shopping list", "remind me to water the %s in 20 minutes", "announce the %s is here", "set a %s timer for 9 minutes"} {
			Expect(say(fmt.Sprintf(text, said)).Reply).NotTo(ContainSubstring("plant"), "the parser did not take it")
		}
		Expect(h.house.Items("todo.shopping_list")).To(ContainElement(HaveField("Summary", MatchRegexp("(?i)"+said))))
		say("tell me a riddle about " + said)
		h.house.FailNext("no " + said + " today")
		say("add more " + said + " to the shopping list")
		h.post("say", `{"text": "hello", "zone": "`+said+`"}`, http.StatusBadRequest)
		h.post(said+"?key="+said, `{}`, http.StatusNotFound, "Tracestate", "key="+said)

		const password = "a long " + said + " password"
		h.post("account/password", `{"password": "`+password+`"}`, http.StatusOK)
		h.post("login", `{"name": "`+named+`", "password": "not `+password+`"}`, http.StatusUnauthorized)
		h.post("login", `{"name": "`+password+`", "password": "`+password+`"}`, http.StatusUnauthorized)
		h.post("login", `{"name": "`+named+`", "password": "`+password+`"}`, http.StatusOK)
		token := field(h.post("tokens", `{"name": "`+named+`", "rights": ["RIGHT_CONTROL"]}`, http.StatusOK), "token")
		h.post("say", `{"text": "what time is it"}`, http.StatusOK, "Authorization", "Bearer "+token)
		secrets = append(secrets, token)
		for _, cookie := range h.browser.Jar.Cookies(must(url.Parse(h.PageURL))) {
			secrets = append(secrets, cookie.Value)
		}
		h.declare("Calendar", "pasted", `{caldav: {url: "https://sam:`+said+`@calendar.invalid", username: sam, passwordSecretRef: `+said+`}}`)

		Eventually(h.Output).Should(And(ContainSubstring(`"level":"DEBUG"`), ContainSubstring("manifest refused"),
			ContainSubstring("a calendar cannot be read"), ContainSubstring("the language model gave no answer")))
		Eventually(traces.traceOf(say("what time is it").ID)).Should(ContainElement("nova-dashboard POST"))
		logs, metrics := strings.ToLower(h.Output()), strings.ToLower(must(h.metrics()))
		Expect(logs).To(ContainSubstring(named))
		Expect(traces.all()).To(ContainSubstring("interpret"))
		for _, marker := range append(secrets, said, "elephant", "ceiling light") {
			for where, text := range map[string]string{"logs": logs, "metrics": metrics, "traces": strings.ToLower(traces.all())} {
				Expect(regexp.MustCompile(`.*`+regexp.QuoteMeta(strings.ToLower(marker))+`.*`).FindString(text)).To(BeEmpty(), where)
			}
		}
		Expect(metrics + strings.ToLower(traces.all())).NotTo(Or(ContainSubstring(named), ContainSubstring("kitchen")))
	})

	It("serves metrics that promtool accepts, and that the manual lists", func() {
		metrics := must(h.metrics())
		check := exec.Command("promtool", "check", "metrics")
		check.Stdin = strings.NewReader(metrics)
		complaints, err := check.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(complaints))

		names := func(pattern, text string) (all []string) {
			for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
				all = append(all, match[1])
			}
			return all
		}
		manual := string(must(os.ReadFile(checkout + "/docs/observability.md")))
		Expect(names(`# TYPE (nova_\w+)`, metrics)).To(ConsistOf(names("\n\\| `(nova_\\w+)`", manual)))
		for series, want := range map[string]OmegaMatcher{
			`nova_actions_total{channel="chat",verdict="verified"}`:         BeNumerically(">=", 2),
			`nova_engine_calls_total{result="failed",role="language"}`:      BeNumerically(">=", 1),
			`nova_engine_calls_total{result="ok",role="recognition"}`:       BeNumerically(">=", 1),
			`nova_engines{role="synthesis",state="answering"}`:              BeEquivalentTo(1),
			`nova_satellites{state="disconnected"}`:                         BeEquivalentTo(1),
			`nova_resources{kind="Satellite",state="not_ready"}`:            BeEquivalentTo(1),
			`nova_http_requests_total{code="401"}`:                          BeEquivalentTo(2),
			`nova_turn_response_seconds_count{channel="chat",tier="model"}`: BeNumerically(">=", 2),
		} {
			Expect(h.metric(series)()).To(want, series)
		}
	})

	It("gets an answer from Prometheus to every query of the Grafana dashboard", func() {
		var dashboard struct {
			Panels []struct {
				Title   string
				Targets []struct{ Expr string }
			}
		}
		Expect(json.Unmarshal(must(os.ReadFile(checkout+"/charts/nova/files/grafana/nova.json")), &dashboard)).To(Succeed())
		Expect(dashboard.Panels).NotTo(BeEmpty())
		variables := strings.NewReplacer("$namespace", ".*", "$__rate_interval", "1m")
		for _, panel := range dashboard.Panels {
			Expect(panel.Targets).NotTo(BeEmpty(), panel.Title)
			for _, target := range panel.Targets {
				Eventually(func() (string, error) {
					_, answer, err := fetch(http.DefaultClient, http.MethodGet, "http://"+prometheus+"/api/v1/query?query="+url.QueryEscape(variables.Replace(target.Expr)), "")
					return answer, err
				}).WithPolling(250*time.Millisecond).Should(ContainSubstring(`"value":[`), panel.Title)
			}
		}
	})

	It("shows when Home Assistant is away", func() {
		Expect(h.metric("nova_home_assistant_up")()).To(BeEquivalentTo(1))
		h.house.Stop()
		Eventually(h.metric("nova_home_assistant_up")).Should(BeEquivalentTo(0))
	})
})
