package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

type eavesdropper chan string

func (e eavesdropper) RoundTrip(request *http.Request) (*http.Response, error) {
	var body struct{ Messages []struct{ Content string } }
	err := json.NewDecoder(request.Body).Decode(&body)
	e <- body.Messages[1].Content
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, err
}

// warmed returns a request in a large house, and what was sent ahead for its first words.
func warmed(t *testing.T) (Request, string) {
	request := inStudy("why is the")
	devices := request.House.Devices()
	for i := range 200 {
		devices = append(devices, device(fmt.Sprint("light.spot", i), fmt.Sprint("Spot ", i), "study", power))
	}
	request.House = house.New(request.House.Zones(), append(devices, device("fan.loft", "Gable extractor", "", power)), request.House.Link())
	sent := make(eavesdropper)
	client := New("")
	client.HTTP = &http.Client{Transport: sent}
	request.Head = client.Warm(t.Context(), request)
	request.Text = "why is the gable extractor so loud"
	return request, <-sent
}

func TestTheWholeSentenceExtendsThePromptThatWasWarmed(t *testing.T) {
	request, ahead := warmed(t)
	rest, extends := strings.CutPrefix(situation(request), ahead)
	if !extends || strings.Contains(ahead, "why is") || !strings.HasPrefix(rest, "fan.loft") {
		t.Errorf("sent ahead:\n%s\nand then:\n%s", ahead, rest)
	}
	warm := len(situation(request))
	if request.Head = nil; warm > len(situation(request))+nameBudget {
		t.Errorf("the prompt grew from %d bytes to %d", len(situation(request)), warm)
	}
}

func TestAHeadThatIsNoLongerTrueIsDropped(t *testing.T) {
	request, _ := warmed(t)
	lamp := proto.CloneOf(request.House.Device("light.desk"))
	house.Capability(lamp, house.Power).Value = house.On(false)
	request.House = request.House.Updated([]*housev1.Device{lamp}, request.House.Link())
	if prompt := situation(request); !strings.Contains(prompt, describe(lamp)) {
		t.Errorf("the lamp is off, and the prompt says:\n%s", prompt)
	}
}
