package hass_test

import (
	"net/http/httptest"
	"testing"

	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/home/hass/hasstest"
)

func TestSimulatedHouseMeetsTheContract(t *testing.T) {
	for _, clause := range hasstest.Contract {
		t.Run(clause.Name, func(t *testing.T) {
			t.Parallel()
			home := simhouse.Demo()
			for i := range home.Entities {
				home.Entities[i].TravelSeconds /= 100
			}
			sim := simhouse.New(home)
			server := httptest.NewServer(sim)
			t.Cleanup(server.Close)
			clause.Check(t, &hasstest.House{
				URL: server.URL, AdminToken: sim.Token(), UserToken: sim.UserToken(),
				Lamp: "light.kitchen_ceiling", Plug: "switch.coffee_maker", Group: "light.sofa_lamps", Garage: "cover.garage_door",
				Scene: "scene.movie_night", List: "todo.shopping_list", Thermostat: "climate.thermostat", Player: "media_player.kitchen_speaker",
				SetPlugReachable: func(reachable bool) { sim.SetReachable("switch.coffee_maker", reachable) },
				Stop:             sim.Stop, Start: sim.Start,
			})
		})
	}
}
