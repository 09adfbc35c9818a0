//go:build e2e

package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protojson"

	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
)

// browser is the owner's, signed in by the link that the agent handed them.
type browser struct {
	http.Client
	page string
}

func signIn(printed string) *browser {
	link := regexp.MustCompile(`(http://\S+)/#login=(\S+)`).FindStringSubmatch(printed)
	Expect(link).NotTo(BeEmpty(), printed)
	b := &browser{http.Client{Jar: must(cookiejar.New(nil))}, link[1]}
	b.ask(http.MethodPost, "login", fmt.Sprintf(`{"token":%q}`, link[2]))
	return b
}

func (b *browser) ask(method, route, body string) []byte {
	GinkgoHelper()
	response, err := b.Do(must(http.NewRequest(method, b.page+"/api/v1/"+route, strings.NewReader(body))))
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	Expect(response.StatusCode).To(Equal(http.StatusOK), string(answer))
	return answer
}

var _ = Describe("An MCP client that follows the skills", func() {
	It("installs a verified household, adds a room and a new kind of device, and upgrades it", func(ctx SpecContext) {
		hass := must(realhass.Start(ctx, GinkgoT().TempDir()))
		DeferCleanup(hass.Stop)
		broker, device := startMosquitto(), newTerrarium()
		device.connect(broker)
		dir := filepath.Join(GinkgoT().TempDir(), "Sam's house")
		nova := &novaproc.Nova{DataDir: filepath.Join(dir, "data")}
		agent := &follower{dir: GinkgoT().TempDir(), values: map[string]string{
			"RELEASE": filepath.Dir(novaproc.Binary()), "BIN": filepath.Join(dir, "bin"), "NOVA_DATA": nova.DataDir, "BACKUPS": filepath.Join(dir, "backups"),
			"HASS_URL": hass.URL, "TOKEN_FILE": hass.TokenFile, "LISTEN": "127.0.0.1:0",
			"ROOM": "study", "ROOM_NAME": "Study", "LAMP": "light.bed-light",
			"BROKER": broker.plain, "MQTT_USER": username, "PASSWORD_FILE": write(filepath.Join(GinkgoT().TempDir(), "password"), password+"\n"),
		}}
		DeferCleanup(func(ctx SpecContext) {
			fmt.Fprint(GinkgoWriter, nova.Run(ctx, "logs").Stdout)
			Expect(agent.shell(ctx, `kill "$(cat "$NOVA_DATA/pid")"; flock --timeout 60 "$NOVA_DATA/nova.lock" true`).Run()).To(Succeed())
		})

		agent.follow(ctx, "nova-install")
		owner := signIn(agent.printed)

		agent.follow(ctx, "nova-add-room")
		Expect(hass.State(ctx, "light.bed_light")).To(HaveField("State", "on"))

		approved := 0
		agent.onProposal = func(id string) {
			Expect(string(owner.ask(http.MethodGet, "proposals", ""))).To(And(ContainSubstring(id), ContainSubstring("terrarium/set")))
			Expect(string(owner.ask(http.MethodGet, "house", ""))).NotTo(ContainSubstring("terrarium"))
			owner.ask(http.MethodPost, "proposals/approve", fmt.Sprintf(`{"id":%q}`, id))
			approved++
		}
		agent.follow(ctx, "nova-add-device")
		Expect(approved).To(Equal(1))

		By("seeing it on the panel")
		screens := &panelv1.GetScreensResponse{}
		Expect(protojson.Unmarshal(owner.ask(http.MethodGet, "screens", ""), screens)).To(Succeed())
		Expect(screens.GetLayout().GetScreens()).To(ContainElement(And(HaveField("Zone", "study"), HaveField("Sections", ContainElement(HaveField("Cards", ContainElement(And(
			HaveField("Device", "adapter.mqtt.terrarium"),
			HaveField("Controls", ConsistOf(And(HaveField("Label", "Mist level"), HaveField("Widget", panelv1.Widget_WIDGET_SLIDER))))))))))))

		By("speaking to it")
		conn := must(nova.Dial(pki.Turn))
		defer conn.Close()
		spoken := must(voicev1.NewStudioServiceClient(conn).Preview(ctx, &voicev1.PreviewRequest{Text: "Set the mist level to sixty percent.", Settings: map[string]string{"variation": "0"}}))
		turn := &turnv1.Turn{}
		Expect(nova.Run(ctx, "say", "--json", "--zone", "study", "--audio", write(filepath.Join(dir, "mist.wav"), string(spoken.GetWav()))).Decode(turn)).To(Succeed())
		Expect(turn).To(endIn(verified))
		Expect(device.told()).To(HaveExactElements(`{"mist":{"level":30}}`, `{"mist":{"level":45}}`, `{"mist":{"level":60}}`))

		By("finding in the log why a start failed")
		Expect(nova.Run(ctx, "up", "--no-speech", "--listen", strings.TrimPrefix(owner.page, "http://"))).To(HaveField("Code", 1))
		agent.follow(ctx, "nova-troubleshoot")
		Expect(agent.printed).To(And(ContainSubstring("nova up ended:"), ContainSubstring(`INFO manifest created`)))

		agent.follow(ctx, "nova-upgrade")
		Expect(filepath.Glob(filepath.Join(dir, "backups", "*.tar.gz"))).To(HaveLen(1))
		Eventually(reply(ctx, nova, "what's the mist level")).Should(ContainSubstring("60 percent"))
		Expect(agent.printed).NotTo(Or(ContainSubstring(hass.Token), ContainSubstring(password)))
	}, SpecTimeout(30*time.Minute))
})
