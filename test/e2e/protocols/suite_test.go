//go:build e2e

package protocols_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

func TestProtocols(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Protocols", Label("protocols"))
}

var (
	// nova has the demo house, and real speech. Person speaks to it.
	nova   *running
	person *hosted.Engine
	python string
)

var _ = BeforeSuite(func(ctx SpecContext) {
	nova = up(ctx, GinkgoT().TempDir())
	nova.declare("VoiceProfile", "default", `{followUpSeconds: 0, settings: {variation: "0"}}`)
	install := exec.CommandContext(ctx, "peers/install")
	install.Stderr = GinkgoWriter
	path, err := install.Output()
	Expect(err).NotTo(HaveOccurred())
	python = strings.TrimSpace(string(path))

	Expect(nova.AwaitSpeech(ctx)).To(Succeed())
	GinkgoT().Setenv("NOVA_BINARY", novaproc.Binary())
	host, err := hosted.NewHost(ctx, GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	person, err = host.Start(context.WithoutCancel(ctx), runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(person.Stop)
}, NodeTimeout(20*time.Minute))

type running struct {
	*novaproc.Nova
	home householdv1.HouseholdServiceClient
}

func up(ctx context.Context, dataDir string) *running {
	GinkgoHelper()
	started, err := novaproc.Start(ctx, dataDir, "--demo")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(started.Stop)
	conn, err := started.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(conn.Close)
	return &running{Nova: started, home: householdv1.NewHouseholdServiceClient(conn)}
}

func (r *running) write(path, content string) string {
	GinkgoHelper()
	path = filepath.Join(r.DataDir, path)
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

// declare adds an object until the end of the node's scope.
func (r *running) declare(kind, name, spec string) {
	GinkgoHelper()
	manifest := "{apiVersion: nova.home.arpa/v1, kind: " + kind + ", metadata: {name: " + name + "}, spec: " + spec + "}\n"
	DeferCleanup(os.RemoveAll, r.write(filepath.Join("manifests", kind+"-"+name+".yaml"), "---\n"+manifest))
}

// verdict is "Ready", or else the reason and the message.
func (r *running) verdict(ctx context.Context, kind, name string) func() (string, error) {
	return func() (string, error) {
		status, err := r.home.GetStatus(ctx, &householdv1.GetStatusRequest{})
		for _, verdict := range status.GetVerdicts() {
			if verdict.GetKind() != kind || verdict.GetName() != name {
				continue
			}
			if verdict.GetReady() {
				return "Ready", nil
			}
			return verdict.GetReason() + ": " + verdict.GetMessage(), nil
		}
		return "no verdict in " + status.String(), err
	}
}

func (r *running) say(ctx context.Context, args ...string) *turnv1.Turn {
	GinkgoHelper()
	turn := &turnv1.Turn{}
	Expect(r.Run(ctx, append([]string{"say", "--json"}, args...)...).Decode(turn)).To(Succeed())
	return turn
}

// hear is what Nova's recogniser makes of a sound file.
func (r *running) hear(ctx context.Context, file []byte) string {
	GinkgoHelper()
	return strings.ToLower(r.say(ctx, "--audio", r.write("sound", string(file))).GetHeard())
}

// speak is a person's words after a moment's quiet.
func speak(ctx context.Context, text string) []byte {
	GinkgoHelper()
	pcm, err := person.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"variation": "0"}})
	Expect(err).NotTo(HaveOccurred())
	return slices.Concat(make([]byte, 10*audio.FrameBytes), pcm)
}

// peer runs one of the programs in peers, until the end of the node's scope.
func peer(script string, args ...string) *gexec.Session {
	GinkgoHelper()
	session, err := gexec.Start(exec.Command(python, append([]string{"-u", filepath.Join("peers", script)}, args...)...), nil, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait() })
	return session
}
