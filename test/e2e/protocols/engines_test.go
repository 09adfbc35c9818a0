//go:build e2e

package protocols_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

// upWith starts another Nova, whose only speech engines are these external ones.
func upWith(ctx context.Context, recognition, synthesis, profile string) *running {
	GinkgoHelper()
	other := &running{Nova: &novaproc.Nova{DataDir: GinkgoT().TempDir()}}
	other.write("secrets/speech/key", "sesame")
	other.declare("InferenceEngine", "ears", "{role: recognition, external: "+recognition+"}")
	other.declare("TTSEngine", "mouth", "{external: "+synthesis+"}")
	other.declare("VoiceProfile", "default", profile)
	other = up(ctx, other.DataDir)
	Expect(other.AwaitSpeech(ctx)).To(Succeed())
	return other
}

// ask says a recording, and returns the turn and its sound.
func (r *running) ask(ctx context.Context, pcm []byte) (*turnv1.Turn, []byte) {
	GinkgoHelper()
	path := filepath.Join(r.DataDir, "reply.wav")
	turn := r.say(ctx, "--audio", r.write("request.wav", string(audio.WAV(pcm, audio.Rate))), "--reply", path)
	reply, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return turn, reply
}

var _ = Describe("External speech engines", func() {
	It("may be a server made of the wyoming package", func(ctx SpecContext) {
		speech := speak(ctx, "Good morning.")
		server := peer("wyoming_engine.py", "What time is it?", nova.write("speech.wav", string(audio.WAV(speech, audio.Rate))))
		engine := "{protocol: wyoming, address: '" + addressOf(server) + "'"
		other := upWith(ctx, engine+", model: tiny}", engine+"}", "{voice: alba}")
		Eventually(other.verdict(ctx, "VoiceProfile", "default")).Should(Equal("Ready"))

		turn, reply := other.ask(ctx, speech)
		Expect(turn.GetHeard()).To(Equal("What time is it?"))
		Eventually(server).Should(gbytes.Say(`(?s)transcribe tiny en Nova\n.*heard [01]\.\d s\n.*synthesize alba .+\n`))
		Expect(bytes.HasSuffix(reply, speech)).To(BeTrue(), "the reply is not the server's speech")

		server.Kill()
		Eventually(other.verdict(ctx, "TTSEngine", "mouth")).Should(HavePrefix("NotAnswering"))
	}, SpecTimeout(5*time.Minute))

	It("may be real models behind Wyoming, for a device that waits to be told that the sentence is over", func(ctx SpecContext) {
		engine := fmt.Sprintf("{protocol: wyoming, address: '127.0.0.1:%d'}", serveWyoming())
		other, device := upWith(ctx, engine, engine, "{}"), startDevice()
		other.write("secrets/voice/key", device.Key)
		other.declare("Satellite", "voice", "{zone: study, esphome: {address: '"+device.Address+"', encryptionKeySecretRef: {name: voice, key: key}}}")
		Eventually(other.verdict(ctx, "Satellite", "voice")).Should(Equal("Ready"))

		other.say(ctx, "turn off the study lights")
		device.Wake(speak(ctx, "Turn on the lights."))
		Eventually(device.Sounds).Should(Receive(HaveField("File", Not(BeEmpty()))))
		Expect(other.say(ctx, "are the study lights on").GetReply()).To(HavePrefix("Yes"))
	}, SpecTimeout(5*time.Minute))

	It("may be a server with OpenAI's audio routes and a key", func(ctx SpecContext) {
		speech := speak(ctx, "Good morning.")
		routes, asked := http.NewServeMux(), gbytes.NewBuffer()
		routes.HandleFunc("GET /v1/models", func(http.ResponseWriter, *http.Request) {})
		routes.HandleFunc("POST /v1/audio/transcriptions", func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintln(asked, r.Header.Get("Authorization"), r.FormValue("model"))
			_ = json.NewEncoder(w).Encode(map[string]string{"text": "What time is it?"})
		})
		routes.HandleFunc("POST /v1/audio/speech", func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(asked, r.Body)
			_, _ = w.Write(audio.WAV(speech, 24000))
		})
		server := httptest.NewServer(routes)
		DeferCleanup(server.Close)
		engine := "{protocol: openai, address: '" + server.URL + "/v1', apiKeySecretRef: {name: speech, key: key}, model: "
		other := upWith(ctx, engine+"small}", engine+"kokoro}", `{voice: bella, settings: {speed: "1.25"}}`)
		Eventually(other.verdict(ctx, "VoiceProfile", "default")).Should(Equal("Ready"))

		turn, reply := other.ask(ctx, speech)
		Expect(turn.GetHeard()).To(Equal("What time is it?"))
		Expect(asked).To(gbytes.Say(`(?s)Bearer sesame small\n.*"model":"kokoro".*"speed":1.25,"voice":"bella"`))
		Expect(bytes.HasSuffix(reply, speech)).To(BeTrue(), "the reply is not the server's speech")
	}, SpecTimeout(5*time.Minute))
})
