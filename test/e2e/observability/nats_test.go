//go:build e2e

package observability_test

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protojson"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
)

const natsPassword = "quillwort and moss"

// natsServer is a real one with JetStream, TLS and one account.
type natsServer struct {
	address, authority, authorityFile, config string
	command                                   *exec.Cmd
}

func startNATS() *natsServer {
	dir := GinkgoT().TempDir()
	// The standard library's test certificate is for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	s := &natsServer{address: freeAddress(), authority: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))}
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))})
	s.authorityFile = write(filepath.Join(dir, "tls.crt"), s.authority)
	s.config = write(filepath.Join(dir, "nats.conf"), fmt.Sprintf(
		"listen: %q\njetstream {store_dir: %q}\nauthorization {user: nova, password: %q}\ntls {cert_file: %q, key_file: %q, timeout: 30}\n",
		s.address, dir, natsPassword, s.authorityFile, write(filepath.Join(dir, "tls.key"), string(key))))
	s.start()
	DeferCleanup(func() { kill(s.command) })
	return s
}

func (s *natsServer) start() { s.command = launch("/usr/sbin/nats-server", "-c", s.config) }

func (s *natsServer) signal(signal syscall.Signal) {
	GinkgoHelper()
	Expect(s.command.Process.Signal(signal)).To(Succeed())
}

// declareIn gives a household the sink, with more of its fields.
func (s *natsServer) declareIn(h *household, more string) {
	h.secret("nats/password", natsPassword+"\r\n")
	h.secret("nats/ca", s.authority)
	h.declare("Household", "home", fmt.Sprintf(
		`{nats: {url: "tls://%s", username: nova, passwordSecretRef: {name: nats, key: password}, authoritySecretRef: {name: nats, key: ca}, %s}}`, s.address, more))
}

func (s *natsServer) with(use func(jetstream.JetStream) error) error {
	conn, err := nats.Connect("tls://"+s.address, nats.UserInfo("nova", natsPassword), nats.RootCAs(s.authorityFile))
	if err != nil {
		return err
	}
	defer conn.Close()
	return use(must(jetstream.New(conn)))
}

// stored lists a stream's messages: an action by its request's id, and any other by its subject.
func (s *natsServer) stored(ctx context.Context, name string) func() ([]string, error) {
	return func() (all []string, err error) {
		err = s.with(func(streams jetstream.JetStream) error {
			stream, err := streams.Stream(ctx, name)
			for sequence := uint64(1); err == nil && sequence <= stream.CachedInfo().State.LastSeq; sequence++ {
				var message *jetstream.RawStreamMsg
				if message, err = stream.GetMsg(ctx, sequence); errors.Is(err, jetstream.ErrMsgNotFound) {
					err = nil
					continue
				} else if err != nil {
					return err
				}
				event := &eventv1.Event{}
				err = protojson.Unmarshal(message.Data, event)
				if id := event.GetData().GetAction().GetRequestId(); id != "" && strings.HasSuffix(message.Subject, ".action.finished") {
					all = append(all, id)
				} else {
					all = append(all, message.Subject)
				}
			}
			return err
		})
		return all, err
	}
}

// commands gives some, and returns a matcher for the event of each.
func (h *household) commands(ctx context.Context, count int) (events []any) {
	for range count {
		events = append(events, HavePrefix(h.command(ctx)))
	}
	return events
}

