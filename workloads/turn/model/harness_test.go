package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// hang, as a chunk, keeps the stream open until the client leaves.
const hang = "<hang>"

// script is a server in memory, so that synctest's clock can run. It streams a chunk each pause.
type script struct {
	chunks []string
	pause  time.Duration
	hungUp chan struct{}
}

func streaming(chunks ...string) *script { return &script{chunks: chunks, hungUp: make(chan struct{})} }

func (s *script) RoundTrip(request *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	go func() {
		defer close(s.hungUp)
		defer writer.Close()
		for _, chunk := range s.chunks {
			wait := s.pause
			if chunk == hang {
				wait = time.Hour
			}
			select {
			case <-request.Context().Done():
				return
			case <-time.After(wait):
				writeChunk(writer, chunk)
			}
		}
		fmt.Fprint(writer, "data: [DONE]\n\n")
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: reader}, nil
}

func writeChunk(w io.Writer, chunk string) {
	content, _ := json.Marshal(chunk)
	fmt.Fprintf(w, ": ping\r\n\r\ndata: {\"choices\":[{\"delta\":{\"content\":%s}}]}\r\n\r\n", content)
}

func (s *script) client() *Client {
	client := New("")
	client.HTTP = &http.Client{Transport: s}
	return client
}

func (s *script) interpret(t *testing.T, text string) plan.Plan {
	return s.client().Interpret(t.Context(), inStudy(text))
}

const answerOpening = `{"say":"`

// answering streams an answer one character at a time, which splits it at every possible place.
func answering(text string) *script {
	quoted, _ := json.Marshal(text)
	return streaming(strings.Split(answerOpening+string(quoted[1:])+"}", "")...)
}

func spoken(p plan.Plan) string {
	if p.Problem != nil {
		return p.Problem.Detail
	}
	if p.Answer == nil {
		return ""
	}
	return strings.Join(slices.Collect(p.Answer), "|")
}

func device(id, name, zone string, capabilities ...*housev1.Capability) *housev1.Device {
	kind, _, _ := strings.Cut(id, ".")
	return &housev1.Device{Id: id, Name: name, Zone: zone, Kind: kind, Capabilities: capabilities, Available: true, Shown: true, Spoken: true}
}

var (
	power      = &housev1.Capability{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(true)}
	brightness = &housev1.Capability{Name: house.Brightness, Shape: housev1.Shape_SHAPE_RANGE, Max: 100, Unit: "%", Value: house.Number(40)}
)

func inStudy(text string) Request {
	hidden := device("light.safe", "Safe light", "study", power)
	hidden.Spoken = false
	nightLight := device("light.night", "Night light", "hall", power)
	nightLight.Excluded = true
	return Request{
		Text: text, Zone: "study", Now: time.Date(2027, 3, 11, 12, 0, 0, 0, time.UTC),
		House: house.New([]*housev1.Zone{{Id: "study", Name: "Study"}, {Id: "hall", Name: "Hall"}}, []*housev1.Device{
			device("light.desk", "Desk lamp", "study", power, brightness,
				&housev1.Capability{Name: house.Color, Shape: housev1.Shape_SHAPE_COLOR},
				&housev1.Capability{Name: house.Effect, Shape: housev1.Shape_SHAPE_CHOICE, Choices: []string{"Candle"}}),
			device("light.hall", "Ceiling", "hall", power), hidden, nightLight,
			device("switch.freezer", "Hall freezer", "hall", power),
			device("sensor.air", "Air", "study", &housev1.Capability{Name: house.Reading, Shape: housev1.Shape_SHAPE_READING}),
			device("scene.calm", "Calm", "", &housev1.Capability{Name: house.Activate, Shape: housev1.Shape_SHAPE_COMMAND}),
			device("todo.shop", "Shop", "", &housev1.Capability{Name: house.AddItem, Shape: housev1.Shape_SHAPE_COMMAND, TakesText: true}),
		}, &housev1.Link{Up: true}),
		Settings: &householdv1.Settings{
			Profile: &householdv1.Profile{AssistantName: "Juno", Style: "Dry and brief."},
			Engines: []*householdv1.Engine{{Role: "language", Active: true, Addresses: []string{"http://model.invalid/v1"}}},
		},
	}
}
