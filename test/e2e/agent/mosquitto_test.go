//go:build e2e

package agent_test

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	paho "github.com/eclipse/paho.mqtt.golang"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const username, password = "nova", "moss and fern"

// mosquitto is a real broker with one account, a plain port and one with TLS.
type mosquitto struct {
	plain, secure, authority, config string
	command                          *exec.Cmd
}

func startMosquitto() *mosquitto {
	dir := GinkgoT().TempDir()
	plain, secure := must(net.Listen("tcp", "127.0.0.1:0")), must(net.Listen("tcp", "127.0.0.1:0"))
	m := &mosquitto{plain: plain.Addr().String(), secure: secure.Addr().String()}
	// The standard library's test certificate is for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	m.authority = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))})
	passwords := filepath.Join(dir, "passwords")
	Expect(exec.Command("mosquitto_passwd", "-b", "-c", passwords, username, password).Run()).To(Succeed(), "install the package mosquitto")
	// Started by root, it would otherwise become a user that cannot read these files.
	m.config = write(filepath.Join(dir, "mosquitto.conf"), fmt.Sprintf(
		"user root\npassword_file %s\nlistener %d 127.0.0.1\nlistener %d 127.0.0.1\ncertfile %s\nkeyfile %s\n", passwords,
		plain.Addr().(*net.TCPAddr).Port, secure.Addr().(*net.TCPAddr).Port, write(filepath.Join(dir, "tls.crt"), m.authority), write(filepath.Join(dir, "tls.key"), string(key))))
	Expect(plain.Close()).To(Succeed())
	Expect(secure.Close()).To(Succeed())
	m.start()
	DeferCleanup(m.stop)
	return m
}

func (m *mosquitto) start() {
	m.command = exec.Command("/usr/sbin/mosquitto", "-c", m.config)
	m.command.Stdout, m.command.Stderr = GinkgoWriter, GinkgoWriter
	m.command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	Expect(m.command.Start()).To(Succeed())
}

func (m *mosquitto) stop() {
	_ = m.command.Process.Kill() // It may have been stopped already.
	_ = m.command.Wait()
}

// terrarium plays the firmware of the sample's device.
type terrarium struct {
	client paho.Client

	mu       sync.Mutex
	fogger   string
	state    map[string]any
	commands []string
}

func newTerrarium() *terrarium {
	return &terrarium{fogger: "OFF", state: map[string]any{"mist": map[string]any{"level": 20}, "biome": "wet", "tank": 1.5}}
}

func await(token paho.Token) error {
	token.Wait()
	return token.Error()
}

func (t *terrarium) connect(broker *mosquitto) {
	GinkgoHelper()
	options := paho.NewClientOptions().AddBroker("tcp://" + broker.plain).SetUsername(username).SetPassword(password).SetAutoReconnect(false)
	t.client = paho.NewClient(options)
	Eventually(func() error { return await(t.client.Connect()) }).Should(Succeed())
	DeferCleanup(t.client.Disconnect, uint(0))
	Expect(await(t.client.SubscribeMultiple(map[string]byte{"terrarium/set": 1, "terrarium/fogger/set": 1}, t.obey))).To(Succeed())
	t.report(t.client)
	t.publish("terrarium/status", "online")
}

func (t *terrarium) publish(topic, payload string) {
	GinkgoHelper()
	Expect(await(t.client.Publish(topic, 1, true, payload))).To(Succeed())
}

func (t *terrarium) obey(client paho.Client, message paho.Message) {
	t.mu.Lock()
	t.commands = append(t.commands, string(message.Payload()))
	var changes map[string]any
	if strings.Contains(message.Topic(), "fogger") {
		t.fogger = string(message.Payload())
	} else if json.Unmarshal(message.Payload(), &changes) == nil {
		maps.Copy(t.state, changes)
	}
	t.mu.Unlock()
	t.report(client)
}

func (t *terrarium) report(client paho.Client) {
	t.mu.Lock()
	defer t.mu.Unlock()
	state, _ := json.Marshal(t.state)
	client.Publish("terrarium/fogger", 0, true, t.fogger)
	client.Publish("terrarium/state", 0, true, state)
}

func (t *terrarium) told() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.commands)
}