var _ = Describe("The NATS sink", func() {
	It("delivers each event once and in order, across restarts of the server and of Nova", func(ctx context.Context) {
		server, h := startNATS(), newHousehold()
		server.declareIn(h, "events: [action.finished]")
		h.start(ctx, "--no-speech")
		Eventually(h.metric("nova_nats_up")).Should(BeEquivalentTo(1))
		want := h.commands(ctx, 3)
		Eventually(server.stored(ctx, "NOVA")).Should(HaveExactElements(want...))

		server.signal(syscall.SIGINT)
		_ = server.command.Wait()
		want = append(want, h.commands(ctx, 3)...)
		Eventually(func() string { return h.Run(ctx, "status").Stdout }).Should(ContainSubstring("Events are not reaching NATS"))
		Expect(h.Stop()).To(Succeed())
		h.start(ctx, "--no-speech")
		want = append(want, h.commands(ctx, 3)...)

		server.start()
		Eventually(server.stored(ctx, "NOVA")).Should(HaveExactElements(want...))
		Eventually(func() string { return h.Run(ctx, "status").Stdout }).ShouldNot(ContainSubstring("NATS"))
	})

	It("says what a stream will not take, goes on, and never sends Home Assistant's token", func(ctx context.Context) {
		server, h := startNATS(), newHousehold()
		Eventually(server.with).WithArguments(func(streams jetstream.JetStream) error {
			_, err := streams.CreateStream(ctx, jetstream.StreamConfig{Name: "SMALL", Subjects: []string{"house.>"}, MaxMsgSize: 250})
			return err
		}).Should(Succeed())
		server.declareIn(h, "stream: SMALL, subjectPrefix: house, events: [action.*]")
		h.start(ctx, "--no-speech")
		Eventually(h.metric("nova_nats_up")).Should(BeEquivalentTo(1))
		h.commands(ctx, 2)
		Eventually(server.stored(ctx, "SMALL")).Should(HaveExactElements("house.events.lost", "house.events.lost"))
		Eventually(h.metric(`nova_queue_dropped_total{queue="nats"}`)).Should(BeEquivalentTo(2))

		h.declare("Household", "home", fmt.Sprintf(`{nats: {url: "tls://%s", username: nova, passwordSecretRef: {name: home-assistant, key: token}}}`, server.address))
		Eventually(h.Output).Should(ContainSubstring("its Secret is Home Assistant's token"))
		h.declare("Household", "home", "{}")
		Eventually(h.metric("nova_nats_up")).Should(BeEquivalentTo(-1))
	})
})

var _ = It("carries out commands while the collector, a scraper and NATS all hang", func(ctx context.Context) {
	held, release := make(chan struct{}, 1), make(chan struct{})
	hungCollector := serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		select {
		case held <- struct{}{}:
		default:
		}
		<-release
	}))
	defer close(release)
	server, h := startNATS(), newHousehold()
	server.declareIn(h, "events: [action.finished]")
	h.start(ctx, "--no-speech", "--otlp-endpoint", hungCollector)
	Eventually(h.metric("nova_nats_up")).Should(BeEquivalentTo(1))
	Eventually(held).Should(Receive())

	By("asking for more scrapes than a socket holds, and reading none")
	scraper := must(net.Dial("tcp", must(url.Parse(h.metricsURL)).Host))
	defer scraper.Close()
	Expect(scraper.(*net.TCPConn).SetReadBuffer(1)).To(Succeed())
	Expect(scraper.SetWriteDeadline(time.Now().Add(time.Minute))).To(Succeed())
	must(scraper.Write([]byte(strings.Repeat("GET /metrics HTTP/1.1\r\nHost: nova\r\n\r\n", 600))))
	server.signal(syscall.SIGSTOP)

	By("giving commands until their spans are dropped rather than waited for")
	var want []any
	Eventually(func() (float64, error) {
		want = append(want, h.commands(ctx, 30)...)
		return h.metric(`nova_queue_dropped_total{queue="spans"}`)()
	}).Should(BeNumerically(">", 0))

	By("waking NATS once Nova has given up on a message that it still holds, and so will get twice")
	Eventually(h.metric("nova_nats_up")).Should(BeEquivalentTo(0))
	want = append(want, h.commands(ctx, 1)...)
	server.signal(syscall.SIGCONT)
	Eventually(server.stored(ctx, "NOVA")).Should(HaveExactElements(want...))
	Expect(h.Stop()).To(Succeed())
})
