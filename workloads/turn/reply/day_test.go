package reply

import (
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

var write = Writer{Lang: language.English(), Now: time.Date(2027, 3, 2, 12, 0, 0, 0, time.UTC), House: house.New(
	[]*housev1.Zone{{Id: "loft", Name: "Loft"}},
	[]*housev1.Device{
		{Id: "routine.dusk", Name: "Dusk", Kind: plan.KindRoutine},
		{Id: "stove", Name: "Stove", Kind: house.KindSwitch, Available: true, Capabilities: []*housev1.Capability{{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(true)}}},
	}, &housev1.Link{Up: true})}

// hoursOn is that long after noon on Tuesday.
func hoursOn(hours float64) *timestamppb.Timestamp {
	return timestamppb.New(write.Now.Add(time.Duration(hours * float64(time.Hour))))
}

func says(t *testing.T, sentences []string, want string) {
	t.Helper()
	if got := strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " "); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestAnEmptyCalendarIsNotVouchedForWhenStale(t *testing.T) {
	found := &calendarv1.ListEventsResponse{Withheld: 1, Calendars: []*calendarv1.Calendar{{Name: "Family", Stale: true, ReadAt: hoursOn(-3)}, {Name: "School", Stale: true}}}
	says(t, write.Events(&plan.Report{Topic: plan.Events, Span: write.daySpan(1)}, found, nil),
		"There's nothing on the calendar tomorrow. The calendar Family may be out of date: I last read it 3 hours ago. "+
			"I haven't been able to read the calendar School. That leaves out other people's own calendars.")
	says(t, write.Events(&plan.Report{Topic: plan.NextEvent}, &calendarv1.ListEventsResponse{}, nil), "No calendar is set up.")
}

func TestWhatIsNotFoundIsNotDeniedOutright(t *testing.T) {
	calendar := &calendarv1.ListEventsResponse{Calendars: []*calendarv1.Calendar{{Name: "Family", ReadAt: hoursOn(0)}}}
	says(t, write.Events(&plan.Report{Topic: plan.Event, Subject: "Jo", Span: write.daySpan(1)}, calendar, nil), `I can't find "Jo" on the calendar tomorrow.`)
	reminders := []*reminderv1.Reminder{{Text: "mow the lawn", At: hoursOn(3)}}
	says(t, write.Reminders(&plan.Report{Topic: plan.Reminders, Subject: "lawn"}, reminders), "There's a reminder: mow the lawn at 3 PM today.")
	says(t, write.Reminders(&plan.Report{Topic: plan.Reminders, Subject: "grass"}, reminders), "I can't find that reminder. You have 1 reminder: mow the lawn at 3 PM today.")
}

func TestOnlyARoutinesWaitIsTimed(t *testing.T) {
	left := func(state routinev1.RunState, steps ...*routinev1.Step) []string {
		return write.Routines(&plan.Report{Topic: plan.RunLeft}, []*routinev1.Routine{{Name: "tea", DisplayName: "Tea", LastRun: &routinev1.Run{State: state, Steps: steps}}})
	}
	const running = routinev1.RunState_RUN_STATE_RUNNING
	wait := &routinev1.Step{State: routinev1.StepState_STEP_STATE_RUNNING, Until: hoursOn(0.25)}
	says(t, left(running, wait), "Tea waits for up to another 15 minutes.")
	says(t, left(running, wait, &routinev1.Step{}), "Tea waits for up to another 15 minutes, and then has more to do.")
	says(t, left(running, &routinev1.Step{State: routinev1.StepState_STEP_STATE_RUNNING}), "Tea is running.")
	says(t, left(routinev1.RunState_RUN_STATE_DONE), "No routine is running.")
}

func TestAHeldRequestIsSaidToBeHeld(t *testing.T) {
	thermostat := &climatev1.Thermostat{ZoneName: "Loft", State: climatev1.State_STATE_WAITING_TO_HEAT, Until: hoursOn(0.1), Reason: "the compressor is resting"}
	says(t, []string{write.Held(thermostat)}, "Heating in the Loft is held until 12:06 PM, as the compressor is resting.")
	thermostat.State = climatev1.State_STATE_HEATING
	says(t, []string{write.Held(thermostat)}, "")
}

func TestModelledAndMissingEnergyIsNamed(t *testing.T) {
	history := &energyv1.GetHistoryResponse{Currency: "EUR", Total: &energyv1.Usage{ImportedKwh: 1.04, Cost: "1.01", RecordedSeconds: 60, MissingSeconds: 7200, Modelled: true}}
	says(t, write.Used(write.daySpan(0), history), "Today, the house used 1 kilowatt hour, and the cost comes to 1 euro and 1 cent. "+
		"That's an estimate from the devices that I know, not a meter reading. That leaves out 2 hours with no readings.")
	says(t, write.Used(write.daySpan(-1), &energyv1.GetHistoryResponse{Total: &energyv1.Usage{Cost: "0.50"}}), "I recorded no use yesterday.")
	says(t, write.Energy(plan.Cost, &energyv1.GetSummaryResponse{Now: &energyv1.Demand{Watts: 300}}), "The house is using 300 watts. I don't know the price of electricity.")
	says(t, write.Energy(plan.Power, &energyv1.GetSummaryResponse{Currency: "SEK", Now: &energyv1.Demand{Watts: -2140, CostPerHour: "-1.2840"}}),
		"The house is exporting 2.1 kilowatts. That earns 1.28 SEK an hour.")
}

func TestAForecastSaysNoMoreThanItHolds(t *testing.T) {
	weather := &weatherv1.GetWeatherResponse{Units: &weatherv1.Units{Temperature: "°C"}, Days: []*weatherv1.Day{
		{Conditions: &weatherv1.Conditions{Condition: "sunny", Temperature: new(9.0), PrecipitationChance: new(30.0)}},
		{DaysAhead: 1, Conditions: &weatherv1.Conditions{Condition: "cloudy", Temperature: new(6.0), Low: new(-0.2), PrecipitationChance: new(70.0)}},
	}}
	week := plan.Span{Period: plan.Week, From: write.daySpan(-1).From, Until: write.daySpan(5).Until}
	for want, report := range map[string]*plan.Report{
		"Yes, rain is forecast tomorrow, with a chance of 70 percent.":           {Topic: plan.Forecast, Subject: plan.SkyRainy, Span: write.daySpan(1)},
		"No, rain is forecast tomorrow, with a chance of 70 percent.":            {Topic: plan.Forecast, Subject: plan.SkyDry, Span: write.daySpan(1)},
		"There's a chance of rain of 30 percent today.":                          {Topic: plan.Forecast, Subject: plan.SkyRainy, Span: write.daySpan(0)},
		"Snow isn't forecast, but my forecast ends tomorrow.":                    {Topic: plan.Forecast, Subject: "snowy", Span: week},
		"Tomorrow: cloudy, 0 to 6 degrees, with a chance of rain of 70 percent.": {Topic: plan.Forecast, Span: write.daySpan(1)},
		"The forecast doesn't give that today.":                                  {Topic: plan.Low, Span: write.daySpan(0)},
		"I have no forecast for what it will do on Friday.":                      {Topic: plan.High, Span: write.daySpan(3)},
	} {
		says(t, write.Forecast(report, weather), want)
	}
}

func TestTroubleIsNamed(t *testing.T) {
	says(t, write.Cameras([]*camerav1.Camera{{Name: "Porch", Records: true, Health: &camerav1.Health{State: camerav1.State_STATE_RESTARTING, Problem: "it sends no picture"}}}),
		"The Porch camera has stopped, and I'm restarting it: it sends no picture.")
	checks := []*healthv1.Check{{Name: "Internet", Level: healthv1.Level_LEVEL_UNKNOWN}, {Name: "Hub", Level: healthv1.Level_LEVEL_WELL, Summary: "Its disk is nearly full."}}
	says(t, write.Health(checks), "Everything that I can check is working. I can't tell for Internet.")
	checks[1].Level = healthv1.Level_LEVEL_STRAINED
	says(t, write.Health(checks), "Not everything is well. Hub: Its disk is nearly full.")
}

func TestWhyTellsRoutinesAndThePlannerFromPeople(t *testing.T) {
	for want, change := range map[string]*housev1.Change{
		"as part of the routine Dusk":                {Channel: housev1.Channel_CHANNEL_ROUTINE, Principal: "Dusk"},
		"automatically, as the household has set up": {Channel: housev1.Channel_CHANNEL_ROUTINE, Principal: "Following the day"},
		"to hold the temperature in the Loft":        {Channel: housev1.Channel_CHANNEL_CLIMATE, Zone: "loft"},
		"on a tap on the panel":                      {Channel: housev1.Channel_CHANNEL_PANEL, Principal: "Dusk"},
	} {
		change.At, change.Outcome = hoursOn(-1), &housev1.Outcome{Capability: house.Power, Wanted: house.On(true), Verdict: housev1.Verdict_VERDICT_VERIFIED}
		says(t, write.Why(plan.Reading{Device: "stove", Capability: house.Power}, []*housev1.Change{change}), "The Stove is on. I turned it on 1 hour ago, "+want+".")
	}
}

func TestTheCheapestTimeIsToldWhenItIsNotTheNextChange(t *testing.T) {
	peak, night := &energyv1.Price{PerKwh: "0.4", From: hoursOn(4)}, &energyv1.Price{PerKwh: "0.085", From: hoursOn(11.5)}
	summary := &energyv1.GetSummaryResponse{Currency: "GBP", Price: &energyv1.Price{PerKwh: "0.25"}, NextPrice: peak, CheapestPrice: night}
	says(t, write.Energy(plan.Price, summary),
		"Electricity costs 25 pence a kilowatt hour now. It rises to 40 pence a kilowatt hour at 4 PM. It's cheapest from 11:30 PM, at 8.5 pence a kilowatt hour.")
	summary.NextPrice = night
	says(t, write.Energy(plan.Price, summary), "Electricity costs 25 pence a kilowatt hour now. It falls to 8.5 pence a kilowatt hour at 11:30 PM.")
}

func TestAHostIsToldWithTheSharesThatAreKnown(t *testing.T) {
	says(t, write.Hosts([]*healthv1.Check{{Name: "attic", Summary: "Running well.", Figures: []*healthv1.Figure{
		{Label: "Load", Share: new(0.1)}, {Label: "Memory", Text: "8 GiB"}, {Label: "Disk", Share: new(0.456)},
	}}}), "Attic: Running well. Load is at 10 percent and disk is at 46 percent.")
}

func TestFollowingTheDayIsNotWhyALampIsOn(t *testing.T) {
	const verified = housev1.Verdict_VERDICT_VERIFIED
	says(t, write.Why(plan.Reading{Device: "stove", Capability: house.Power}, []*housev1.Change{
		{
			At: hoursOn(-0.5), Channel: housev1.Channel_CHANNEL_ROUTINE, Principal: house.LightingPrincipal,
			Outcome: &housev1.Outcome{Capability: house.Brightness, Wanted: house.Number(60), Verdict: verified},
		},
		{At: hoursOn(-1), Channel: housev1.Channel_CHANNEL_PANEL, Outcome: &housev1.Outcome{Capability: house.Power, Wanted: house.On(true), Verdict: verified}},
	}), "The Stove is on. I turned it on 1 hour ago, on a tap on the panel.")
}
