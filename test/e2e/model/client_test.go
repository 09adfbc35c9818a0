//go:build e2e

package model_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/model"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// generation is all that the server sent for one request.
type generation struct {
	text             string
	cached, computed int
}

// tap edits requests on their way to the server. With a generation to fill in, it reads each reply
// to its end before the client sees it.
type tap struct {
	edit       map[string]any
	generation *generation
	answered   func()
}

func (t tap) RoundTrip(request *http.Request) (*http.Response, error) {
	var body map[string]json.RawMessage
	Expect(json.NewDecoder(request.Body).Decode(&body)).To(Succeed())
	for key, value := range t.edit {
		body[key], _ = json.Marshal(value)
	}
	edited, _ := json.Marshal(body)
	request = request.Clone(request.Context())
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(edited)), int64(len(edited))
	response, err := model.New("").HTTP.Transport.RoundTrip(request)
	if t.answered != nil {
		t.answered()
	}
	if err != nil || t.generation == nil {
		return response, err
	}

	stream, err := io.ReadAll(response.Body)
	response.Body.Close()
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(stream))
	for line := range bytes.Lines(stream) {
		var event struct {
			Choices []struct {
				Delta struct{ Content string }
			}
			Timings struct {
				Cached   int `json:"cache_n"`
				Computed int `json:"prompt_n"`
			}
		}
		if json.Unmarshal(bytes.TrimPrefix(line, []byte("data: ")), &event) == nil && len(event.Choices) > 0 {
			*t.generation = generation{t.generation.text + event.Choices[0].Delta.Content, event.Timings.Cached, event.Timings.Computed}
		}
	}
	return response, nil
}

func freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func get(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func houseOf(lamps int) *house.House {
	var zones []*housev1.Zone
	var devices []*housev1.Device
	for i := range lamps {
		if i%10 == 0 {
			zones = append(zones, &housev1.Zone{Id: fmt.Sprint("room-", i/10), Name: fmt.Sprint("Room ", i/10)})
		}
		devices = append(devices, &housev1.Device{
			Id: fmt.Sprint("light.lamp-", i), Name: fmt.Sprint("Lamp ", i), Zone: zones[i/10].GetId(), Kind: house.KindLight,
			Available: true, Shown: true, Spoken: true,
			Capabilities: []*housev1.Capability{{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(i%2 == 0)}},
		})
	}
	return house.New(zones, devices, &housev1.Link{Up: true})
}

var _ = Describe("The language tier on llama-server", Ordered, ContinueOnFailure, func() {
	var server string

	BeforeAll(func() {
		port := freePort()
		session, err := gexec.Start(exec.Command("llama-server", "--model", modelFile, "--host", "127.0.0.1", "--port", port,
			"--ctx-size", "4096", "--parallel", "1", "--cache-ram", "0", "--threads", "1"), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { session.Kill().Wait(time.Minute) })
		server = "http://127.0.0.1:" + port
		Eventually(get).WithArguments(server + "/health").Should(ContainSubstring(`"ok"`))
	})

	request := func(text string) model.Request {
		return model.Request{Text: text, Zone: "room-0", Now: time.Date(2027, 3, 11, 19, 0, 0, 0, time.UTC), House: houseOf(2), Settings: &householdv1.Settings{
			Engines: []*householdv1.Engine{{Role: "language", Active: true, Addresses: []string{server + "/v1"}}},
		}}
	}
	interpret := func(ctx context.Context, request model.Request, through tap, deadline time.Duration) plan.Plan {
		client := model.New("")
		client.Deadline, client.HTTP = deadline, &http.Client{Transport: through}
		return client.Interpret(ctx, request)
	}
	const patient = 5 * time.Minute
	// endless makes the server generate for minutes, unless it is stopped.
	endless := map[string]any{"response_format": map[string]string{"type": "text"}, "ignore_eos": true, "max_tokens": 3000}
	expectServerToStop := func() {
		Eventually(get).WithArguments(server + "/slots").WithTimeout(20 * time.Second).Should(ContainSubstring(`"is_processing":false`))
	}

	It("gets a reply that keeps to the schema, and computes the instructions only once", func(ctx SpecContext) {
		var generations [2]generation
		for i, text := range []string{"what is the capital of France", "it is too dark in here"} {
			asked := request(text)
			asked.House = houseOf(i + 1)
			result := interpret(ctx, asked, tap{generation: &generations[i]}, patient)
			GinkgoWriter.Printf("%+v gave: %s\n", generations[i], result.Summary())

			var reply struct {
				Act []struct {
					Device, Set, To, In string
					After               int
				}
				Say    *string
				Ignore bool
			}
			decoder := json.NewDecoder(strings.NewReader(generations[i].text))
			decoder.DisallowUnknownFields()
			Expect(decoder.Decode(&reply)).To(Succeed())
			Expect([]bool{len(reply.Act) > 0, reply.Say != nil, reply.Ignore}).To(ConsistOf(true, false, false))
			Expect(len(reply.Act)).To(BeNumerically("<=", plan.MaxSteps))
			Expect(result.Tier).To(Equal(plan.TierModel))
			Expect(result.Understood()).To(BeTrue())
		}
		Expect(generations[1].cached).To(BeNumerically(">", 4*generations[1].computed))
	})

	It("speaks an answer from a real token stream", func(ctx SpecContext) {
		grammar := `root ::= "{\"say\":\"**Bins** go out Tuesday 🗑️. Caf\\u00e9 next.\"}"`
		result := interpret(ctx, request("when is bin day"), tap{edit: map[string]any{"response_format": map[string]string{"type": "text"}, "grammar": grammar}}, patient)
		Expect(result.Problem).To(BeNil())
		Expect(slices.Collect(result.Answer)).To(Equal([]string{"Bins go out Tuesday.", "Café next."}))
	})

	It("says that a reply cut off by the token limit made no sense", func(ctx SpecContext) {
		result := interpret(ctx, request("tell me a story"), tap{edit: map[string]any{"max_tokens": 2}}, patient)
		Expect(result.Problem).To(HaveField("Detail", ContainSubstring("no sense")))
	})

	It("stops the server when the turn is cancelled", func(ctx SpecContext) {
		turn, cancel := context.WithCancel(ctx)
		defer cancel()
		result := interpret(turn, request("tell me a story"), tap{edit: endless, answered: func() {
			Eventually(get).WithArguments(server + "/slots").Should(ContainSubstring(`"is_processing":true`))
			cancel()
		}}, patient)
		Expect(result.Steps).To(BeEmpty())
		expectServerToStop()
	})

	It("gives up at the deadline, and stops the server", func(ctx SpecContext) {
		result := interpret(ctx, request("tell me a story"), tap{edit: endless, generation: &generation{}}, 500*time.Millisecond)
		Expect(result.Problem).To(HaveField("Detail", ContainSubstring("too long")))
		expectServerToStop()
	})

	It("fits the longest turn in a house of 5,000 entities into 4,096 tokens", func(ctx SpecContext) {
		prose := strings.Repeat("and could you tell me how that would work out for us ", 40)[:2000]
		longest := request(prose)
		longest.House, longest.Goal, longest.Settings.Profile = houseOf(5000), prose, &householdv1.Profile{Style: prose}
		longest.History = slices.Repeat([]model.Exchange{{Heard: prose[:100], Reply: prose[:100]}}, 50)

		// The server counts a prompt on this route without computing it.
		client := model.New("")
		var tokens struct{ Tokens []int }
		client.HTTP = &http.Client{Transport: transport(func(chat *http.Request) (*http.Response, error) {
			var templated struct{ Prompt string }
			post(server+"/apply-template", chat.Body, &templated)
			content, _ := json.Marshal(map[string]string{"content": templated.Prompt})
			post(server+"/tokenize", bytes.NewReader(content), &tokens)
			return nil, io.EOF
		})}
		client.Interpret(ctx, longest)
		GinkgoWriter.Println(len(tokens.Tokens), "tokens")
		const replyTokens = 320
		Expect(len(tokens.Tokens)).To(BeNumerically("~", 2048, 2048-replyTokens))
	})
})

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) { return t(request) }

func post(url string, body io.Reader, result any) {
	response, err := http.Post(url, "application/json", body)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	Expect(json.NewDecoder(response.Body).Decode(result)).To(Succeed())
}
