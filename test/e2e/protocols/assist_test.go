//go:build e2e

package protocols_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/test/e2e/realhass"
)

// serveWyoming has Nova serve until the end of the node's scope, and returns the port.
func serveWyoming() int {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	address := listener.Addr().(*net.TCPAddr)
	Expect(listener.Close()).To(Succeed())
	nova.declare("Household", "home", fmt.Sprintf("{wyomingServer: {port: %d, allowFrom: [127.0.0.1], zone: kitchen}}", address.Port))
	Eventually(func() error {
		conn, err := net.DialTCP("tcp", nil, address)
		if err != nil {
			return err
		}
		return conn.Close()
	}).Should(Succeed())
	return address.Port
}

// The house is Nova's demo house, so nothing but Nova can have changed it.
var _ = Describe("A real Home Assistant that calls Nova over Wyoming", Ordered, ContinueOnFailure, func() {
	var hass *realhass.Instance

	request := func(ctx context.Context, method, path string, body []byte, headers ...string) []byte {
		GinkgoHelper()
		request, err := http.NewRequestWithContext(ctx, method, hass.URL+path, bytes.NewReader(body))
		Expect(err).NotTo(HaveOccurred())
		request.Header.Set("Authorization", "Bearer "+hass.Token)
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			request.Header.Set(name, value)
		}
		response, err := http.DefaultClient.Do(request)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		Expect(err).NotTo(HaveOccurred())
		Expect(response.StatusCode).To(Equal(http.StatusOK), "%s: %s", path, answer)
		return answer
	}
	post := func(ctx context.Context, path string, fields realhass.Fields) (answer realhass.Fields) {
		GinkgoHelper()
		body, err := json.Marshal(fields)
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Unmarshal(request(ctx, http.MethodPost, path, body), &answer)).To(Succeed())
		return answer
	}
	converse := func(ctx context.Context, text string, more ...string) realhass.Fields {
		GinkgoHelper()
		fields := realhass.Fields{"text": text, "agent_id": "conversation.nova"}
		for _, entityID := range more {
			fields["satellite_id"] = entityID
		}
		return post(ctx, "/api/conversation/process", fields)
	}
	responds := func(kind string) OmegaMatcher {
		return HaveKeyWithValue("response", HaveKeyWithValue("response_type", kind))
	}

	BeforeAll(func(ctx SpecContext) {
		var err error
		hass, err = realhass.Start(ctx, GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(hass.Stop)
		Expect(hass.Integrate(ctx, "wyoming", realhass.Fields{"host": "127.0.0.1", "port": serveWyoming()})).NotTo(BeEmpty())
		for _, entityID := range []string{"conversation.nova", "stt.nova", "tts.nova"} {
			Eventually(hass.State).WithArguments(ctx, entityID).ShouldNot(BeZero())
		}
	}, NodeTimeout(20*time.Minute))

	It("has it as a conversation agent, in the Household's zone or its satellite's", func(ctx SpecContext) {
		nova.say(ctx, "turn off all the lights")
		Expect(converse(ctx, "turn on the lights")).To(And(responds("action_done"), HaveKeyWithValue("continue_conversation", false)))
		Expect(nova.say(ctx, "are the kitchen lights on").GetReply()).To(HavePrefix("Yes"))
		Expect(nova.say(ctx, "are the study lights on").GetReply()).To(HavePrefix("No"))
		// Any entity in the study will do for a satellite there.
		converse(ctx, "turn on the lights", "light.desk_lamp")
		Expect(nova.say(ctx, "are the study lights on").GetReply()).To(HavePrefix("Yes"))
		Expect(converse(ctx, "colourless green ideas")).To(responds("error"))
	})

	It("is told to listen again after a question", func(ctx SpecContext) {
		Expect(converse(ctx, "set a timer")).To(HaveKeyWithValue("continue_conversation", true))
		Expect(converse(ctx, "two hours")).To(And(responds("action_done"), HaveKeyWithValue("continue_conversation", false)))
	})

	It("has only a guest's rights", func(ctx SpecContext) {
		converse(ctx, "unlock the front door")
		turns, err := nova.home.ListTurns(ctx, &householdv1.ListTurnsRequest{Limit: 1})
		Expect(err).NotTo(HaveOccurred())
		trace := turns.GetTurns()[0].GetTrace()
		Expect(trace.GetPrincipal()).To(Equal("Wyoming caller"))
		Expect(trace.GetOutcomes()).To(ConsistOf(HaveField("Verdict", housev1.Verdict_VERDICT_NEEDS_APPROVAL)))
		Expect(nova.say(ctx, "is the front door locked").GetReply()).To(HavePrefix("Yes"))
	})

	It("recognises speech through it", func(ctx SpecContext) {
		answer := request(ctx, http.MethodPost, "/api/stt/stt.nova", speak(ctx, "Turn on the kitchen lights."),
			"X-Speech-Content: format=wav; codec=pcm; sample_rate=16000; bit_rate=16; channel=1; language=en")
		Expect(strings.ToLower(string(answer))).To(ContainSubstring("turn on the kitchen lights"))
	})

	It("speaks through it", func(ctx SpecContext) {
		sound := post(ctx, "/api/tts_get_url", realhass.Fields{"engine_id": "tts.nova", "message": "What time is it?", "options": realhass.Fields{"preferred_format": "flac"}})
		Expect(nova.hear(ctx, request(ctx, http.MethodGet, fmt.Sprint(sound["path"]), nil))).To(ContainSubstring("what time is it"))
	})
})
