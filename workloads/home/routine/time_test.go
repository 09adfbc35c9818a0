package routine_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"nova.home.arpa/nova/internal/house"
)

// timesOf lists when something was said.
func (h *household) timesOf(words, layout string) (times []string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	for i, said := range h.said {
		if said == ": "+words {
			times = append(times, h.saidAt[i].Format(layout))
		}
	}
	return times
}

func TestAYearOfClockChangesNeitherSkipsNorDoublesARun(t *testing.T) {
	// Each time of night is one that the place's clocks skip in spring, or repeat in autumn, or both.
	for _, c := range []struct {
		place      place
		at, jumped string
	}{
		{london, "01:30", "2027-03-28 02:00"},
		{sydney, "02:30", "2027-10-03 03:00"},
		{place{"America/Santiago", -33.45, -70.67}, "00:00", "2027-09-05 01:00"},
	} {
		t.Run(c.place.zone, func(t *testing.T) {
			inHousehold(t, c.place, "2026-12-31 23:00", `
Routine night
  triggers: [{time: {at: "`+c.at+`"}}]
  steps: [{announce: {text: night}}]
Routine dusk
  triggers: [{sun: {event: sunset, offsetMinutes: -30}}]
  steps: [{announce: {text: dusk}}]`, func(t *testing.T, h *household) {
				h.until("2027-12-31 23:00")
				var days, nights []string
				for day := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == 2027; day = day.AddDate(0, 0, 1) {
					date := day.Format(time.DateOnly)
					days, nights = append(days, date), append(nights, date+" "+c.at)
					if date == c.jumped[:len(date)] {
						nights[len(nights)-1] = c.jumped
					}
				}
				wantAll(t, h.timesOf("night", "2006-01-02 15:04"), nights...)
				wantAll(t, h.timesOf("dusk", time.DateOnly), days...)
			})
		})
	}
}

func TestWeekdaysAtSevenStaySoAcrossTheSpringChange(t *testing.T) {
	inHousehold(t, newYork, "2027-03-11 00:00", `
Routine wake
  triggers: [{time: {at: "7:00", days: [monday, tuesday, wednesday, thursday, friday]}}]
  steps: [{announce: {text: up}}]`, func(t *testing.T, h *household) {
		h.until("2027-03-16 23:59")
		wantAll(t, h.timesOf("up", "Mon 15:04"), "Thu 07:00", "Fri 07:00", "Mon 07:00", "Tue 07:00")
	})
}

func TestARestartInTheRepeatedHourDoesNotRunItAgain(t *testing.T) {
	inHousehold(t, newYork, "2027-11-07 00:00", `
Routine night
  catchUpMinutes: 180
  triggers: [{time: {at: "01:30"}}]
  steps: [{announce: {text: night}}]`, func(t *testing.T, h *household) {
		h.pass(2*time.Hour + 10*time.Minute)
		h.stop()
		h.boot(true)
		h.until("12:00")
		wantAll(t, h.timesOf("night", "15:04 MST"), "01:30 EDT")
	})
}

const sunsets = `
Routine dusk
  triggers: [{sun: {event: sunset}}]
  conditions: [{sun: down}]
  steps: [{announce: {text: dusk}}]
Routine lit
  conditions: [{sun: up}]
  steps: [{announce: {text: lit}}]`

func TestTheSunSetsWhenItDoesInLondon(t *testing.T) {
	inHousehold(t, london, "2027-06-21 12:00", sunsets, func(t *testing.T, h *household) {
		h.until("23:00")
		if got := h.timesOf("dusk", "15:04"); len(got) != 1 || got[0] < "21:19" || got[0] > "21:23" {
			t.Errorf("the midsummer sun set at %q, want about 21:21", got)
		}
	})
}

func TestTheMidnightSunNeverSets(t *testing.T) {
	inHousehold(t, place{"Europe/Oslo", 69.65, 18.96}, "2027-06-01 00:30", sunsets, func(t *testing.T, h *household) {
		h.start("lit")
		h.wantSaid(": lit")
		next := h.list().GetRoutines()[0].GetNextRunAt().AsTime()
		if next.Before(h.at("2027-07-23 00:00")) || next.After(h.at("2027-07-30 00:00")) {
			t.Fatalf("the next sunset in Tromsø is %s, want one in late July", next)
		}
		h.pass(time.Until(next) - time.Second)
		h.wantSaid()
		h.pass(time.Second)
		h.wantSaid(": dusk")
	})
}

const wake = `
Routine wake
  triggers: [{time: {at: "07:00"}}]
  steps: [{set: {device: light.desk, capability: power, value: true}}]`

func TestATimeMissedWhileDownRunsOnlyIfItIsRecent(t *testing.T) {
	inHousehold(t, london, "2027-01-04 06:00", wake, func(_ *testing.T, h *household) {
		h.crash("2027-01-07 07:14")
		h.wantSent("light.desk power on")
		h.byHand("light.desk", house.Power, house.On(false))
		h.crash("2027-01-08 07:16")
		h.wantSent()
		h.wantRun("wake", "SKIPPED: Nova was not running at its time")
		h.until("2027-01-09 07:00")
		h.wantSent("light.desk power on")
	})
}

func TestANewOrUnpausedRoutineDoesNotCatchUp(t *testing.T) {
	inHousehold(t, london, "2027-01-04 06:00", wake, func(_ *testing.T, h *household) {
		h.configure(wake + "\n  paused: true")
		h.until("07:01")
		h.configure(wake)
		h.until("12:00")
		h.wantSent()
		h.wantRun("wake", "")
	})
}

func TestAfterAPowerCutARoutineWaitsForHomeAssistant(t *testing.T) {
	inHousehold(t, london, "2027-01-04 06:00", wake+`
Routine air
  triggers: [{time: {at: "07:00"}}]
  conditions: [{state: {device: binary-sensor.window, is: closed}}]
  steps: [{announce: {text: stuffy}}]`, func(_ *testing.T, h *household) {
		h.stop()
		h.until("07:01")
		h.boot(false)
		h.until("07:04")
		h.wantSaid()
		h.connect()
		h.wantSent("light.desk power on")
		h.wantSaid(": stuffy")

		h.link.State.Lost(errors.New("it is away"))
		h.until("2027-01-05 07:20")
		h.wantRun("wake", "FAILED failed: Home Assistant is not connected")
		h.wantRun("air", "SKIPPED: Home Assistant was away, so its conditions could not be read")
	})
}

func TestConditionsOnTheClockDecideTheNextRun(t *testing.T) {
	inHousehold(t, london, "2027-01-04 12:00", `
Routine late
  triggers: [{time: {at: "21:00"}}, {time: {at: "01:00"}}]
  conditions: [{time: {from: "22:00", until: "06:00"}}, {days: [saturday]}]
  steps: [{announce: {text: late}}]`, func(t *testing.T, h *household) {
		if got := h.list().GetRoutines()[0].GetNextRunAt().AsTime(); !got.Equal(h.at("2027-01-09 01:00")) {
			t.Errorf("the next run is %s, want Saturday at 01:00", got)
		}
		h.until("2027-01-10 22:00")
		if got := h.timesOf("late", "Mon 15:04"); !slices.Equal(got, []string{"Sat 01:00"}) {
			t.Errorf("it ran at %q, want only Saturday at 01:00", got)
		}
		h.wantRun("late", "SKIPPED: it runs only between 22:00 and 06:00")
	})
}
