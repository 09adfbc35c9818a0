package simhouse_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"nova.home.arpa/nova/internal/simhouse"
)

// Most of the house's behaviour is tested by the contract in workloads/home/hass/hasstest.

type object = map[string]any

// converse logs in, and returns a function that sends a request and gives the error code of its answer.
func converse(t *testing.T, house *simhouse.House, token string) func(object) any {
	server := httptest.NewServer(house)
	t.Cleanup(server.Close)
	socket, _, err := websocket.Dial(t.Context(), server.URL+"/api/websocket", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	ask := func(request object) any {
		var answer struct{ Error object }
		if request != nil {
			err = wsjson.Write(t.Context(), socket, request)
		}
		if err == nil {
			err = wsjson.Read(t.Context(), socket, &answer)
		}
		if err != nil {
			t.Fatal(err)
		}
		return answer.Error["code"]
	}
	ask(nil)
	ask(object{"type": "auth", "access_token": token})
	return ask
}

func call(id int, service, entityID string) object {
	domain, service, _ := strings.Cut(service, ".")
	return object{"id": id, "type": "call_service", "domain": domain, "service": service, "target": object{"entity_id": entityID}}
}

func TestBadRequestsGetHomeAssistantsCodes(t *testing.T) {
	house := simhouse.New(simhouse.Demo())
	ask := converse(t, house, house.UserToken())
	for _, c := range []struct {
		request object
		want    any
	}{
		{object{"id": 1, "type": "get_config"}, nil},
		{object{"id": 1, "type": "get_config"}, "id_reuse"},
		{object{"id": 2, "type": "dance"}, "unknown_command"},
		{object{"id": 3, "type": "homeassistant/expose_entity/list"}, "unauthorized"},
		{call(4, "light.dance", "light.patio"), "not_found"},
		{call(5, "fan.set_percentage", "fan.extractor"), "service_validation_error"},
		{call(6, "fan.set_percentage", "fan.bedroom"), "invalid_format"},
		{call(7, "light.turn_on", "light.missing"), nil},
	} {
		if got := ask(c.request); got != c.want {
			t.Errorf("%v: got %v, want %v", c.request, got, c.want)
		}
	}
}

func TestGroupsAndScenesReachMembersThatListen(t *testing.T) {
	house := simhouse.New(simhouse.Demo())
	ask := converse(t, house, house.Token())
	lamps := func() string {
		states := house.States()
		return states["light.floor_lamp"].State + " " + states["light.reading_lamp"].State + " " + states["light.sofa_lamps"].State
	}
	step := func(request object, want string) {
		t.Helper()
		if code := ask(request); code != nil || lamps() != want {
			t.Errorf("%v: got %v and %q, want %q", request, code, lamps(), want)
		}
	}
	step(call(1, "light.turn_off", "light.sofa_lamps"), "off off off")
	step(call(2, "scene.turn_on", "scene.movie_night"), "on off on")
	house.SetDeaf("light.floor_lamp", true)
	step(call(3, "light.turn_off", "light.sofa_lamps"), "on off on")
}

func TestASetUpIsMergedOverALoadedHome(t *testing.T) {
	path := filepath.Join(t.TempDir(), "home.json")
	const saved = "\ufeff{\r\n" + `"entities": [{"entity_id": "fan.loft", "area": null, "state": "on", "attributes": {"percentage": 10, "supported_features": 1}}]}`
	if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	home, err := simhouse.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	fan := simhouse.New(home.With(map[string]simhouse.State{"fan.loft": {Attributes: object{"percentage": 70}}})).States()["fan.loft"]
	if fan.State != "on" || fan.Attributes["percentage"] != 70.0 || fan.Attributes["supported_features"] != 1.0 {
		t.Errorf("got %v, want it on at 70 with its features", fan)
	}
	if got := home.Entities[0].Attributes["percentage"]; got != 10.0 {
		t.Errorf("the loaded home was changed to %v", got)
	}
}

func TestGeneratedHousesHaveDistinctEntities(t *testing.T) {
	for _, size := range []int{1, 500} {
		if got := len(simhouse.New(simhouse.Generated(size)).States()); got != size {
			t.Errorf("got %d entities, want %d", got, size)
		}
	}
}
