package parse

import (
	"slices"
	"strings"
	"testing"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// runCottage is the cottage with routines, a preset, the weather, and the loft's temperature held by Nova.
var runCottage = func() *house.House {
	routine := func(name, called string, phrases ...string) *housev1.Device {
		device := deviceOf("routine."+name, called, "", plan.KindRoutine, commandOf(house.Activate, false), commandOf(house.Stop, false))
		device.Aliases, device.Spoken = phrases, len(phrases) > 0
		return device
	}
	climate := func(id, name, sort string) *housev1.Device {
		return deviceOf(id, name, "loft", sort, toggleOf(house.Power, true), choiceOf(house.Mode, "heat", "cool"),
			rangeOf(house.TargetTemperature, "°C", 19, 7, 30, 0.5), readingOf(house.Temperature, house.Number(18)))
	}
	own := climate("held", "Loft Thermostat", "climate/zone")
	own.EntityId = house.OwnPrefix + "held"
	base := cottage()
	base.Zone("snug").Presets = []*housev1.Preset{{Name: "Evening", Settings: []*housev1.Setting{{Kind: house.KindLight, Capability: house.Brightness, Value: house.Number(30)}}}}
	return house.New(base.Zones(), append(slices.Clone(base.Devices()),
		own, climate("unit", "Air Conditioner", "climate"), routine("bedtime", "Bedtime"), routine("morning", "Morning routine"),
		routine("film", "Film night", "let's watch a film", "I'm going to turn in", "lights off"),
		deviceOf("sky", "Forecast Home", "", house.KindWeather, readingOf(house.Condition, house.Text("sunny")), readingOf(house.Temperature, house.Number(9))),
	), &housev1.Link{Up: true})
}()

var runParser = New(language.English())

// meant writes what the words mean where home has all that they could need.
func meant(text, zone string, memory Memory) string {
	p := runParser.Parse(Input{Text: text, House: runCottage, Zone: zone, Now: tuesdayNoon, Memory: memory}).Plan
	if p.Rather != nil {
		return writtenStep(*p.Rather)
	}
	return written(p)
}

func (m meanings) checkIn(t *testing.T, zone string, memory Memory) {
	t.Helper()
	for want, texts := range m {
		for text := range strings.SplitSeq(texts, "|") {
			if got := meant(strings.TrimSpace(text), zone, memory); got != want {
				t.Errorf("%q\n got %s\nwant %s", strings.TrimSpace(text), got, want)
			}
		}
	}
}

func TestRemindersAreMade(t *testing.T) {
	meanings{
		"remind put the bins out 03-09 07:00 FREQ=WEEKLY;BYDAY=TU": `remind me to put the bins out every Tuesday at seven | every tuesday at 7 remind me to put the bins out
			| remind me at 7 am on Tuesdays to put the bins out | set a weekly reminder to put the bins out on Tuesday at seven`,
		"remind mow 03-06 10:00 FREQ=WEEKLY;INTERVAL=2;BYDAY=SA":        "remind me to mow every other week on Saturday at ten | remind me to mow every second saturday at 10 | remind me fortnightly on saturday at ten to mow",
		"remind pay rent 04-01 09:00 FREQ=MONTHLY;BYMONTHDAY=1":         "remind me to pay rent on the first of the month at nine | remind me monthly on the 1st at 9 to pay rent",
		"remind pay rent 03-31 09:00 FREQ=MONTHLY;BYMONTHDAY=-1":        "remind me to pay rent on the last day of every month at 9",
		"remind vote 03-11 08:00 FREQ=MONTHLY;BYDAY=2TH":                "remind me to vote on the second Thursday of each month at eight",
		"remind ring Jo 03-03 09:00":                                    "remind me to ring Jo on 3 March at nine | remind me on March 3rd at 9 to ring Jo | remind me tomorrow to ring Jo at 9 | remind me to ring Jo at nine in the morning",
		"remind ring Jo 03-21 14:30":                                    "remind me to ring Jo on the twenty first at half two | remind me to ring Jo on Sunday the 21st of March at 2:30 pm",
		"remind ring Jo 03-12 15:00":                                    "remind me to ring Jo on Friday next week at three",
		"remind sign the school trip form 03-02 20:00":                  "can you remind me to sign the school trip form tonight at eight",
		"remind ring Jo 03-11 10:00":                                    "remind me a week on Thursday at ten to ring Jo | remind me to ring Jo at ten a week on Thursday",
		"remind ring Jo 03-10 10:00":                                    "remind me to ring Jo a week tomorrow at ten",
		"remind ring Jo 03-02 16:50":                                    "remind me at ten to five to ring Jo | set a reminder to ring Jo for 4:50 pm",
		"remind ring Jo 03-03 00:00":                                    "remind me to ring Jo at midnight | remind me to ring Jo at 12 tonight",
		"remind ring Jo 03-04 12:00":                                    "remind me to ring Jo in two days | remind me to ring Jo the day after tomorrow at noon",
		"remind ring Jo 06-09 09:00 FREQ=YEARLY;BYMONTH=6;BYMONTHDAY=9": "remind me to ring Jo every year on June 9 at 9 am",
		"remind put the oven on 20m0s":                                  "remind me to put the oven on in twenty minutes | 20 minutes from now, remind me to put the oven on",
		"remind bring the washing in 03-02 17:00":                       "remind me to bring the washing in at five",
		"remind take 2 tablets 4h0m0s FREQ=HOURLY;INTERVAL=4":           "remind me to take 2 tablets every four hours",
		"remind turn off the arc lamp and lock up 03-02 22:00":          "remind me at ten to turn off the arc lamp and lock up",
		"remind the parents evening 03-18 17:00":                        "remind me about the parents evening on the 18th at 5 pm",
		"remind ring Jo about the party 03-03 17:00":                    "remind me to ring Jo at 5 tomorrow about the party",
		"remind say thank you 03-02 15:00":                              "remind me at three to say thank you",
		"remind stretch 03-02 15:00 in loft":                            "remind me in the loft at three to stretch",
		"arc.power=off; remind stretch 5m0s":                            "turn off the arc lamp and remind me to stretch in five minutes",
		"ask when":                                                      "remind me to buy a cake for Friday | remind me to turn off the arc lamp | remind me to mow next week",
		"ask time":                                                      "remind me to mow every other week | remind me to ring Jo on 3 March | remind me tonight to lock up",
		"ask subject":                                                   "set a reminder | remind me tomorrow at nine",
		"cannot no_such_date":                                           "remind me to ring Jo on the 31st of February at nine",
		"cannot bygone":                                                 "remind me to ring Jo today at 9 am",
		"":                                                              "remind me what the capital of Peru is | that reminds me of the loft | you remind me of my aunt | I must remind Jo to ring at five | remind me at 8 and at 9 to ring Jo",
	}.checkIn(t, "snug", Memory{})
}

func TestAReminderIsCompletedOrCorrectedInConversation(t *testing.T) {
	asked := func(text string) Memory { return Memory{Ask: inSnug(text, false).Plan.Ask} }
	meanings{
		"remind mow 03-02 17:00": "five | at five | 5 pm", "remind mow 10m0s": "in ten minutes | ten minutes", "ask time": "tomorrow", "dismiss": "never mind",
		"remind mow 03-03 09:00 FREQ=DAILY": "every morning at nine", "arc.power=off": "turn off the arc lamp",
	}.checkIn(t, "snug", asked("remind me to mow"))
	meanings{"remind turn off the arc lamp 03-03 09:00": "turn off the arc lamp | to turn off the arc lamp"}.checkIn(t, "snug", asked("remind me tomorrow at nine"))
	meanings{
		"undo; remind mow 03-05 19:00": "no, 7 pm | no, in the evening", "undo; remind mow 03-05 08:00": "no, at eight | make it eight", "undo; remind mow 03-06 07:00": "actually, Saturday",
		"reminder cancel #7": "cancel it | delete that reminder", "snooze #7 5m0s": "add five minutes",
	}.checkIn(t, "snug", Memory{Reminder: "7", Words: "remind me to mow on Friday at seven"})
}

func TestRemindersAreChanged(t *testing.T) {
	meanings{
		"reminder complete":          "done | all done | mark it as done | I did it",
		"reminder complete the bins": "mark the bins as done | check off the bins | I've done the bins",
		"snooze":                     "snooze | remind me later | snooze the reminder",
		"snooze 10m0s":               "remind me again in ten minutes | snooze for ten minutes | remind me in ten minutes | ten more minutes",
		"snooze bins 6h0m0s":         "snooze the bins reminder until six",
		"":                           "I haven't fed the cat, tick it off",
		"reminder cancel mow":        "cancel the reminder to mow | delete my mow reminder",
		"reminder cancel_all":        "clear all of my reminders",
	}.checkIn(t, "snug", Memory{})
}

func TestRoutinesAndPresets(t *testing.T) {
	meanings{
		"routine.film.activate":                "Let's watch a film | I'm going to turn in | lights off, please | run the film night routine | start film night",
		"routine start bedtime":                "run the bedtime routine | start bedtime",
		"routine start morning":                "start the morning routine",
		"routine cancel film":                  "stop the film night routine | turn off the film night routine | switch off film night | turn the film night routine off",
		"routine cancel_all":                   "stop the routine",
		"cannot no_routine":                    "run the picnic routine",
		"arc.brightness=30 wall.brightness=30": "set the snug to evening | set the lights to evening | evening preset",
	}.checkIn(t, "snug", Memory{})
}

func TestAZonesOwnThermostatAnswersForItsEquipment(t *testing.T) {
	meanings{
		"held.target_temperature=21": "set the loft to 21 degrees | set the heating to 21 | thermostat to 21 | set the loft to 21 | keep the loft at 21",
		"held.target_temperature=20": "make it warmer in here",
		"held.power=off":             "turn off the heating",
		"unit.power=off":             "turn off the air conditioner | turn off the AC",
		"fire.power=on":              "turn on the space heater | turn on the heater",
		"?climate loft":              "why isn't the heating on | why is it so cold in here | what is the loft's heating doing",
		"climate resume loft":        "resume the loft's heating",
		"climate cancel loft":        "cancel the loft's off timer",
	}.checkIn(t, "loft", Memory{})
}

func TestQuestionsAboutTheDay(t *testing.T) {
	meanings{
		"?reminders 03-02":          "what's due today",
		"?reminders 03-01 to 03-07": "what are my reminders this week",
		"?events 03-05":             "what's on on Friday | what's on Friday | tell me what's on the calendar for Friday",
		"?events 03-06 to 03-07":    "what's on this weekend",
		"?events 03-03 morning":     "have we got anything on tomorrow morning",
		"?events 03-02":             "what's on today | what does my day look like",
		"?next_event":               "what's my next event",
		"?event the dentist":        "when is the dentist | when's the dentist appointment",
		"?runs":                     "what routines are running",
		"?power":                    "how much power are we using | tell me how much electricity we're using right now",
		"?cost":                     "what is it costing",
		"?used 03-02":               "how much have we spent today | how much have we spent so far today",
		"?used 02-26":               "how much electricity did we use on Friday",
		"?used 02-01 to 02-28":      "what did we spend on electricity last month",
		"?bill":                     "what will the bill be",
		"?hungriest":                "what's using the most",
		"?price":                    "when is electricity cheap",
		"?forecast rainy 03-03":     "will it rain tomorrow | tomorrow, is it going to rain",
		"?forecast":                 "what's the forecast",
		"?low 03-02 night":          "how cold will it get tonight",
		"?cameras porch":            "is the porch camera recording",
		"?internet":                 "is the internet up",
		"?health":                   "is everything working",
		"?weather sky":              "what's the weather like",
		"?date":                     "what is today",
	}.checkIn(t, "snug", Memory{})
	meanings{"?forecast rainy 03-04": "what about Thursday | and on Thursday?"}.checkIn(t, "snug", Memory{Report: &plan.Report{Topic: plan.Forecast, Subject: plan.SkyRainy}})
}

func TestDaysAreCountedOnTheHouseholdsClockAllYear(t *testing.T) {
	london, err := time.LoadLocation("Europe/London")
	if err != nil {
		t.Fatal(err)
	}
	for now := time.Date(2027, 1, 1, 23, 30, 0, 0, london); now.Year() == 2027; now = now.AddDate(0, 0, 1) {
		step := func(text string) plan.Step {
			return runParser.Parse(Input{Text: text, House: runCottage, Now: now}).Plan.Steps[0]
		}
		const layout = "2006-01-02 15:04"
		tomorrow := now.AddDate(0, 0, 1).Format(time.DateOnly)
		// The clocks skip this time once a year, and repeat it once.
		if got := step("remind me to check the kiln every day at 1:30 am").Reminder.Start.Format(layout); got != tomorrow+" 01:30" {
			t.Errorf("on %s the reminder starts at %s", now, got)
		}
		span := step("what's on tomorrow").Report.Span
		if span.From.Format(layout) != tomorrow+" 00:00" || span.Until.Add(-time.Minute).Format(layout) != tomorrow+" 23:59" {
			t.Errorf("on %s tomorrow is from %s until %s", now, span.From, span.Until)
		}
	}
}
