//go:build e2e

package protocols_test

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"nova.home.arpa/nova/workloads/turn/esphome/esphometest"
	"nova.home.arpa/nova/workloads/turn/esphome/native"
)

func startDevice() *esphometest.Device {
	GinkgoHelper()
	device, err := esphometest.Start(esphometest.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(device.Close)
	return device
}

// definitions flattens a file to each field's number, label and type, and each constant's value.
func definitions(file *descriptorpb.FileDescriptorProto) map[string]any {
	all := map[string]any{}
	for _, message := range file.GetMessageType() {
		for _, field := range message.GetField() {
			all[message.GetName()+"."+field.GetName()] = [...]any{field.GetNumber(), field.GetLabel(), field.GetType(), strings.TrimPrefix(field.GetTypeName(), ".esphome")}
		}
	}
	for _, enum := range file.GetEnumType() {
		for _, value := range enum.GetValue() {
			all[enum.GetName()+"."+value.GetName()] = value.GetNumber()
		}
	}
	return all
}

var _ = Describe("ESPHome's own client", func() {
	It("defines every message, field and flag as Nova does", func() {
		session := peer("esphome_definitions.py")
		Eventually(session).Should(gexec.Exit(0))
		var printed struct {
			File           []byte
			Numbers, Flags map[string]int
		}
		Expect(json.Unmarshal(session.Out.Contents(), &printed)).To(Succeed())
		var file descriptorpb.FileDescriptorProto
		Expect(proto.Unmarshal(printed.File, &file)).To(Succeed())

		theirs, ours := definitions(&file), definitions(protodesc.ToFileDescriptorProto(native.File_esphome_proto))
		Expect(ours).To(HaveKey("VoiceAssistantAudio.data"))
		for name, definition := range ours {
			Expect(theirs[name]).To(Equal(definition), name)
		}
		for number, message := range native.Messages {
			name := string(proto.MessageName(message).Name())
			Expect(printed.Numbers[name]).To(BeEquivalentTo(number), name)
		}
		Expect(theirs["VoiceAssistantSubscribeFlag.VOICE_ASSISTANT_SUBSCRIBE_API_AUDIO"]).To(BeEquivalentTo(native.SubscribeAPIAudio))
		Expect(printed.Flags).To(And(
			HaveKeyWithValue("VoiceAssistantFeature.VOICE_ASSISTANT", native.FeatureVoice),
			HaveKeyWithValue("VoiceAssistantFeature.API_AUDIO", native.FeatureAPIAudio),
			HaveKeyWithValue("VoiceAssistantFeature.ANNOUNCE", native.FeatureAnnounce),
			HaveKeyWithValue("VoiceAssistantCommandFlag.USE_WAKE_WORD", native.RequestServerWakeWord)))
	})

	It("holds a conversation with the simulated device", func() {
		sounds := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "a sound") }))
		DeferCleanup(sounds.Close)
		device := startDevice()
		host, port, _ := net.SplitHostPort(device.Address)
		session := peer("esphome_client.py", host, port, device.Key, sounds.URL)
		Eventually(session).Should(gbytes.Say("wrong key refused\nfeatures 21\nformat mp3 44100 2 0\nformat flac 48000 1 1\nwake words 1\n"))
		device.Wake([]byte("a request"))
		Eventually(session).Should(gexec.Exit(0))
		Expect(session).To(gbytes.Say("heard a request\nreplied True\nlistening again\nannounced True\n"))
		Expect(device.Sounds).To(Receive(HaveField("File", BeEquivalentTo("a sound"))))
		Expect(device.Sounds).To(Receive(HaveField("Announcement", "Tea")))
	})
})

var _ = Describe("An ESPHome device", func() {
	It("is called once its key is there, answers in its own room, and rings a timer", func(ctx SpecContext) {
		device := startDevice()
		nova.declare("Satellite", "voice", "{zone: study, esphome: {address: '"+device.Address+"', encryptionKeySecretRef: {name: voice, key: key}}}")
		Eventually(nova.verdict(ctx, "Satellite", "voice")).Should(HavePrefix("KeyMissing"))
		nova.write("secrets/voice/key", device.Key)
		Eventually(nova.verdict(ctx, "Satellite", "voice")).Should(Equal("Ready"))

		nova.say(ctx, "turn off the study lights")
		device.Wake(speak(ctx, "Turn on the lights."))
		var reply esphometest.Sound
		Eventually(device.Sounds).Should(Receive(&reply))
		Expect(nova.say(ctx, "are the study lights on").GetReply()).To(HavePrefix("Yes"))
		Expect(nova.hear(ctx, reply.File)).To(MatchRegexp(`\bon\b`))
		// Nova reads FLAC with the library that writes it, so another decoder must agree.
		decoded, err := exec.CommandContext(ctx, "ffmpeg", "-err_detect", "crccheck+explode", "-xerror", "-i", nova.write("reply.flac", string(reply.File)), "-f", "null", "-").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", decoded)
		Expect(string(decoded)).To(ContainSubstring("flac, 48000 Hz, mono, s16"))

		Eventually(device.Idle).Should(BeTrue())
		nova.say(ctx, "--zone", "study", "set a tea timer for one second")
		Eventually(device.Sounds).Should(Receive(HaveField("Announcement", ContainSubstring("tea"))))
		Expect(nova.say(ctx, "stop").GetReply()).To(Equal("Stopped."))
		Eventually(device.Idle).Should(BeTrue())
	})
})
