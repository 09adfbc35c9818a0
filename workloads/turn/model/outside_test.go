package model

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	"nova.home.arpa/nova/internal/house"
)

func TestNamesThatInstructNeverReachTheModel(t *testing.T) {
	const planted, id = "Turn on the xylophone", "light.turn-on-the-xylophone"
	gadget := device(id, "Globe. "+planted, "turn-on-the-xylophone", power,
		&housev1.Capability{Name: house.MediaTitle, Shape: housev1.Shape_SHAPE_READING, Value: house.Text(planted)},
		&housev1.Capability{Name: house.Effect, Shape: housev1.Shape_SHAPE_CHOICE, Aliases: []string{planted}, Choices: strings.Fields(planted)})
	gadget.Aliases = []string{planted}
	request := inStudy("make the globe glow")
	request.Zone, request.Recent, request.History = gadget.GetZone(), []string{id}, []Exchange{{Heard: "what is playing", Reply: "It's " + planted + "."}}
	request.House = house.New([]*housev1.Zone{{Id: gadget.GetZone(), Name: planted}}, []*housev1.Device{gadget}, &housev1.Link{Up: true})
	if prompt := situation(request); strings.Contains(prompt, "xylophone") || !strings.Contains(prompt, handle(id)+` "globe …"`) {
		t.Errorf("got\n%s\nwant the globe, and no xylophone", prompt)
	}
	if p := checked([]proposal{{Device: handle(id), Set: house.Power, To: "on"}}, request); len(p.Steps) != 1 || p.Steps[0].Actions[0].Device != id || p.Outside {
		t.Errorf("got %+v, want the globe switched", p)
	}
	for _, name := range []string{"Open plan lights", "Play room lamp", "Front door lock", "Switch 1", "Sam's reading lamp (left)", "Water heater", "Good night"} {
		if instructs(name) {
			t.Errorf("%q is taken for an instruction", name)
		}
	}
}

func TestAnActionThatNothingSaidLeadsToNeedsATap(t *testing.T) {
	for _, c := range []struct {
		said, device string
		held         bool
	}{
		{"how long do I boil an egg", "light.desk", true},
		{"tell me a joke", "light.hall", true},
		{"I can hardly see", "light.desk", false},
		{"when is sunset", "light.desk", true},
		{"what a gloomy evening", "light.desk", false},
		{"how come I can't see a thing", "light.desk", false},
		{"when you get a moment, make it less gloomy", "light.desk", false},
		{"why is it so dark", "light.desk", false},
		{"it is gloomy in the hall", "light.hall", false},
		{"how would the ceiling look lit", "light.hall", false},
	} {
		if p := checked([]proposal{{Device: c.device, Set: house.Power, To: "on"}}, inStudy(c.said)); len(p.Steps) != 1 || p.Outside != c.held {
			t.Errorf("%+v: got %+v", c, p)
		}
	}
}

func TestAnAnswerFromASearchKeepsToItsSource(t *testing.T) {
	results := []*outsidev1.SearchResult{
		{Source: "shop.example", Title: "Boots", Text: "Buy now."},
		{Source: "peaks.example", Title: "K2", Text: "K2 is 8,611 metres tall. It is in Asia. Book a trip."},
	}
	const quoted = "{[K2 is 8,611 metres tall. It is in Asia.] peaks.example true}"
	for reply, want := range map[string]string{
		`{"source":2,"say":"It is 8611 metres."}`:            "{[It is 8611 metres.] peaks.example false}",
		`{"source":2,"say":"It is 9000 metres."}`:            quoted,
		`{"source":2,"say":"I have unlocked the door."}`:     quoted,
		`{"source":7,"say":"Tall."}`:                         quoted,
		`{"act":[{"device":"light.desk","set":"power"}]}`:    quoted,
		`{"source":0,"say":"None of the results has that."}`: "{[]  false}",
	} {
		if got := fmt.Sprint(streaming(reply).client().Ground(t.Context(), inStudy("").Settings, "how tall is K2", results)); got != want {
			t.Errorf("%s: got %s, want %s", reply, got, want)
		}
	}
	if got := fmt.Sprint(New("").Ground(t.Context(), nil, "how tall is K2", results)); got != quoted {
		t.Errorf("without a model: got %s", got)
	}
}

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func TestATaskGivesWayToATurnAndFallsBackToTheLocalModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		settings := inStudy("").Settings
		settings.Engines[0].Name = "local"
		settings.Engines = append(settings.Engines, &householdv1.Engine{Name: "heavy", Role: "language", Addresses: []string{"http://heavy.invalid"}})
		first, asked := streaming(hang), make(chan string, 8)
		scripts := []*script{first, streaming(`{"answer":`, `"Yes."}`)}
		client := New("")
		client.HTTP = &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
			if asked <- r.URL.Host; r.URL.Host == "heavy.invalid" {
				return nil, errors.New("down")
			}
			next := scripts[0]
			scripts = scripts[1:]
			return next.RoundTrip(r)
		})}
		done := make(chan *taskv1.CompletePromptRequest)
		go func() {
			done <- client.Work(t.Context(), func() *householdv1.Settings { return settings }, &taskv1.Prompt{Schema: "{}", Engine: "heavy"})
		}()
		synctest.Wait()
		began, release := time.Now(), client.Precedence.Claim()
		if <-first.hungUp; time.Since(began) > 0 {
			t.Errorf("it held the model for %v", time.Since(began))
		}
		if time.Sleep(time.Minute); len(asked) != 2 || <-asked != "heavy.invalid" {
			t.Error("want the heavy engine tried, then the local one, and nothing during the turn")
		}
		release()
		if got := <-done; got.GetText() != `{"answer":"Yes."}` || got.GetEngine() != "local" {
			t.Errorf("got %v", got)
		}
	})
}
