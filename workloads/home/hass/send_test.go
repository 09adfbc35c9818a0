package hass_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/hass/hasstest"
)

func set(entityID, capability string, value *housev1.Value) hass.Command {
	return hass.Command{EntityID: entityID, Capability: capability, Value: value}
}

func TestCommandsShareServiceCalls(t *testing.T) {
	const bedside, cooler, speaker = "light.bedside_lamp", "climate.study_air_conditioner", "media_player.kitchen_speaker"
	on, half := house.On(true), house.Number(50)
	for name, c := range map[string]struct {
		commands []hass.Command
		want     []string
	}{
		"lamps together": {
			[]hass.Command{set(deskLamp, house.Power, on), set(bedside, house.Power, on), set("light.patio", house.Power, on)},
			[]string{"turn_on [light.desk_lamp light.bedside_lamp light.patio] map[]"},
		},
		"power, brightness and colour together": {
			[]hass.Command{set(bedside, house.Power, on), set(bedside, house.Brightness, half), set(bedside, house.Color, house.RGB(255, 0, 0))},
			[]string{"turn_on [light.bedside_lamp] map[brightness:128 rgb_color:[255 0 0]]"},
		},
		"one lamp's opposites in order": {
			[]hass.Command{set(bedside, house.Power, on), set(bedside, house.Power, house.On(false)), set(bedside, house.Brightness, half)},
			[]string{"turn_on [light.bedside_lamp] map[]", "turn_off [light.bedside_lamp] map[]", "turn_on [light.bedside_lamp] map[brightness:128]"},
		},
		"one end of a range keeps the other": {
			[]hass.Command{set(cooler, house.TargetTemperatureLow, house.Number(18))},
			[]string{"set_temperature [climate.study_air_conditioner] map[target_temp_high:25 target_temp_low:18]"},
		},
		"both ends of a range together": {
			[]hass.Command{set(cooler, house.TargetTemperatureLow, house.Number(26)), set(cooler, house.TargetTemperatureHigh, house.Number(28))},
			[]string{"set_temperature [climate.study_air_conditioner] map[target_temp_high:28 target_temp_low:26]"},
		},
		"two skips are two": {
			[]hass.Command{set(speaker, house.Next, nil), set(speaker, house.Next, nil)},
			slices.Repeat([]string{"media_next_track [media_player.kitchen_speaker] map[]"}, 2),
		},
		"two items are two": {
			[]hass.Command{set("todo.shopping_list", house.AddItem, house.Text("Tea")), set("todo.shopping_list", house.AddItem, house.Text("Jam"))},
			[]string{"add_item [todo.shopping_list] map[item:Tea]", "add_item [todo.shopping_list] map[item:Jam]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			withDemo(t, func(t *testing.T, sim *simhouse.House, w *hasstest.Watcher) {
				if err := errors.Join(w.Send(t.Context(), c.commands)...); err != nil {
					t.Fatal(err)
				}
				var got []string
				for _, call := range sim.Calls() {
					got = append(got, fmt.Sprint(call.Service, " ", call.EntityIDs, " ", call.Data))
				}
				if !slices.Equal(got, c.want) {
					t.Errorf("got %q, want %q", got, c.want)
				}
			})
		})
	}
}

func fate(err error) string {
	_, refused := errors.AsType[*hass.RefusedError](err)
	switch {
	case err == nil:
		return "taken"
	case refused:
		return "refused"
	case errors.Is(err, hass.ErrNotSent):
		return "not sent"
	}
	return "unknown"
}

func TestEachCommandLearnsItsFate(t *testing.T) {
	one := []hass.Command{set(deskLamp, house.Power, house.On(false))}
	two := append(slices.Clone(one), set("light.patio", house.Power, house.On(false)))
	for name, c := range map[string]struct {
		mishap   func(*simhouse.House)
		timeout  time.Duration
		commands []hass.Command
		want     string
		calls    int
	}{
		"a bad command spares the rest": {func(*simhouse.House) {}, time.Second, append(slices.Clone(one), set("light.gone", house.Power, house.On(true))), "[taken refused]", 1},
		"a failure":                     {func(h *simhouse.House) { h.FailNext("no") }, time.Second, one, "[refused]", 1},
		"a failure among several":       {func(h *simhouse.House) { h.FailNext("no") }, time.Second, two, "[unknown unknown]", 1},
		"a late answer":                 {func(h *simhouse.House) { h.SetLatency(5 * time.Second) }, time.Second, one, "[unknown]", 1},
		"a restart in between":          {func(h *simhouse.House) { h.OnCall(func(simhouse.Call) { h.Restart() }) }, time.Second, one, "[unknown]", 1},
		"no time left":                  {func(*simhouse.House) {}, 0, one, "[not sent]", 0},
	} {
		t.Run(name, func(t *testing.T) {
			withDemo(t, func(t *testing.T, sim *simhouse.House, w *hasstest.Watcher) {
				c.mishap(sim)
				ctx, cancel := context.WithTimeout(t.Context(), c.timeout)
				defer cancel()
				var fates []string
				for _, err := range w.Send(ctx, c.commands) {
					fates = append(fates, fate(err))
				}
				time.Sleep(time.Minute)
				w.CatchUp(t)
				if got := fmt.Sprint(fates); got != c.want || len(sim.Calls()) != c.calls {
					t.Errorf("got %s after %d calls, want %s after %d", got, len(sim.Calls()), c.want, c.calls)
				}
			})
		})
	}
}

func TestASlowBlindMovesAndStops(t *testing.T) {
	withDemo(t, func(t *testing.T, _ *simhouse.House, w *hasstest.Watcher) {
		const blind = "cover.living_room_blind"
		closing := w.Do(blind, house.Open, house.On(false))
		time.Sleep(5 * time.Second)
		moving := w.Device(blind).GetMoving()
		stopping := w.Do(blind, house.Stop, nil)
		time.Sleep(time.Minute)
		position := house.Capability(w.Device(blind), house.Position).GetValue().GetNumber()
		if err := errors.Join(closing, stopping); err != nil || !moving || w.Device(blind).GetMoving() || position != 60 {
			t.Errorf("got %v, moving %v, then %v; want it to move, then rest at 60", err, moving, w.Device(blind))
		}
	})
}
