package routine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	dims  = "Zone floor\n  lighting: {dimming: {}}"
	night = "2027-01-04 23:00"
	desk  = "light.desk"
)

func (h *household) switchLamp(id string, on bool) {
	h.byHand(id, house.Power, house.On(on))
	h.pass(5 * time.Second)
}

func (h *household) wantLamps(want ...string) {
	h.t.Helper()
	var got []string
	for _, lamp := range h.list().GetLamps() {
		got = append(got, lamp.GetName()+map[bool]string{true: " yielded", false: " follows"}[lamp.GetYielded()])
	}
	wantAll(h.t, got, want...)
}

func TestTheEveningDimsOnlyLampsThatAreOnInAFewSteps(t *testing.T) {
	inHousehold(t, london, noon, dims, func(_ *testing.T, h *household) {
		h.switchLamp(desk, true)
		h.until("21:02")
		h.crash("21:03")
		h.until("2027-01-05 09:00")
		var steps []string
		for level := 95; level >= 60; level -= 5 {
			steps = append(steps, fmt.Sprint(desk, " brightness ", level))
		}
		// The morning brightens nothing until the lamp next comes on.
		h.wantSent(steps...)
		h.switchLamp(desk, false)
		h.switchLamp(desk, true)
		h.wantSent(desk + " brightness 100")
		h.wantLamps("Desk follows")
	})
}

func TestALampUnderTheCeilingIsLeftAlone(t *testing.T) {
	inHousehold(t, london, night, dims, func(_ *testing.T, h *household) {
		h.byHand(desk, house.Brightness, house.Number(20))
		h.until("2027-01-05 12:00")
		h.wantSent()
	})
}

func TestALampYieldsToAPersonUntilItIsSwitchedOff(t *testing.T) {
	for name, set := range map[string]func(*household){
		"at the lamp":  func(h *household) { h.switchLamp(desk, true); h.byHand(desk, house.Brightness, house.Number(90)) },
		"through Nova": func(h *household) { h.switchLamp(desk, true); h.speak(desk, house.Brightness, house.Number(90)) },
		"to what it already was": func(h *household) {
			h.switchLamp(desk, true)
			h.speak(desk, house.Brightness, house.Number(100))
		},
		"as it comes on": func(h *household) { h.speak(desk, house.Brightness, house.Number(100)) },
		"as an app brings it on": func(h *household) {
			h.switchLamp(desk, true)
			h.switchLamp(desk, false)
			h.alter(desk, house.Brightness, house.Number(85), housev1.Cause_CAUSE_USER)
		},
		"by small turns of a dial": func(h *household) {
			h.switchLamp(desk, true)
			for level := 99.0; level > 90; level-- {
				h.byHand(desk, house.Brightness, house.Number(level))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, london, "2027-01-04 19:00", dims, func(_ *testing.T, h *household) {
				set(h)
				h.take(&h.sent)
				h.until("21:00")
				h.crash("21:01")
				h.byHand(desk, "available", house.On(false))
				h.pass(time.Minute)
				h.byHand(desk, "available", house.On(true))
				h.until("23:00")
				h.wantSent()
				h.wantLamps("Desk yielded")
				h.switchLamp(desk, false)
				h.speak(desk, house.Power, house.On(true))
				h.pass(5 * time.Second)
				h.wantSent(desk+" power on", desk+" brightness 60")
				h.wantLamps("Desk follows")
			})
		})
	}
}

func TestTurningALampBackUpJustAfterItDimsIsRespected(t *testing.T) {
	inHousehold(t, london, night, dims, func(_ *testing.T, h *household) {
		h.switchLamp(desk, true)
		h.byHand(desk, house.Brightness, house.Number(100))
		h.pass(time.Hour)
		h.wantSent(desk + " brightness 60")
		h.wantLamps("Desk yielded")
	})
}

func TestALampSwitchedOffWhileACallIsOutEndsUpOff(t *testing.T) {
	for name, c := range map[string]struct {
		off  func(*household)
		want []string
	}{
		"at the lamp":  {func(h *household) { h.byHand(desk, house.Power, house.On(false)) }, nil},
		"through Nova": {func(h *household) { h.speak(desk, house.Power, house.On(false)) }, []string{desk + " power off"}},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, london, night, dims, func(_ *testing.T, h *household) {
				h.intercept(func(command string) {
					if strings.Contains(command, house.Brightness) {
						time.Sleep(time.Second)
					}
				})
				h.byHand(desk, house.Power, house.On(true))
				h.pass(2500 * time.Millisecond)
				c.off(h)
				h.pass(time.Hour)
				h.wantSent(slices.Concat([]string{desk + " brightness 60"}, c.want, []string{desk + " power off"})...)
				h.wantLamps()
			})
		})
	}
}

func TestALampThatIsBeingSwitchedOffIsNotTouched(t *testing.T) {
	inHousehold(t, london, "2027-01-04 20:09", dims, func(_ *testing.T, h *household) {
		h.switchLamp(desk, true)
		h.pass(time.Until(h.at("20:10")) - time.Second)
		h.intercept(func(string) { time.Sleep(3 * time.Second) })
		h.speak(desk, house.Power, house.On(false))
		h.pass(time.Hour)
		h.wantSent(desk + " power off")
	})
}

func TestTheNearestPolicyHoldsAndExclusionsAreHonoured(t *testing.T) {
	for manifests, want := range map[string][]string{
		"\nZone nursery\n  excluded: true\nDevice light.shelf\n  excluded: true":                       {"desk brightness 60", "sofa brightness 60"},
		"\nZone nursery\n  lighting: {dimming: {nightPercent: 10}}\nZone lounge\n  lighting: {}":       {"cot brightness 10", "desk brightness 60"},
		"\nZone lounge\n  lighting: {white: {}, except: [light.sofa]}\nZone study\n  lighting: {}":     {"cot brightness 60", "shelf color_temperature 2200"},
		"\nZone lounge\n  lighting: {dimming: {}, only: [light.sofa]}\nZone nursery\n  excluded: true": {"desk brightness 60", "sofa brightness 60"},
	} {
		inHousehold(t, london, night, dims+manifests, func(t *testing.T, h *household) {
			for _, lamp := range []string{"cot", "desk", "shelf", "sofa"} {
				h.switchLamp("light."+lamp, true)
			}
			wantAll(t, []string{strings.ReplaceAll(strings.Join(h.take(&h.sent), ", "), "light.", "")}, strings.Join(want, ", "))
		})
	}
}

func TestALampFollowsTheDayGentlyThroughAClockChange(t *testing.T) {
	inHousehold(t, sydney, "2027-10-01 12:00", "Zone study\n  lighting: {dimming: {}, white: {}}", func(t *testing.T, h *household) {
		shines := func() [2]float64 {
			h.lock.Lock()
			defer h.lock.Unlock()
			return h.levels[desk]
		}
		for day := h.at("12:00"); day.Day() < 5; day = day.AddDate(0, 0, 1) {
			h.pass(time.Until(day))
			h.switchLamp(desk, true)
			byDay := shines()
			h.until("20:01")
			atEight := shines()[0]
			h.until("22:01")
			if byNight, sent := shines(), h.take(&h.sent); byDay != [2]float64{100, 3000} || atEight != 100 || byNight != [2]float64{60, 2200} || len(sent) > 18 {
				t.Fatalf("on %s it shone %v by day, %v%% at eight and %v by night, after %q", day.Format(time.DateOnly), byDay, atEight, byNight, sent)
			}
			h.switchLamp(desk, false)
		}
	})
}
