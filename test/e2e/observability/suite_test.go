//go:build e2e

package observability_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

func TestObservability(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Observability", Label("observability"))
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

func serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	DeferCleanup(server.Close)
	return server.URL
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func launch(program string, args ...string) *exec.Cmd {
	GinkgoHelper()
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr = GinkgoWriter, GinkgoWriter
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	Expect(command.Start()).To(Succeed(), "install the Debian package %s", filepath.Base(program))
	return command
}

func kill(command *exec.Cmd) {
	_ = command.Process.Kill() // It may have been killed already.
	_ = command.Wait()
}

func fetch(client *http.Client, method, url, body string, header ...string) (code int, text string, err error) {
	request := must(http.NewRequest(method, url, strings.NewReader(body)))
	if len(header) == 2 {
		request.Header.Set(header[0], header[1])
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return response.StatusCode, string(content), err
}

// household is nova up above a simulated house, with metrics on.
type household struct {
	*novaproc.Nova
	dir, houseURL, metricsURL string
	house                     *simhouse.House
	browser                   *http.Client
	turns                     turnv1.TurnServiceClient
	level                     int
}

func newHousehold() *household {
	h := &household{dir: GinkgoT().TempDir(), house: simhouse.New(simhouse.Demo()), browser: &http.Client{Jar: must(cookiejar.New(nil))}}
	h.houseURL = serve(h.house)
	h.secret("home-assistant/token", h.house.Token())
	return h
}

func (h *household) secret(path, value string) { write(filepath.Join(h.dir, "secrets", path), value) }

func (h *household) declare(kind, name, spec string) {
	GinkgoHelper()
	Expect(novaproc.Declare(h.dir, kind, name, spec)).To(Succeed())
}

var metricsURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+/metrics`)

func (h *household) start(ctx context.Context, args ...string) {
	GinkgoHelper()
	h.Nova = must(novaproc.Start(ctx, h.dir, append(args, "--home-assistant", h.houseURL, "--metrics-listen", "0")...))
	DeferCleanup(h.Stop)
	Expect(h.AwaitHouse(ctx)).To(Succeed())
	Eventually(h.Output).Should(MatchRegexp(metricsURL.String()))
	h.metricsURL = metricsURL.FindString(h.Output())
	turn := must(h.Dial(pki.Turn))
	DeferCleanup(turn.Close)
	h.turns = turnv1.NewTurnServiceClient(turn)
	// Turn learns of the house a moment after home does.
	Eventually(func() (*turnv1.SayResponse, error) {
		return h.turns.Say(ctx, &turnv1.SayRequest{Text: "is the kitchen ceiling light on"})
	}).Should(HaveField("Turn.Reply", MatchRegexp(`Light is o(n|ff)`)))
}

// command dims a lamp to a new level, sees that verified, and returns the request's id.
func (h *household) command(ctx context.Context) string {
	GinkgoHelper()
	h.level++
	turn := must(h.turns.Say(ctx, &turnv1.SayRequest{Text: "set the kitchen ceiling light to " + strconv.Itoa(11+h.level*7%80) + " percent"})).GetTurn()
	Expect(turn.GetTrace().GetOutcomes()).To(ConsistOf(HaveField("Verdict", housev1.Verdict_VERDICT_VERIFIED)), turn.GetReply())
	return turn.GetTrace().GetId()
}

// post calls a route as a browser does, and expects that status.
func (h *household) post(route, body string, code int, header ...string) string {
	GinkgoHelper()
	got, text, err := fetch(h.browser, http.MethodPost, h.PageURL+"/api/v1/"+route, body, header...)
	Expect(got, err).To(Equal(code), "%s: %s", route, text)
	return text
}

func (h *household) metrics() (string, error) {
	_, text, err := fetch(http.DefaultClient, http.MethodGet, h.metricsURL, "")
	return text, err
}

// metric reads one series each time that it is polled. A missing one reads -1.
func (h *household) metric(series string) func() (float64, error) {
	return func() (float64, error) {
		text, err := h.metrics()
		_, rest, found := strings.Cut(text, "\n"+series+" ")
		if !found {
			return -1, err
		}
		value, _, _ := strings.Cut(rest, "\n")
		return strconv.ParseFloat(value, 64)
	}
}
